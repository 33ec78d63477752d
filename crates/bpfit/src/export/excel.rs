//! A model as a workbook: each row of the first sheet predicts by formulas, from the numbers on the second.
//!
//! Users' words and the model's numbers only ever go into cells, since a formula would cut a number to 15 digits.

use std::ops::Range;

use bpfit_table::calendar::EPOCH_SERIAL;
use rust_xlsxwriter::utility::{cell_range, cell_range_absolute, row_col_to_cell};
use rust_xlsxwriter::{
    DataValidation, DocProperties, ExcelDateTime, Format, Formula, FormulaResult, IntoExcelData, Workbook, Worksheet,
    XlsxError,
};

use super::arithmetic::{Arithmetic, Signal};
use super::expression::{Dialect, Expression, Function};
use super::probes::Probes;
use super::steps::{Rule, Step, Symbol, steps};
use super::text::{about_errors, number, quoted};
use crate::error::{Error, Result};
use crate::statistics::largest_at;
use crate::{Activation, Input};

const WEIGHTS: &str = "Weights";
/// The row under the header.
const ROW: u32 = 1;
const LAST_ROW: u32 = 1_048_575;
const INPUT_COLOUR: &str = "#FFF2CC";
const OUTPUT_COLOUR: &str = "#DDEBF7";
const WORKING_COLOUR: &str = "#808080";
const ABOUT: [&str; 5] = [
    "A model exported by bpfit.",
    "On Predict, type the inputs under the yellow headings, in their own units. The answers are under the blue ones.",
    "An empty cell is a gap. A label that the model has never seen gives #N/A.",
    "For more rows, copy the whole of row 2 down. The grey columns hold the working.",
    "Weights holds the numbers and labels that the formulas use.",
];

const EXCEL: Dialect = Dialect {
    call: &|function, arguments| match function {
        // Where others overflow to infinity, a spreadsheet gives an error.
        Function::Exp => format!("EXP(MIN({arguments}, 700))"),
        Function::Log => format!("LN({arguments})"),
        _ => format!("{}({arguments})", function.name().to_uppercase()),
    },
    ..Dialect::PLAIN
};

type Written<A = ()> = std::result::Result<A, XlsxError>;

/// The first sheet has the inputs, the likeliest class if there are classes, the outputs, and then the other steps.
struct Sheets<'a> {
    arithmetic: &'a Arithmetic<'a>,
    steps: &'a [Step],
    predict: Worksheet,
    weights: Worksheet,
    /// How many rows of `weights` are taken.
    rows: u32,
}

pub(super) fn workbook(arithmetic: &Arithmetic, probes: &Probes) -> Result<Vec<u8>> {
    let steps = steps(arithmetic);
    let sheets = Sheets { arithmetic, steps: &steps, predict: Worksheet::new(), weights: Worksheet::new(), rows: 0 };
    sheets.save(probes).map_err(|error| Error::Data(format!("this model does not fit in a workbook: {error}")))
}

impl Sheets<'_> {
    fn save(mut self, probes: &Probes) -> Written<Vec<u8>> {
        // With no stored result, a cell is calculated on opening.
        self.predict.set_name("Predict")?.set_formula_result_default("").set_freeze_panes(ROW, 0)?;
        self.weights.set_name(WEIGHTS)?;
        for (at, input) in self.arithmetic.inputs.iter().enumerate() {
            self.input(at as u16, input, probes.inputs[at])?;
        }
        self.formulas(&probes.outputs[..self.arithmetic.outputs.count()])?;
        let mut about = Worksheet::new();
        about.set_name("About")?.write_column(0, 0, ABOUT)?.write_column(
            ABOUT.len() as u32 + 1,
            0,
            about_errors(self.arithmetic, quoted),
        )?;
        let mut workbook = Workbook::new();
        // A fixed date gives the same bytes each time.
        workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
        [self.predict, self.weights, about].into_iter().for_each(|sheet| workbook.push_worksheet(sheet));
        workbook.save_to_buffer()
    }

    fn heading(&mut self, column: u16, title: &str, colour: &str) -> Written {
        self.predict.set_column_width(column, title.len().clamp(12, 40) as f64 + 2.0)?;
        self.predict.write_with_format(0, column, title, &Format::new().set_bold().set_background_color(colour))?;
        Ok(())
    }

    /// An input's column, with a typical value.
    fn input(&mut self, column: u16, input: &Input, typical: f64) -> Written {
        self.heading(column, &input.name, INPUT_COLOUR)?;
        let shown_as = |code| Format::new().set_num_format(code);
        match input.levels() {
            // As text, a label such as 01 or 1-2 stays as it is typed.
            Some(levels) => {
                self.predict.set_column_format(column, &shown_as("@"))?.write(ROW, column, levels.first())?
            }
            None if input.is_date() => {
                let format = shown_as(if typical.fract() == 0.0 { "yyyy-mm-dd" } else { "yyyy-mm-dd hh:mm" });
                self.predict.set_column_width(column, 17)?.set_column_format(column, &format)?;
                self.predict.write(ROW, column, typical + EPOCH_SERIAL)?
            }
            None => self.predict.write(ROW, column, typical)?,
        };
        Ok(())
    }

    /// The outputs hold their answers too, for viewers that do not calculate.
    fn formulas(&mut self, answers: &[f64]) -> Written {
        let (outputs, grey) = (self.outputs(), Format::new().set_font_color(WORKING_COLOUR));
        let (labels, names) = (self.arithmetic.outputs.labels(), self.arithmetic.outputs.meanings());
        for (at, Step { symbol: Symbol(letter, index), rule }) in self.steps.iter().enumerate() {
            let (column, title) = (self.column(at), format!("{letter}{index}"));
            let formula = Formula::new(self.formula(rule, &title)?);
            if let Some(output) = at.checked_sub(outputs.start) {
                let prefix = if labels.is_some() { "prob" } else { "predicted" };
                self.heading(column, &format!("{prefix}_{}", names[output]), OUTPUT_COLOUR)?;
                self.predict.write(ROW, column, formula.set_result(number(answers[output])))?;
            } else {
                self.predict
                    .write_with_format(0, column, title, &grey)?
                    .write_with_format(ROW, column, formula, &grey)?;
            }
        }
        if let Some(labels) = labels {
            let (column, target) = (self.arithmetic.inputs.len() as u16, self.arithmetic.outputs.names()[0]);
            let (classes, all) = (self.store(target, labels)?.range(0..labels.len()), self.range(outputs));
            let formula = Formula::new(format!("INDEX({classes}, MATCH(MAX({all}), {all}, 0))"));
            let likeliest = FormulaResult::String(labels[largest_at(answers)].clone());
            self.heading(column, &format!("predicted_{target}"), OUTPUT_COLOUR)?;
            self.predict.write(ROW, column, formula.set_result_typed(likeliest))?;
        }
        Ok(())
    }

    fn formula(&mut self, rule: &Rule, title: &str) -> Written<String> {
        Ok(match rule {
            &Rule::Signal(input, signal) => self.signal(input, signal, title)?,
            Rule::Unit { activation, bias, terms } => {
                let stored = self.store(title, [*bias].into_iter().chain(terms.iter().map(|term| term.0)))?;
                let (mut sum, mut next) = (stored.cell(0), 1);
                for run in terms.chunk_by(|left, right| left.1 + 1 == right.1) {
                    let (factors, values) =
                        (stored.range(next..next + run.len()), self.range(run[0].1..run[0].1 + run.len()));
                    sum += &if run.len() == 1 {
                        format!(" + {factors} * {values}")
                    } else {
                        format!(" + SUMPRODUCT({factors}, {values})")
                    };
                    next += run.len();
                }
                if *activation == Activation::Linear {
                    sum
                } else {
                    Expression::of(*activation).print(&EXCEL, &format!("({sum})"))
                }
            }
            Rule::Exp { of, among } => format!("EXP({} - MAX({}))", self.cell(*of), self.range(among.clone())),
            Rule::AtLeast { of, least } => format!("MAX({}, {})", self.cell(*of), number(*least).to_uppercase()),
            Rule::Share { of, among } => format!("{} / SUM({})", self.cell(*of), self.range(among.clone())),
        })
    }

    fn signal(&mut self, at: usize, signal: Signal, title: &str) -> Written<String> {
        let (input, x) = (&self.arithmetic.inputs[at], row_col_to_cell(ROW, at as u16));
        Ok(match signal {
            Signal::Scaled { fill, scaling } => {
                let stored = self.store(
                    title,
                    [scaling.center, scaling.scale, fill].into_iter().filter(|number| !number.is_nan()),
                )?;
                let fill = if fill.is_nan() { "NA()".into() } else { stored.cell(2) };
                let value = if input.is_date() { format!("{x} - {EPOCH_SERIAL}") } else { x.clone() };
                format!("(IF({x} = \"\", {fill}, {value}) - {}) / {}", stored.cell(0), stored.cell(1))
            }
            Signal::IsGap => format!("IF({x} = \"\", 1, 0)"),
            // EXACT minds case and knows no wildcards. The first level stores the labels, and rejects unknown ones.
            Signal::IsLevel(0) => {
                let stored = self.store(&input.name, input.levels().unwrap_or_default())?;
                let (first, all) = (stored.cell(0), stored.range(0..input.width()));
                let choices = DataValidation::new().allow_list_formula(Formula::new(&all));
                self.predict.add_data_validation(ROW, at as u16, LAST_ROW, at as u16, &choices)?;
                format!("IF(OR({x} = \"\", SUMPRODUCT(1 * EXACT({x}, {all})) > 0), 1 * EXACT({x}, {first}), NA())")
            }
            Signal::IsLevel(level) => format!("1 * EXACT({x}, {})", Stored(self.rows - 1).cell(level)),
        })
    }

    fn store(&mut self, title: &str, values: impl IntoIterator<Item: IntoExcelData>) -> Written<Stored> {
        self.weights
            .write_with_format(self.rows, 0, title, &Format::new().set_bold())?
            .write_row(self.rows, 1, values)?;
        self.rows += 1;
        Ok(Stored(self.rows - 1))
    }

    /// The steps that are outputs.
    fn outputs(&self) -> Range<usize> {
        self.steps.len() - self.arithmetic.outputs.count()..self.steps.len()
    }

    fn column(&self, step: usize) -> u16 {
        let first = self.arithmetic.inputs.len() + usize::from(self.arithmetic.outputs.labels().is_some());
        (first + (step + self.outputs().len()) % self.steps.len()) as u16
    }

    fn cell(&self, step: usize) -> String {
        self.range(step..step + 1)
    }

    fn range(&self, steps: Range<usize>) -> String {
        cell_range(ROW, self.column(steps.start), ROW, self.column(steps.end - 1))
    }
}

/// A row of values on the second sheet, after their title.
struct Stored(u32);

impl Stored {
    fn cell(&self, at: usize) -> String {
        self.range(at..at + 1)
    }

    fn range(&self, places: Range<usize>) -> String {
        format!("{WEIGHTS}!{}", cell_range_absolute(self.0, places.start as u16 + 1, self.0, places.end as u16))
    }
}

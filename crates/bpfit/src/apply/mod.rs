//! Applies a saved model to tables: predictions, and scores where the truth is known.

mod file;
mod point;

use std::path::Path;

use bpfit_engine::Precision;
use bpfit_table::{Column, ReadOptions, Table};

use crate::error::{Result, check_counts, refuse};
use crate::runner::MOST_THREADS;
use crate::statistics::largest_at;
use crate::{Model, Outcomes};
pub use file::{Applied, Selection, predict_file};
pub use point::predict_point;

const OUTSIDE: &str = "outside_training";

/// What a prediction should include.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// Bounds that should hold this share of the true values.
    pub interval: Option<f64>,
    /// f64 unless stated.
    pub precision: Option<Precision>,
    /// All cores unless stated. The result does not depend on it.
    pub threads: Option<usize>,
}

/// A model's answers for the rows of a table.
#[derive(Clone, Debug)]
pub struct Predictions {
    /// Row by row: each target's value, or each class's probability.
    pub values: Vec<f64>,
    /// For each target, the distance from a value to the bounds of its interval; empty if none was asked for.
    pub half_widths: Vec<f64>,
    /// For each row, the first input that lies outside the training data.
    pub outside: Vec<Option<usize>>,
    /// For each input, how many gaps there were.
    pub(crate) gaps: Vec<usize>,
}

impl Model {
    /// Reads a table with what this model knows: its columns' names and kinds, and its decimal mark and date order.
    pub fn read_table(&self, path: &Path, options: &ReadOptions) -> Result<Table> {
        Ok(Table::read_expecting(path, options, &self.coding.schema().expected(true))?)
    }
}

impl Predictions {
    /// The columns that `predict` appends: `predicted_…`, then `prob_…` or `lower_…` and `upper_…`, then the mark.
    pub fn columns(&self, model: &Model) -> Vec<Column> {
        let (count, names) = (model.outputs().count(), model.outputs().names());
        let shifted = |prefix: &str, name: &str, at: usize, by: f64| {
            Column::from_numbers(
                &format!("{prefix}_{name}"),
                self.values.chunks_exact(count).map(|row| row[at] + by).collect(),
            )
        };
        let mut columns = Vec::new();
        if let Some(labels) = model.outputs().labels() {
            let likeliest = self.values.chunks_exact(count).map(|row| Some(&labels[largest_at(row)]));
            columns.push(Column::from_labels(&format!("predicted_{}", names[0]), likeliest));
            columns.extend(labels.iter().enumerate().map(|(at, label)| shifted("prob", label, at, 0.0)));
        } else {
            columns.extend(names.iter().enumerate().map(|(at, name)| shifted("predicted", name, at, 0.0)));
        }
        for (at, (name, &width)) in names.iter().zip(&self.half_widths).enumerate() {
            columns.extend([shifted("lower", name, at, -width), shifted("upper", name, at, width)]);
        }
        columns
            .push(Column::from_numbers(OUTSIDE, self.outside.iter().map(|mark| f64::from(mark.is_some())).collect()));
        columns
    }
}

/// Predicts every row of a table. Columns are matched by name, or by position where there are no names.
///
/// ```
/// # use bpfit::{Column, Options, Table, Watch};
/// # let [a, b]: [Vec<f64>; 2] = [7, 11].map(|cycle| (0..77).map(|row| f64::from(row % cycle)).collect());
/// # let y = a.iter().zip(&b).map(|(a, b)| 5.0 * a - b).collect();
/// # let columns = [("a", a), ("b", b), ("y", y)].map(|(name, values)| Column::from_numbers(name, values));
/// # let table = Table::new("plane", columns.into())?;
/// # let model = bpfit::fit(&table, &Options::parse(["--hidden", "0"])?, Watch::default())?.model;
/// // The model has learned y = 5a − b.
/// let new = Table::new("new", vec![Column::from_numbers("b", vec![2.0]), Column::from_numbers("a", vec![3.0])])?;
/// let predictions = bpfit::predict(&model, &new, bpfit::Request::default())?;
/// assert!((predictions.values[0] - 13.0).abs() < 1e-3);
/// # Ok::<(), bpfit::Error>(())
/// ```
pub fn predict(model: &Model, table: &Table, request: Request) -> Result<Predictions> {
    check_counts(&[("threads", request.threads, 1, MOST_THREADS)])?;
    let half_widths = request.interval.map_or(Ok(vec![]), |level| model.half_widths(level))?;
    let columns = model.schema()?.bind_inputs(table)?;
    let values = model.predict_rows(
        (request.precision.unwrap_or(Precision::F64), request.threads),
        &columns,
        &Vec::from_iter(0..table.rows() as u32),
    )?;
    let mut outside = vec![None; table.rows()];
    for (index, (input, column)) in model.inputs().iter().zip(&columns).enumerate().rev() {
        let beyond = outside.iter_mut().zip(column.values.iter()).filter(|(_, value)| input.is_outside(**value));
        beyond.for_each(|(mark, _)| *mark = Some(index));
    }
    if let Some(row) = values.iter().position(|value| !value.is_finite()).map(|at| at / model.outputs().count()) {
        let column = outside[row].map_or(String::new(), |index| format!(", column '{}'", columns[index].name));
        refuse!(
            Data,
            "{}, row {}{column}: the values are too large to predict from",
            table.source(),
            table.row_number(row)
        );
    }
    let gaps = columns.iter().map(|column| column.values.iter().filter(|value| value.is_nan()).count()).collect();
    Ok(Predictions { values, half_widths, outside, gaps })
}

/// The predictions and the truth for each row that has its targets, and notes on what was left out.
pub fn evaluate(model: &Model, table: &Table, precision: Precision) -> Result<(Outcomes, Vec<String>)> {
    let mut notes = table.notes().to_vec();
    let dataset = model.schema()?.bind(table, &mut notes)?;
    let predicted = model.predict_rows((precision, None), &dataset.inputs, &dataset.rows)?;
    Ok((Outcomes::new(&dataset, &dataset.rows, predicted), notes))
}

//! Finds a training table's columns in a new one.

use std::collections::HashMap;

use bpfit_table::{Column, Expected, GAP, Kind, Table};

use super::{Dataset, TableLayout, Variable};
use crate::error::{Result, listed, refuse};

pub(crate) const NO_GAPS: &str = "the value is missing, and a model of a function needs every input";

/// A column that is looked for.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub name: &'a str,
    pub position: usize,
    pub is_date: bool,
    pub levels: Option<&'a [String]>,
}

/// The columns of a training table, by which they are found in others.
pub(crate) struct Schema<'a> {
    pub inputs: Vec<Field<'a>>,
    pub targets: Vec<Field<'a>>,
    pub layout: TableLayout,
    pub takes_gaps: bool,
}

impl Field<'_> {
    pub fn kind(&self) -> Kind {
        match (self.levels, self.is_date) {
            (Some(_), _) => Kind::Text,
            (None, true) => Kind::Date,
            (None, false) => Kind::Number,
        }
    }
}

impl Dataset<'_> {
    pub fn schema(&self) -> Schema<'_> {
        fn field<'a>(Variable { name, position, is_date, levels, .. }: &'a Variable) -> Field<'a> {
            Field { name, position: *position, is_date: *is_date, levels: levels.as_deref() }
        }
        Schema {
            inputs: self.inputs.iter().map(field).collect(),
            targets: self.targets.iter().map(field).collect(),
            layout: self.layout,
            takes_gaps: true,
        }
    }
}

impl Schema<'_> {
    /// What the reader should know about such tables.
    pub fn expected(&self, with_targets: bool) -> Expected {
        let mut fields: Vec<&Field> = self.inputs.iter().chain(self.targets.iter().filter(|_| with_targets)).collect();
        fields.sort_by_key(|field| field.position);
        Expected {
            columns: fields.iter().map(|field| (field.name.into(), field.kind())).collect(),
            conventions: self.layout.conventions,
        }
    }

    pub fn bind_inputs<'a>(&self, table: &'a Table) -> Result<Vec<Variable<'a>>> {
        let inputs = self.bind_fields(table, &self.inputs)?;
        for input in inputs.iter().filter(|_| !self.takes_gaps) {
            if let Some(row) = input.values.iter().position(|value| value.is_nan()) {
                let (source, row, name) = (table.source(), table.row_number(row), &input.name);
                refuse!(Data, "{source}, row {row}, column '{name}': {NO_GAPS}");
            }
        }
        Ok(inputs)
    }

    /// The rows of a table that has the targets too.
    pub fn bind<'a>(&self, table: &'a Table, notes: &mut Vec<String>) -> Result<Dataset<'a>> {
        let (inputs, targets) = (self.bind_inputs(table)?, self.bind_fields(table, &self.targets)?);
        let mut dataset =
            Dataset { source: table.source().into(), inputs, targets, layout: self.layout, ..Dataset::default() };
        dataset.keep_rows_with_targets(table.rows(), notes)?;
        Ok(dataset)
    }

    pub fn bind_fields<'a>(&self, table: &'a Table, fields: &[Field]) -> Result<Vec<Variable<'a>>> {
        fields.iter().zip(self.locate(table, fields)?).map(|(field, at)| bind(table, at, field)).collect()
    }

    /// By name; or by position, if this table or the training table has no header.
    fn locate(&self, table: &Table, wanted: &[Field]) -> Result<Vec<usize>> {
        let (source, count) = (table.source(), table.columns().len());
        let names = table.names();
        let by_name: Vec<Option<usize>> = wanted.iter().map(|field| names.find(field.name)).collect();
        if table.has_header() && (self.layout.has_header || by_name.iter().all(Option::is_some)) {
            let absent = wanted.iter().zip(&by_name).filter(|(_, found)| found.is_none()).map(|(field, _)| field.name);
            return match by_name.iter().copied().collect() {
                Some(found) => Ok(found),
                None => refuse!(
                    Data,
                    "{source} has no column {}, which the model needs; its columns are {}",
                    listed(absent),
                    listed(table.columns().iter().map(|column| column.name()))
                ),
            };
        }
        // The table may be laid out as the training table was, or so but without its targets or its unused columns.
        let inputs: Vec<usize> = self.inputs.iter().map(|input| input.position).collect();
        let targets: Vec<usize> = self.targets.iter().map(|target| target.position).collect();
        let all = || 0..if count <= self.layout.columns { self.layout.columns } else { 0 };
        let fitting = [
            all().collect(),
            inputs.clone(),
            all().filter(|at| !targets.contains(at)).collect(),
            [&inputs[..], &targets].concat(),
        ];
        let mut layouts: Vec<Vec<usize>> = fitting.into_iter().filter(|layout| layout.len() == count).collect();
        layouts.iter_mut().for_each(|layout| layout.sort_unstable());
        let place = |layout: &Vec<usize>| {
            wanted.iter().map(|field| layout.binary_search(&field.position).ok()).collect::<Option<Vec<_>>>()
        };
        match &layouts.iter().filter_map(place).collect::<Vec<_>>()[..] {
            [found, others @ ..] if others.iter().all(|other| other == found) => Ok(found.clone()),
            _ => refuse!(
                Data,
                "{source} has {count} columns and no names to match them by; give it the {} columns of the training table, or a header with {}",
                self.layout.columns,
                listed(wanted.iter().map(|field| field.name))
            ),
        }
    }
}

fn bind<'a>(table: &'a Table, at: usize, &Field { name, levels, .. }: &Field) -> Result<Variable<'a>> {
    let column = &table.columns()[at];
    let Some(levels) = levels else {
        return Ok(match labels_as_numbers(column) {
            Some(values) => Variable::numbers(name, at, values),
            None => Variable { name: name.into(), ..Variable::numeric(column, at)? },
        });
    };
    let (labels, known) = (column.labels(), Levels::new(levels));
    let indices: Vec<Option<usize>> = labels.levels.iter().map(|label| known.find(label)).collect();
    let index = |(row, &code): (usize, &u32)| match if code == GAP {
        Some(f64::NAN)
    } else {
        indices[code as usize].map(|index| index as f64)
    } {
        Some(index) => Ok(index),
        None => refuse!(
            Data,
            "{}, row {}, column '{}': the model has never seen '{}'; it knows {}",
            table.source(),
            table.row_number(row),
            column.name(),
            labels.levels[code as usize],
            listed(levels)
        ),
    };
    let values: Vec<f64> = labels.codes.iter().enumerate().map(index).collect::<Result<_>>()?;
    Ok(Variable { levels: Some(levels.to_vec()), ..Variable::numbers(name, at, values) })
}

/// A frame may hold as categories or booleans what the model learned as numbers.
fn labels_as_numbers(column: &Column) -> Option<Vec<f64>> {
    let labels = (column.kind() == Kind::Text).then(|| column.labels())?;
    let values: Vec<f64> = labels.levels.iter().map(|label| number_of(label)).collect::<Option<_>>()?;
    Some(labels.codes.iter().map(|&code| if code == GAP { f64::NAN } else { values[code as usize] }).collect())
}

/// Each program spells true and false in its own way, or as 1 and 0. Longer codes may differ in digits that a number
/// cannot hold.
fn number_of(label: &str) -> Option<f64> {
    let truth = ["false", "true"].iter().position(|word| label.eq_ignore_ascii_case(word));
    truth.map(|truth| truth as f64).or_else(|| label.parse().ok().filter(|value: &f64| value.abs() < 1e15))
}

/// Looks labels up as typed, or else as the only level that is the same number: a spreadsheet turns `01` into `1`.
struct Levels<'a> {
    by_text: HashMap<&'a str, usize>,
    by_value: HashMap<u64, Option<usize>>,
}

impl<'a> Levels<'a> {
    fn new(levels: &'a [String]) -> Self {
        let mut by_value = HashMap::new();
        for (index, value) in levels.iter().enumerate().filter_map(|(index, level)| Some((index, number_of(level)?))) {
            by_value.entry(value.to_bits()).and_modify(|only| *only = None).or_insert(Some(index));
        }
        Self { by_text: levels.iter().map(String::as_str).zip(0..).collect(), by_value }
    }

    fn find(&self, label: &str) -> Option<usize> {
        self.by_text.get(label).copied().or_else(|| *self.by_value.get(&number_of(label)?.to_bits())?)
    }
}

//! From a table to the variables and rows that a model learns from.

mod describe;
mod kennard_stone;
mod roles;
mod schema;
mod select;
mod split;
mod weights;

use std::borrow::Cow;

use bpfit_table::{Column, Conventions, GAP, Table};

use crate::error::Result;
pub use describe::{ColumnSummary, TableSummary};
pub(crate) use roles::{is_constant, is_identifier};
pub(crate) use schema::{Field, NO_GAPS, Schema};
pub(crate) use select::{find_column, select};
pub(crate) use split::{Splitter, pick, thin, without};
pub(crate) use weights::checked as checked_weights;

/// One column as numbers: a category is the index of its level, and a gap is NaN.
#[derive(Clone, Debug)]
pub(crate) struct Variable<'a> {
    pub name: String,
    /// Its place in the table, from 0.
    pub position: usize,
    pub is_date: bool,
    pub levels: Option<Vec<String>>,
    pub values: Cow<'a, [f64]>,
}

impl<'a> Variable<'a> {
    pub fn numbers(name: &str, position: usize, values: impl Into<Cow<'a, [f64]>>) -> Self {
        Self { name: name.into(), position, is_date: false, levels: None, values: values.into() }
    }

    pub fn numeric(column: &'a Column, position: usize) -> Result<Self> {
        let is_date = column.kind() == bpfit_table::Kind::Date;
        Ok(Self { is_date, ..Self::numbers(column.name(), position, column.numbers()?) })
    }

    /// Levels are sorted, numbers by value, so that the rows' order does not change them.
    pub fn category(column: &Column, position: usize) -> Self {
        let labels = column.labels();
        let value = |level: &str| level.parse::<f64>().unwrap_or(f64::INFINITY);
        let mut sorted: Vec<(f64, &String, usize)> =
            labels.levels.iter().zip(0..).map(|(l, code)| (value(l), l, code)).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)));
        let mut indices = vec![0.0; sorted.len()];
        sorted.iter().enumerate().for_each(|(index, &(_, _, code))| indices[code] = index as f64);
        let values: Vec<f64> =
            labels.codes.iter().map(|&code| if code == GAP { f64::NAN } else { indices[code as usize] }).collect();
        let levels = Some(sorted.into_iter().map(|(_, level, _)| level.clone()).collect());
        Self { levels, ..Self::numbers(column.name(), position, values) }
    }

    pub fn at(&self, row: u32) -> f64 {
        self.values[row as usize]
    }

    /// Its values in these rows, less the gaps.
    pub fn present(&self, rows: &[u32]) -> Vec<f64> {
        rows.iter().map(|&row| self.at(row)).filter(|value| !value.is_nan()).collect()
    }
}

/// Fills `raw` with rows of these columns, one after another. Few enough rows stay in cache meanwhile.
pub(crate) fn gather(columns: &[Variable], rows: impl Iterator<Item = u32> + Clone, raw: &mut [f64]) {
    for (at, column) in columns.iter().enumerate() {
        let values: &[f64] = &column.values;
        raw.chunks_exact_mut(columns.len()).zip(rows.clone()).for_each(|(to, row)| to[at] = values[row as usize]);
    }
}

/// Inputs and targets over the same rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dataset<'a> {
    pub source: String,
    pub inputs: Vec<Variable<'a>>,
    /// Several numeric ones, or one with levels.
    pub targets: Vec<Variable<'a>>,
    /// The rows that have all their targets.
    pub rows: Vec<u32>,
    pub row_weights: Option<&'a [f64]>,
    pub groups: Option<Variable<'a>>,
    pub layout: TableLayout,
}

/// What a model remembers of its table, in order to read others like it.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TableLayout {
    pub columns: usize,
    pub has_header: bool,
    pub conventions: Conventions,
}

impl TableLayout {
    pub fn of(table: &Table) -> Self {
        Self { columns: table.columns().len(), has_header: table.has_header(), conventions: table.conventions() }
    }
}

impl Dataset<'_> {
    pub fn classes(&self) -> Option<&[String]> {
        self.targets.first()?.levels.as_deref()
    }

    /// Keeps the rows that can be learned from or scored, and notes how many others there were.
    pub fn keep_rows_with_targets(&mut self, count: usize, notes: &mut Vec<String>) -> Result<()> {
        let complete = |&row: &u32| self.targets.iter().all(|target| !target.at(row).is_nan());
        self.rows = (0..count as u32).filter(complete).collect();
        let names = crate::error::listed(self.targets.iter().map(|target| &target.name));
        match count - self.rows.len() {
            0 => {}
            all if all == count => crate::error::refuse!(Data, "{}: no row has a value for {names}", self.source),
            1 => notes.push(format!("left out 1 row without a value for {names}")),
            left => notes.push(format!("left out {left} rows without a value for {names}")),
        }
        Ok(())
    }
}

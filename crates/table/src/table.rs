//! Columns of equal length, with where they came from and what was done to them on the way.

use std::{ops::Range, path::Path};

use crate::{
    Column, Conventions, Error, Expected, ReadOptions,
    names::{Names, check_names, positional_name},
    read,
    source::Source,
};

/// A table of typed columns.
#[derive(Debug, Clone)]
pub struct Table {
    pub(crate) source: String,
    pub(crate) columns: Vec<Column>,
    pub(crate) has_header: bool,
    pub(crate) conventions: Conventions,
    pub(crate) notes: Vec<String>,
    /// Where each run of consecutive rows starts: its index in the table and its number in the file.
    pub(crate) runs: Vec<(usize, u64)>,
    pub(crate) last_variable: Option<Range<usize>>,
}

impl Table {
    /// Reads a file, or standard input for `-`. The content decides the format, whatever the extension.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        read::whole(Source::open(path, options)?, options, None)
    }

    /// Reads a file for a model that knows its columns.
    pub fn read_expecting(path: &Path, options: &ReadOptions, expected: &Expected) -> Result<Self, Error> {
        read::whole(Source::open(path, options)?, options, Some(expected))
    }

    /// Reads a file's content; `name` appears in messages.
    pub fn from_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Self, Error> {
        read::whole(Source::new(name, Box::new(bytes), options)?, options, None)
    }

    /// A table of columns that have the same length and different names.
    pub fn new(source: &str, mut columns: Vec<Column>) -> Result<Self, Error> {
        check_names(source, columns.iter().map(Column::name))?;
        if let Some([a, b]) = columns.windows(2).find(|pair| pair[0].rows() != pair[1].rows()) {
            let reason = format!("column {} has {} rows, but {} has {}", a.name, a.rows(), b.name, b.rows());
            return Err(Error::unusable(source, reason));
        }
        for fault in columns.iter_mut().filter_map(|column| column.fault.as_mut()) {
            fault.file = source.into();
        }
        Ok(Self {
            source: source.into(),
            columns,
            has_header: true,
            conventions: Conventions::default(),
            notes: Vec::new(),
            runs: Vec::new(),
            last_variable: None,
        })
    }

    /// Adds another table's columns on the right. Those without a header are numbered on from this table's.
    pub fn beside(mut self, mut other: Self) -> Result<Self, Error> {
        if self.rows() != other.rows() {
            let reason = format!("it has {} rows, but {} has {}", other.rows(), self.source, self.rows());
            return Err(Error::unusable(&other.source, reason));
        }
        if !other.has_header {
            for (index, column) in other.columns.iter_mut().enumerate() {
                column.rename(positional_name(self.columns.len() + index));
            }
        }
        self.columns.append(&mut other.columns);
        check_names(&format!("{} with {}", self.source, other.source), self.columns.iter().map(Column::name))?;
        self.notes.extend(other.notes.iter().map(|note| format!("{}: {note}", other.source)));
        self.conventions = self.conventions.or(other.conventions);
        Ok(self)
    }

    /// Some of the rows, from 0, which keep their numbers in the file.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    pub fn pick(&self, rows: &[usize]) -> Self {
        Self {
            source: self.source.clone(),
            columns: self.columns.iter().map(|column| column.pick(rows)).collect(),
            notes: self.notes.clone(),
            runs: rows.iter().map(|&row| self.row_number(row)).enumerate().collect(),
            last_variable: self.last_variable.clone(),
            ..*self
        }
    }

    /// The file's name as given.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The number of data rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Column::rows)
    }

    /// The columns, from left to right.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Whether the names come from the file. Otherwise they are `column1`, `column2` and so on.
    pub fn has_header(&self) -> bool {
        self.has_header
    }

    /// The columns' names, for finding many of them.
    pub fn names(&self) -> Names<'_> {
        Names::new(self.columns.iter().map(Column::name))
    }

    /// The place of one column, by the rule of [`Names::find`].
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names().find(name)
    }

    /// The conventions that the file's numbers and dates follow, where any depended on one.
    pub fn conventions(&self) -> Conventions {
        self.conventions
    }

    /// Each thing that was dropped or guessed.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The number, from 1, that a spreadsheet shows beside this row of the file.
    pub fn row_number(&self, row: usize) -> u64 {
        let (start, number) =
            self.runs[..self.runs.partition_point(|run| run.0 <= row)].last().copied().unwrap_or((0, 1));
        number.saturating_add((row - start) as u64)
    }

    /// The columns of the last variable, when several of a MAT file were set side by side.
    pub fn last_variable_columns(&self) -> Option<Range<usize>> {
        self.last_variable.clone()
    }
}

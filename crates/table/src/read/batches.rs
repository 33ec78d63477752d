//! Reading a table a few thousand rows at a time.

use std::path::Path;

use super::{
    body::Body,
    builder::{Builder, expected_kinds},
    context,
    settle::Context,
};
use crate::{
    Conventions, Error, Expected, Kind, ReadOptions, Table,
    source::{Record, Source},
};

const BATCH_CELLS: usize = 400_000;
const BATCH_BYTES: usize = 16 << 20;

/// A table read in batches. A text file of any length takes constant memory.
pub struct Batches {
    body: Body<'static>,
    kinds: Vec<Option<Kind>>,
    context: Context,
    /// The conventions that the batches so far were read with.
    used: Conventions,
    /// The next row, read ahead so that a batch knows whether it is the last.
    next: Option<Record>,
    cell_notes: Option<Vec<String>>,
    notes: Vec<String>,
}

/// Some rows of a table, both typed and as the file spells them.
pub struct Batch {
    table: Table,
    /// Every cell, row after row.
    cells: Record,
    /// Whether each column is sure to keep its kind in later batches.
    pub(crate) kind_is_final: Vec<bool>,
}

impl Batch {
    /// The rows as typed columns.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Some of its rows and columns, by their places in [`Batch::table`].
    pub fn pick(&self, rows: &[usize], columns: &[usize]) -> Self {
        let (mut table, mut cells) = (self.table.pick(rows), Record::default());
        table.columns = columns.iter().map(|&column| table.columns[column].clone()).collect();
        rows.iter().for_each(|&row| columns.iter().for_each(|&column| cells.push(self.as_typed(row, column))));
        Self { table, cells, kind_is_final: columns.iter().map(|&column| self.kind_is_final[column]).collect() }
    }

    pub(crate) fn as_typed(&self, row: usize, column: usize) -> &str {
        self.cells.get(row * self.table.columns.len() + column)
    }
}

impl Batches {
    /// Opens a file, or standard input for `-`, and finds its columns.
    pub fn open(path: &Path, options: &ReadOptions, expected: &Expected) -> Result<Self, Error> {
        let mut body = Body::find(Source::open(path, options)?, options, Some(expected))?;
        let mut first = Record::default();
        if !body.next(&mut first)? {
            return Err(Error::NoRows { file: body.source.file });
        }
        Ok(Self {
            kinds: expected_kinds(&body, Some(expected)),
            context: context(&body, options, Some(expected)),
            used: Conventions::default(),
            next: Some(first),
            cell_notes: None,
            notes: body.notes(),
            body,
        })
    }

    /// The names of every batch's columns.
    pub fn names(&self) -> &[String] {
        &self.body.names
    }

    /// What has been dropped or guessed so far; complete after the last batch.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The next rows, or `None` after the last.
    pub fn next_batch(&mut self) -> Result<Option<Batch>, Error> {
        let Some(mut record) = self.next.take() else { return Ok(None) };
        let (mut builder, mut cells, mut more) =
            (Builder::new(&self.body, &self.kinds, &self.context), Record::default(), true);
        while more && cells.len() < BATCH_CELLS && cells.bytes() < BATCH_BYTES {
            builder.push(&record);
            self.body.columns.clone().for_each(|column| cells.push(record.get(column)));
            more = self.body.next(&mut record)?;
        }
        let table = builder.finish(&self.body)?;
        self.keep_conventions(&table)?;
        self.next = more.then_some(record);
        // Later batches would say the same about other cells.
        let cell_notes =
            self.cell_notes.take().filter(|notes| !notes.is_empty()).unwrap_or_else(|| table.notes.clone());
        self.notes = [self.body.notes(), cell_notes.clone()].concat();
        self.cell_notes = Some(cell_notes);
        let kind_is_final =
            self.kinds.iter().map(|kind| !more || kind.is_some_and(|kind| kind != Kind::Empty)).collect();
        Ok(Some(Batch { table, cells, kind_is_final }))
    }

    /// Rows already handed out cannot be read again, so a batch that contradicts them is an error.
    fn keep_conventions(&mut self, table: &Table) -> Result<(), Error> {
        let (earlier, later) = (self.used.or(table.conventions), table.conventions.or(self.used));
        if earlier != later {
            let (what, flag) =
                if earlier.decimal == later.decimal { ("dates", "--date-order") } else { ("numbers", "--decimal") };
            let reason = format!("the {what} from here on show that those above may have been misread; give {flag}");
            return Err(Error::Row { file: table.source.clone(), row: table.row_number(0), reason });
        }
        self.used = earlier;
        self.context.fallback = earlier.or(self.context.fallback);
        Ok(())
    }
}

//! Formats that store typed columns, which can be read across as rows or down as runs of one column.

use std::ops::Range;

use super::{Record, Rows, guard::guarded};
use crate::Error;

/// Why a format's decoder gave up.
pub(super) type Damage = Box<dyn std::error::Error>;

/// Adds so many of a column's next cells to a record.
pub(crate) type Cells = Box<dyn FnMut(usize, &mut Record) -> Result<(), Damage> + Send>;

/// Rows that are stored together: how many, and the reader of each column.
pub(super) type Group = (usize, Vec<Cells>);

pub(crate) struct ArrayRows {
    pub decoder: Decoder,
    groups: Box<dyn Iterator<Item = Result<Group, Damage>>>,
    /// The numbers of the rows that are left in the group in hand, and its columns.
    pub rows: Range<u64>,
    pub columns: Vec<Cells>,
}

/// Names the file and its format when decoding fails.
pub(crate) struct Decoder {
    file: String,
    format: &'static str,
}

impl Decoder {
    pub fn run<T>(&self, decode: impl FnOnce() -> Result<T, Damage>) -> Result<T, Error> {
        guarded(&self.file, self.format, decode)
    }
}

/// The cells of each column to handle at a time, so that those of all columns stay in the cache.
pub(crate) fn block_rows(columns: usize) -> usize {
    ((1 << 16) / columns.max(1)).max(64)
}

impl ArrayRows {
    pub(super) fn new(
        file: &str,
        format: &'static str,
        groups: impl Iterator<Item = Result<Group, Damage>> + 'static,
    ) -> Self {
        let decoder = Decoder { file: file.into(), format };
        Self { decoder, groups: Box::new(groups), rows: 1..1, columns: Vec::new() }
    }

    /// Moves on to the next group once this one is used up; false at the end.
    pub fn has_rows(&mut self) -> Result<bool, Error> {
        while self.rows.is_empty() {
            let next = self.decoder.run(|| self.groups.next().transpose())?;
            let Some((count, columns)) = next else { return Ok(false) };
            (self.rows, self.columns) = (self.rows.end..self.rows.end + count as u64, columns);
        }
        Ok(true)
    }
}

impl Rows<'_> for ArrayRows {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        if !self.has_rows()? {
            return Ok(false);
        }
        record.start(self.rows.start);
        self.rows.start += 1;
        self.decoder.run(|| self.columns.iter_mut().try_for_each(|column| column(1, record))).map(|()| true)
    }

    fn as_array(&mut self) -> Option<&mut ArrayRows> {
        Some(self)
    }
}

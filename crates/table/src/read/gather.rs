//! One column's cells, gathered in eight bytes each before its kind is known.
//!
//! A cell is held either as its number or as a NaN that carries an index into the column's distinct spellings.
//! Text is therefore parsed once for each spelling, and labels keep theirs. Once a column has too many spellings to
//! be categories, its numbers are stored directly and their text is dropped. So are bare whole numbers after the
//! first rows, since their spelling can be told from their value.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::piece::Direct;
use crate::{
    Decimal,
    cell::{number, trim},
    source::Record,
};

/// How often a spelling occurs, and the file's row where it first does.
pub(super) struct Seen {
    pub count: usize,
    pub row: u64,
}

#[derive(Default)]
pub(super) struct Gathered {
    pub cells: Vec<f64>,
    pub spellings: IndexMap<Box<str>, Seen, RandomState>,
    /// The number of spellings from which numbers are stored directly, and the decimal mark to read them with.
    pub direct: Option<(usize, Option<Decimal>)>,
    /// The mark that a directly stored number relied on, which can no longer change.
    pub relied_on: Option<Decimal>,
    /// The empty spelling's index. Looking it up would hand `memcmp` a dangling pointer, which is slow with AVX-512.
    blank: Option<usize>,
}

pub(super) fn boxed(index: usize) -> f64 {
    f64::from_bits(f64::NAN.to_bits() + 1 + index as u64)
}

/// The index of the spelling that a cell stands for.
pub(super) fn unboxed(cell: f64) -> Option<usize> {
    cell.is_nan().then(|| (cell.to_bits() - f64::NAN.to_bits() - 1) as usize)
}

impl Gathered {
    /// Adds one of a record's cells, which lies in the file's `row`.
    #[inline]
    pub fn push(&mut self, record: &Record, index: usize, row: u64) {
        let cell = record.stored(index).unwrap_or_else(|| self.cell(trim(record.get(index)), row));
        self.cells.push(cell);
    }

    /// Adds cells that lie one below another.
    pub fn push_run(&mut self, run: &Record) {
        match run.all_stored() {
            Some(values) => self.cells.extend_from_slice(values),
            None => (0..run.len()).for_each(|index| self.push(run, index, run.row + index as u64)),
        }
    }

    /// The number of cells that stand for a spelling.
    pub fn spelled(&self) -> usize {
        self.spellings.values().map(|seen| seen.count).sum()
    }

    /// What to store for `text`.
    #[inline]
    pub fn cell(&mut self, text: &str, row: u64) -> f64 {
        if text.is_empty() {
            return self.blank_cell(row);
        }
        self.direct_number(text).unwrap_or_else(|| self.spelling(text, row))
    }

    /// The cells that [`Self::cell`] would store as numbers, from now on, without recording anything.
    pub fn direct(&self) -> Direct {
        let Some((from, _)) = self.direct else { return Direct::Nothing };
        Direct::Numbers { mark: self.relied_on.filter(|_| self.spellings.len() >= from).map(Decimal::mark) }
    }

    #[inline]
    fn direct_number(&mut self, text: &str) -> Option<f64> {
        let (from, decimal) = self.direct?;
        if number::is_code(text) || self.spellings.len() < from && !number::is_bare(text) {
            return None;
        }
        let value =
            decimal.or(self.relied_on).map_or_else(|| number::plain(text), |decimal| number::parse(text, decimal))?;
        if self.relied_on.is_none() && text.bytes().any(|byte| byte == b'.' || byte == b',') {
            self.relied_on = decimal.or(Some(Decimal::Point));
        }
        Some(value)
    }

    fn spelling(&mut self, text: &str, row: u64) -> f64 {
        if let Some((index, _, seen)) = self.spellings.get_full_mut(text) {
            seen.count += 1;
            return boxed(index);
        }
        boxed(self.spellings.insert_full(text.into(), Seen { count: 1, row }).0)
    }

    fn blank_cell(&mut self, row: u64) -> f64 {
        let index = *self.blank.get_or_insert_with(|| self.spellings.insert_full("".into(), Seen { count: 0, row }).0);
        self.spellings[index].count += 1;
        boxed(index)
    }
}

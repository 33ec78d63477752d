//! One row of cells, or a run of cells down one column, in a buffer that is used again for the next.

use crate::cell::{number, trim};

#[derive(Debug, Default, Clone)]
pub(crate) struct Record {
    /// The number in the file, from 1, of the first cell's row.
    pub row: u64,
    /// Nobody will ask for the text of the cells that are stored as numbers, so it is left blank.
    pub numbers_only: bool,
    text: String,
    ends: Vec<usize>,
    /// The cells that the file stores as numbers, which no decimal convention may touch. NaN or absent for the rest.
    stored: Vec<f64>,
}

impl Record {
    pub fn start(&mut self, row: u64) {
        self.row = row;
        self.text.clear();
        self.ends.clear();
        self.stored.clear();
    }

    /// Fills a started record with cells that lie end to end in `text`.
    pub fn fill(&mut self, text: &str, ends: &[usize]) {
        self.text.push_str(text);
        self.ends.extend_from_slice(ends);
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.ends.push(self.text.len());
    }

    #[inline(always)]
    pub fn push_number<F: zmij::Float + Into<f64> + Copy>(&mut self, value: F) {
        if value.into().is_nan() || self.numbers_only && value.into().is_finite() {
            self.push_stored("", value.into());
        } else {
            self.push_stored(number::spell(value, &mut zmij::Buffer::new()), value.into());
        }
    }

    /// As [`Self::push_number`] for each value, but in one copy if none needs text.
    #[inline(always)]
    pub fn push_numbers<F: zmij::Float + Into<f64> + Copy>(&mut self, values: impl Iterator<Item = F> + Clone) {
        if self.numbers_only {
            let start = self.ends.len();
            self.stored.resize(start, f64::NAN);
            self.stored.extend(values.clone().map(F::into));
            if !number::any_infinite(&self.stored[start..]) {
                return self.ends.resize(self.stored.len(), self.text.len());
            }
            self.stored.truncate(start);
        }
        for value in values {
            self.push_number(value);
        }
    }

    /// Integers that an f64 would round stay text, digit for digit.
    pub fn push_integer(&mut self, value: i128) {
        if value.abs() <= 1 << 53 { self.push_number(value as f64) } else { self.push(&value.to_string()) }
    }

    pub fn push_from(&mut self, other: &Self, index: usize) {
        self.push_stored(other.get(index), other.stored(index).unwrap_or(f64::NAN));
    }

    #[inline(always)]
    fn push_stored(&mut self, text: &str, value: f64) {
        if value.is_finite() {
            if self.stored.len() < self.ends.len() {
                self.stored.resize(self.ends.len(), f64::NAN);
            }
            self.stored.push(value);
        }
        self.push(text);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// A cell as typed; blank past the end of the row.
    #[inline]
    pub fn get(&self, index: usize) -> &str {
        let Some(&end) = self.ends.get(index) else { return "" };
        self.text.get(if index == 0 { 0 } else { self.ends[index - 1] }..end).unwrap_or("")
    }

    #[inline]
    pub fn stored(&self, index: usize) -> Option<f64> {
        self.stored.get(index).copied().filter(|value| !value.is_nan())
    }

    /// Every cell's value, if all are stored as numbers.
    pub fn all_stored(&self) -> Option<&[f64]> {
        // A search that never stops early runs on vectors.
        (self.stored.iter().filter(|value| !value.is_nan()).count() == self.len()).then_some(&self.stored)
    }

    /// Every cell, trimmed.
    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|index| trim(self.get(index)))
    }

    /// The cells that are not blank, trimmed, with their positions.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells().enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }
}

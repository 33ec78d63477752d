//! Numeric matrices held as their file's bytes, set side by side as rows.

use bytes::Bytes;

use super::{ArrayRows, Cells, Origin, Record, Source};
use crate::{Error, limits};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Float,
    Signed,
    Unsigned,
}

/// How one number is stored.
#[derive(Clone, Copy)]
pub(super) struct Element {
    class: Class,
    size: usize,
    big_endian: bool,
}

impl Element {
    pub fn new(class: Class, size: usize, big_endian: bool) -> Option<Self> {
        let known = matches!((class, size), (_, 4 | 8) | (Class::Signed | Class::Unsigned, 1 | 2));
        known.then_some(Self { class, size, big_endian })
    }

    /// Adds the numbers that begin at `starts`.
    #[inline(always)]
    fn push(self, data: &[u8], starts: impl Iterator<Item = usize> + Clone, record: &mut Record) {
        let bits = starts.map(move |start| unsigned(&data[start..][..self.size], self.big_endian));
        let spare = 64 - 8 * self.size;
        match self.class {
            Class::Float if self.size == 4 => record.push_numbers(bits.map(|bits| f32::from_bits(bits as u32))),
            Class::Float => record.push_numbers(bits.map(f64::from_bits)),
            Class::Signed => bits.for_each(|bits| record.push_integer(((bits << spare) as i64 >> spare).into())),
            Class::Unsigned => bits.for_each(|bits| record.push_integer(bits.into())),
        }
    }
}

/// Up to eight bytes as an integer.
#[inline]
pub(super) fn unsigned(bytes: &[u8], big_endian: bool) -> u64 {
    // Nearly every number is a little-endian double, which one load reads.
    if let (Ok(&word), false) = (<&[u8; 8]>::try_from(bytes), big_endian) {
        return u64::from_le_bytes(word);
    }
    let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    if big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) }
}

#[derive(Clone)]
pub(super) struct Matrix {
    pub rows: usize,
    pub columns: usize,
    column_major: bool,
    element: Element,
    data: Bytes,
}

impl Matrix {
    /// `None` unless `data` has exactly the bytes for that shape.
    pub fn new([rows, columns]: [usize; 2], column_major: bool, element: Element, data: Bytes) -> Option<Self> {
        let size = rows.checked_mul(columns)?.checked_mul(element.size)?;
        (size == data.len()).then_some(Self { rows, columns, column_major, element, data })
    }

    pub fn transpose(&mut self) {
        (self.rows, self.columns, self.column_major) = (self.columns, self.rows, !self.column_major);
    }

    fn column(&self, column: usize) -> Cells {
        let (element, data) = (self.element, self.data.clone());
        let (first, step) = if self.column_major { (column * self.rows, 1) } else { (column, self.columns) };
        let mut row = 0;
        Box::new(move |count, record| {
            element.push(&data, (row..row + count).map(move |row| (first + row * step) * element.size), record);
            row += count;
            Ok(())
        })
    }
}

/// The rows of matrices that have equally many. `names` is called once the size is known to be within the limits.
pub(super) fn side_by_side<'a>(
    file: &str,
    matrices: Vec<Matrix>,
    names: impl FnOnce(&[Matrix]) -> Option<Vec<String>>,
) -> Result<Source<'a>, Error> {
    if matrices.iter().any(|matrix| matrix.data.is_empty()) {
        return Err(Error::NoRows { file: file.into() });
    }
    let rows = matrices.first().map_or(0, |matrix| matrix.rows);
    let width = matrices.iter().map(|matrix| matrix.columns).sum();
    limits::COLUMNS.check(file, width)?;
    limits::CELLS.check(file, rows.saturating_mul(width))?;
    let columns = matrices.iter().flat_map(|matrix| (0..matrix.columns).map(|column| matrix.column(column))).collect();
    let rows = ArrayRows::new(file, "matrix", std::iter::once(Ok((rows, columns))));
    Ok(Source::of(file, Origin::Array { width, names: names(&matrices) }, rows))
}

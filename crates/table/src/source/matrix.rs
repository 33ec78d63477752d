//! Numeric matrices held as their file's bytes, set side by side as rows.

use bytes::Bytes;

use super::{Origin, Record, Rows, Source};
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

    fn push(self, bytes: &[u8], record: &mut Record) {
        let bits = unsigned(bytes, self.big_endian);
        let spare = 64 - 8 * self.size;
        match self.class {
            Class::Float if self.size == 4 => record.push_number(f32::from_bits(bits as u32)),
            Class::Float => record.push_number(f64::from_bits(bits)),
            Class::Signed => record.push_integer(((bits << spare) as i64 >> spare).into()),
            Class::Unsigned => record.push_integer(bits.into()),
        }
    }
}

/// Up to eight bytes as an integer.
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

    fn push_row(&self, row: usize, record: &mut Record) {
        for column in 0..self.columns {
            let index = if self.column_major { column * self.rows + row } else { row * self.columns + column };
            self.element.push(&self.data[index * self.element.size..][..self.element.size], record);
        }
    }
}

struct MatrixRows {
    matrices: Vec<Matrix>,
    rows: std::ops::Range<usize>,
}

impl Rows<'_> for MatrixRows {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        let Some(row) = self.rows.next() else { return Ok(false) };
        record.start(row as u64 + 1);
        self.matrices.iter().for_each(|matrix| matrix.push_row(row, record));
        Ok(true)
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
    Ok(Source::of(file, Origin::Array { width, names: names(&matrices) }, MatrixRows { matrices, rows: 0..rows }))
}

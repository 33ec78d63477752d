//! A run of regular lines parsed straight into columns, in one pass and without touching shared state.
//!
//! A line is regular if it has one cell for each column, uses quotes at most around whole cells, and could not be
//! blank or a footer. Parsing stops at the first other line, which is left to the row-by-row reader.

use std::ops::Range;

use super::{body::is_footer_word, short};
use crate::{
    Decimal,
    cell::{number, trim},
};

/// Which of a column's cells can be stored as numbers without asking the column.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direct {
    Nothing,
    /// Numbers with this decimal mark; without one, only bare whole numbers.
    Numbers {
        mark: Option<u8>,
    },
}

#[derive(Default)]
pub(super) struct Piece {
    pub text: Vec<u8>,
    /// How much of the text was parsed, and into how many rows.
    pub parsed: usize,
    pub rows: usize,
    /// One value for each row, with a stand-in for the cells in `spelled`.
    pub columns: Vec<Vec<f64>>,
    /// The cells whose text the column must see: row, column and place in the text.
    pub spelled: Vec<(usize, usize, Range<usize>)>,
}

impl Piece {
    pub fn parse(&mut self, delimiter: u8, direct: &[Direct]) {
        self.columns.resize_with(direct.len(), Vec::new);
        self.columns.iter_mut().for_each(Vec::clear);
        self.spelled.clear();
        (self.parsed, self.rows) = (0, 0);
        while let Some(end) = self.parse_line(delimiter, direct) {
            (self.parsed, self.rows) = (end, self.rows + 1);
        }
        self.columns.iter_mut().for_each(|column| column.truncate(self.rows));
        self.spelled.truncate(self.spelled.partition_point(|cell| cell.0 < self.rows));
    }

    pub fn cell(&self, place: &Range<usize>) -> &str {
        trim(str::from_utf8(&self.text[place.clone()]).unwrap_or_default())
    }

    /// Returns where the next line starts.
    fn parse_line(&mut self, delimiter: u8, direct: &[Direct]) -> Option<usize> {
        let (earlier, last) = (self.spelled.len(), direct.len().checked_sub(1)?);
        let (mut start, mut column) = (self.parsed, 0);
        loop {
            (start, column) = self.plain_cells(start, column, delimiter, &direct[..last]);
            let end = self.any_cell(start, column, delimiter, direct[column])?;
            start = match *self.text.get(end..)? {
                [next, ..] if column < last && next == delimiter => end + 1,
                [b'\n', ..] if column == last => break self.is_data(&self.spelled[earlier..]).then_some(end + 1),
                [b'\r', b'\n', ..] if column == last => {
                    break self.is_data(&self.spelled[earlier..]).then_some(end + 2);
                }
                _ => return None,
            };
            column += 1;
        }
    }

    /// Takes cells while they are plain numbers or blank, and returns the start and the column of the next.
    #[inline(never)]
    fn plain_cells(&mut self, start: usize, first: usize, delimiter: u8, direct: &[Direct]) -> (usize, usize) {
        let (mut rest, mut column) = (&self.text[start..], first);
        for (values, how) in self.columns[first..].iter_mut().zip(&direct[first..]) {
            let (Some(window), Direct::Numbers { mark }) = (rest.first_chunk(), *how) else { break };
            let length = short::length(window, delimiter);
            if length == 0 {
                self.spelled.push((self.rows, column, 0..0));
                values.push(0.0);
                (rest, column) = (&rest[1..], column + 1);
                continue;
            }
            let short = short::parse(window, length, mark).map(|value| (value, length));
            let found =
                short.or_else(|| plain_number(rest, *how, delimiter).filter(|found| rest[found.1] == delimiter));
            let Some((value, length)) = found else { break };
            values.push(value);
            (rest, column) = (&rest[length + 1..], column + 1);
        }
        (self.text.len() - rest.len(), column)
    }

    /// Takes one cell, and returns its end.
    fn any_cell(&mut self, start: usize, column: usize, delimiter: u8, how: Direct) -> Option<usize> {
        let (value, end) = match plain_number(&self.text[start..], how, delimiter) {
            Some((value, length)) => (value, start + length),
            None => {
                let (place, end) = cell_at(&self.text, start, delimiter)?;
                let value = other_number(&self.text[place.clone()], how);
                if value.is_none() {
                    self.spelled.push((self.rows, column, place));
                }
                (value.unwrap_or(0.0), end)
            }
        };
        self.columns[column].push(value);
        Some(end)
    }

    fn is_data(&self, spelled: &[(usize, usize, Range<usize>)]) -> bool {
        if spelled.first().is_none_or(|&(_, column, _)| column > 0) {
            return true;
        }
        let mut filled = spelled.iter().map(|(_, _, place)| self.cell(place)).filter(|cell| !cell.is_empty());
        let first = filled.next();
        let others = spelled.len() < self.columns.len() || filled.next().is_some();
        !first.is_some_and(is_footer_word) && (others || first.is_some() && self.columns.len() == 1)
    }
}

/// A cell such as `1.5e-7`, whose end is found by parsing it: its value and its length.
#[inline]
fn plain_number(text: &[u8], how: Direct, delimiter: u8) -> Option<(f64, usize)> {
    let (value, length) = (how == Direct::Numbers { mark: Some(b'.') }).then(|| number::plain_prefix(text))??;
    let is_whole_cell = text.get(length).is_some_and(|next| [delimiter, b'\r', b'\n'].contains(next));
    (is_whole_cell && !number::is_code(&text[..length])).then_some((value, length))
}

fn other_number(cell: &[u8], how: Direct) -> Option<f64> {
    let Direct::Numbers { mark } = how else { return None };
    let cell = trim(str::from_utf8(cell).ok()?);
    let is_direct = if mark.is_some() { !number::is_code(cell) } else { number::is_bare(cell) };
    is_direct.then(|| number::parse(cell, if mark == Some(b',') { Decimal::Comma } else { Decimal::Point }))?
}

/// The content of the cell that begins at `start`, and the cell's end.
fn cell_at(text: &[u8], start: usize, delimiter: u8) -> Option<(Range<usize>, usize)> {
    let quoted = *text.get(start)? == b'"';
    let from = start + usize::from(quoted);
    let stops = |&byte: &u8| matches!(byte, b'"' | b'\r' | b'\n') || byte == delimiter && !quoted;
    let to = from + text[from..].iter().position(stops)?;
    (quoted == (text[to] == b'"')).then_some((from..to, to + usize::from(quoted)))
}

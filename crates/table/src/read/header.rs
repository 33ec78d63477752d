//! Which of a file's first rows are titles, which is the header, and where the data begin.

use std::collections::HashSet;

use crate::{
    Conventions, Expected, Kind,
    cell::{Shape, fold},
    parse_cell,
    source::{Record, usual_width},
};

/// How far down a header may be.
const MOST_TITLES: usize = 60;

/// A file's first rows that are not blank, with what their cells look like.
pub(super) struct Sample<'a> {
    rows: &'a [Record],
    /// The length of the table's rows, in a text file.
    width: Option<usize>,
    /// What each column holds in the lower half of the sample, which is taken for data.
    pub columns: Vec<Shape>,
    tallies: Vec<Tally>,
    usual_fill: usize,
}

/// How a row's cells compare with the columns of numbers and dates below them.
#[derive(Default, Clone, Copy)]
struct Tally {
    filled: usize,
    values: usize,
    words: usize,
}

/// Indices into the sample.
pub(super) struct Top {
    pub header: Option<usize>,
    pub data: usize,
    /// The header is mostly numbers, so it might be data.
    pub numeric: bool,
}

impl<'a> Sample<'a> {
    pub fn new(rows: &'a [Record], is_text: bool) -> Self {
        let shapes: Vec<Vec<Shape>> = rows.iter().map(|row| row.cells().map(Shape::of).collect()).collect();
        let lower = &shapes[rows.len() / 2..];
        let mut counts = vec![[0; 3]; rows.iter().map(Record::len).max().unwrap_or(0)];
        const COUNTED: [Shape; 3] = [Shape::Word, Shape::Date, Shape::Number];
        for (shape, column) in lower.iter().flat_map(|row| row.iter().zip(0..)) {
            if let Some(slot) = COUNTED.iter().position(|counted| counted == shape) {
                counts[column][slot] += 1;
            }
        }
        let commonest = |count: &[usize; 3]| (0..3).filter(|&slot| count[slot] > 0).max_by_key(|&slot| count[slot]);
        let columns: Vec<Shape> =
            counts.iter().map(|count| commonest(count).map_or(Shape::Blank, |slot| COUNTED[slot])).collect();
        let tallies: Vec<Tally> = rows.iter().zip(&shapes).map(|(row, shapes)| tally(row, shapes, &columns)).collect();
        let mut fills: Vec<usize> = tallies[rows.len() / 2..].iter().map(|tally| tally.filled).collect();
        fills.sort_unstable();
        let usual_fill = fills.get(fills.len() / 2).copied().unwrap_or(0);
        Self { rows, width: is_text.then(|| usual_width(&rows[rows.len() / 2..])), columns, tallies, usual_fill }
    }

    pub fn top(&self, stated: Option<bool>, expected: Option<&Expected>) -> Top {
        let first = self.first_of_table();
        let named = || expected.and_then(|expected| self.row_with_names(expected)).or_else(|| self.row_of_words());
        let has_values = self.columns.iter().any(|shape| shape.is_value());
        let header = match stated {
            Some(false) => None,
            Some(true) => named().or(Some(first)),
            None if has_values => named().or(Some(first).filter(|&row| self.is_numbered_header(row))),
            None => named().or(Some(first).filter(|&row| expected.is_none() && !self.recurs(row))),
        };
        let data = header
            .map_or(first, |header| header + 1 + (header + 1..).take(2).take_while(|&row| self.is_units(row)).count());
        Top { header, data, numeric: header.is_some_and(|row| self.tallies[row].values > self.tallies[row].words) }
    }

    fn is_wide(&self, row: usize) -> bool {
        2 * self.tallies[row].filled > self.usual_fill
    }

    /// The first row that is not a title.
    fn first_of_table(&self) -> usize {
        let is_data = |tally: Tally| tally.values > 0 && tally.words == 0;
        (0..self.rows.len()).find(|&row| self.is_wide(row) || is_data(self.tallies[row])).unwrap_or(0)
    }

    /// The first row that is mostly the names that a model knows.
    fn row_with_names(&self, expected: &Expected) -> Option<usize> {
        let names: HashSet<String> = expected.columns.iter().map(|(name, _)| fold(name)).collect();
        (0..self.rows.len().min(MOST_TITLES)).find(|&row| {
            let found: HashSet<String> = self.rows[row].cells().map(fold).filter(|cell| names.contains(cell)).collect();
            // Data can hit a few numeric names by chance.
            let needed =
                if found.iter().all(|name| Shape::of(name).is_value()) { names.len() } else { names.len().div_ceil(2) };
            self.is_wide(row) && found.len() >= needed.max(1)
        })
    }

    /// The fullest row above the data that has words over columns of numbers or dates.
    fn row_of_words(&self) -> Option<usize> {
        let is_data = |tally: &Tally| tally.values > 0 && tally.words == 0 && tally.filled >= self.usual_fill;
        let data = self.tallies.iter().position(is_data).unwrap_or(self.rows.len()).min(MOST_TITLES);
        let candidates = (0..data).filter(|&row| self.tallies[row].words > 0 && self.is_wide(row));
        let merit = |row: usize| {
            let (record, tally) = (&self.rows[row], self.tallies[row]);
            let distinct = record.filled().map(|(_, cell)| cell).collect::<HashSet<_>>().len();
            // An empty line parts a preamble from its table.
            let parted = (row + 1..data).any(|below| self.rows[below].row > self.rows[below - 1].row + 1);
            let fits = self.width.is_none_or(|width| record.len() == width);
            // The names of groups stop short of the last column.
            let reach = record.filled().last().map(|(column, _)| column);
            (tally.words > tally.values, fits, distinct.min(self.usual_fill), !parted, reach, std::cmp::Reverse(row))
        };
        // One word among values is a slip in the data, unless the values run in order at the top of the table.
        let first = self.first_of_table();
        let is_names = |&row: &usize| {
            let Tally { words, values, .. } = self.tallies[row];
            words >= values || row == first && (words > 1 || is_steady(&self.numbers(row)))
        };
        candidates.filter(is_names).max_by_key(|&row| merit(row))
    }

    /// A row's numbers in the numeric columns, with their positions.
    fn numbers(&self, row: usize) -> Vec<(usize, f64)> {
        let columns = (0..self.columns.len()).filter(|&column| self.columns[column] == Shape::Number);
        columns.filter_map(|column| Some((column, number(&self.rows[row], column)?))).collect()
    }

    /// Wavelengths, years or 0, 1, 2 as names: a steady climb or fall, unlike the values below.
    fn is_numbered_header(&self, row: usize) -> bool {
        let names = self.numbers(row);
        // Two numbers are always in order, so they must be neighbours, such as two years.
        let enough =
            names.len() >= 3 || matches!(names[..], [(_, first), (_, second)] if first > 1.0 && second == first + 1.0);
        let counts_up = names.iter().zip(0..).all(|(name, index)| name.1 == f64::from(index));
        let stands_out = |&&(column, name): &&(usize, f64)| {
            let below: Vec<f64> = self.rows[row + 1..].iter().filter_map(|row| number(row, column)).collect();
            let (low, high) = below.iter().fold((f64::MAX, f64::MIN), |(low, high), &v| (low.min(v), high.max(v)));
            let far = name < low - 2.0 * (high - low) || name > high + 2.0 * (high - low);
            below.len() >= 3
                && (far || counts_up && 2 * below.iter().filter(|v| v.fract() != 0.0).count() > below.len())
        };
        enough && is_steady(&names) && 3 * names.iter().filter(stands_out).count() >= 2 * names.len()
    }

    /// Whether one of the row's words appears again below it, as labels do and names do not.
    fn recurs(&self, row: usize) -> bool {
        let is_label =
            |(column, cell): &(usize, &str)| self.columns[*column] == Shape::Word && Shape::of(cell) == Shape::Word;
        let mut labels = self.rows[row].filled().filter(is_label);
        labels.any(|(column, cell)| self.rows[row + 1..].iter().any(|below| below.get(column).trim() == cell))
    }

    /// A row under the header with words where the columns have values, or with nothing but dashes.
    fn is_units(&self, row: usize) -> bool {
        let Some(&tally) = self.tallies.get(row) else { return false };
        let is_bracketed = |(_, cell): (usize, &str)| cell.starts_with(['(', '[', '（']);
        let is_slip = |(_, cell): (usize, &str)| starts_like_number(cell) && !cell.starts_with("1/");
        let written = self.rows[row].cells().filter(|cell| !cell.trim_matches(['-', '=']).is_empty()).count();
        let clear = tally.words > 1 || written == 1 && self.usual_fill > 1 || self.rows[row].filled().any(is_bracketed);
        let is_words = tally.values == 0 && tally.words > 0 && clear;
        written == 0 || is_words && !self.recurs(row) && !self.rows[row].filled().any(is_slip)
    }
}

fn number(row: &Record, column: usize) -> Option<f64> {
    parse_cell(row.get(column), Kind::Number, Conventions::default())
}

fn is_steady(numbers: &[(usize, f64)]) -> bool {
    numbers.is_sorted_by(|a, b| a.1 < b.1) || numbers.is_sorted_by(|a, b| a.1 > b.1)
}

fn starts_like_number(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+', '.', '<', '>']).starts_with(|c: char| c.is_ascii_digit())
        || cell.parse().is_ok_and(f64::is_infinite)
}

fn tally(row: &Record, shapes: &[Shape], columns: &[Shape]) -> Tally {
    let (mut tally, mut slips) = (Tally::default(), 0);
    for ((cell, &shape), &column) in row.cells().zip(shapes).zip(columns).filter(|((cell, _), _)| !cell.is_empty()) {
        tally.filled += 1;
        if column.is_value() && shape == column {
            tally.values += 1;
        } else if column.is_value() && shape != Shape::Gap {
            tally.words += 1;
            slips += usize::from(starts_like_number(cell));
        }
    }
    // One mistyped number among values does not make a header.
    if tally.words == 1 && slips == 1 && tally.values > 0 {
        tally.words = 0;
    }
    tally
}

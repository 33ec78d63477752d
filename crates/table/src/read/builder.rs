//! Rows in, a typed table out.

use std::collections::HashMap;

use super::{
    body::Body,
    down,
    gather::Gathered,
    piece::{Direct, Piece},
    resolve::Resolver,
    settle::{Context, settle},
    survey::{Meaning, Survey},
};
use crate::{
    Error, Expected, Kind, Table,
    cell::{fold, number},
    error::{listed, quote},
    source::{ArrayRows, Record},
};

/// The spellings kept for a column of numbers, in a table of up to a hundred columns. Wider tables keep fewer.
const SPELLINGS: usize = 1000;

pub(super) struct Builder<'a> {
    context: &'a Context,
    kinds: &'a [Option<Kind>],
    columns: Vec<Gathered>,
    first: usize,
    spellings: usize,
    pub rows: usize,
    runs: Vec<(usize, u64)>,
    next_row: u64,
}

/// The kind that a model expects of each column.
pub(super) fn expected_kinds(body: &Body, expected: Option<&Expected>) -> Vec<Option<Kind>> {
    let known = expected.map_or(&[][..], |expected| &expected.columns);
    let exact: HashMap<&str, Kind> = known.iter().map(|(name, kind)| (name.as_str(), *kind)).collect();
    let folded: HashMap<String, Kind> = known.iter().map(|(name, kind)| (fold(name), *kind)).collect();
    let by_name = |name: &String| exact.get(name.as_str()).or_else(|| folded.get(&fold(name))).copied();
    let kinds: Vec<Option<Kind>> = body.names.iter().map(by_name).collect();
    let by_position = !body.has_header && known.len() == kinds.len();
    if by_position { known.iter().map(|(_, kind)| Some(*kind)).collect() } else { kinds }
}

impl<'a> Builder<'a> {
    pub fn new(body: &Body, kinds: &'a [Option<Kind>], context: &'a Context) -> Self {
        let columns: Vec<Gathered> = kinds.iter().map(|_| Gathered::default()).collect();
        let spellings = (100 * SPELLINGS / columns.len().max(1)).clamp(20, SPELLINGS);
        Self { context, kinds, columns, first: body.columns.start, spellings, rows: 0, runs: Vec::new(), next_row: 0 }
    }

    pub fn push(&mut self, record: &Record) {
        if record.row != self.next_row {
            self.runs.push((self.rows, record.row));
        }
        self.next_row = record.row + 1;
        if self.rows == self.spellings {
            self.allow_direct_numbers();
        }
        for (index, column) in (self.first..).zip(&mut self.columns) {
            column.push(record, index, record.row);
        }
        self.rows += 1;
    }

    /// Adds rows that follow the last one in the file without a break.
    pub fn push_piece(&mut self, piece: &Piece) {
        for (column, values) in self.columns.iter_mut().zip(&piece.columns) {
            column.cells.extend_from_slice(values);
        }
        for (row, column, place) in &piece.spelled {
            let column = &mut self.columns[*column];
            column.cells[self.rows + row] = column.cell(piece.cell(place), self.next_row + *row as u64);
        }
        self.rows += piece.rows;
        self.next_row += piece.rows as u64;
    }

    /// Adds all the rows that an array has left, and returns how many.
    pub fn push_rest(&mut self, array: &mut ArrayRows, threads: usize) -> Result<usize, Error> {
        let rows = down::read_rest(array, &mut self.columns, threads)?;
        self.rows += rows;
        Ok(rows)
    }

    pub fn direct(&self) -> Vec<Direct> {
        self.columns.iter().map(Gathered::direct).collect()
    }

    /// The rows that must be pushed singly before [`Self::push_piece`] or [`Self::push_rest`] is of use.
    pub fn opening_rows(&self) -> usize {
        self.spellings + self.spellings / 4
    }

    fn surveys(&self) -> Vec<Survey> {
        self.columns
            .iter()
            .zip(self.kinds)
            .map(|(column, &kind)| Survey::new(column, kind, &self.context.missing))
            .collect()
    }

    /// Settles the decimal marks on the rows so far, so that the text of the rest need not be kept.
    fn allow_direct_numbers(&mut self) {
        let surveys = self.surveys();
        let settled = settle(&self.columns, &surveys, self.context);
        for ((column, survey), own) in self.columns.iter_mut().zip(surveys).zip(settled.columns) {
            if survey.kind == Kind::Number {
                column.direct = Some((self.spellings, own.or(settled.file).decimal));
            }
        }
    }

    /// The table, with notes on its cells only.
    pub fn finish(self, body: &Body) -> Result<Table, Error> {
        let file = &body.source.file;
        if self.rows == 0 {
            return Err(Error::NoRows { file: file.clone() });
        }
        let surveys = self.surveys();
        let settled = settle(&self.columns, &surveys, self.context);
        let mut table = Table {
            source: file.clone(),
            columns: Vec::new(),
            has_header: body.has_header,
            conventions: settled.file,
            notes: [settled.notes, self.notes(&body.names, &surveys)].concat(),
            runs: self.runs,
            last_variable: body.source.last_variable.clone(),
        };
        let missing = self.context.missing.iter().filter_map(|gap| number::plain(gap.trim())).collect();
        let resolver = Resolver { file, missing, row_number: &|row| table.row_number(row) };
        let parts = self.columns.into_iter().zip(&body.names).zip(surveys.iter().zip(settled.columns));
        table.columns =
            parts.map(|((column, name), (survey, own))| resolver.column(name, column, survey, own)).collect();
        Ok(table)
    }

    fn notes(&self, names: &[String], surveys: &[Survey]) -> Vec<String> {
        let (mut gap_word, [mut labelled, mut percents, mut mixed, mut coded]) = (None, [const { Vec::new() }; 4]);
        for (((column, survey), name), kind) in self.columns.iter().zip(surveys).zip(names).zip(self.kinds) {
            let mut spellings = column.spellings.keys().zip(&survey.meanings);
            if survey.kind == Kind::Number && spellings.clone().any(|(text, _)| text.ends_with(['%', '％'])) {
                percents.push(name);
            }
            if survey.mostly_numbers {
                mixed.push(name);
            }
            if survey.coded {
                coded.push(name);
            }
            if survey.kind == Kind::Text
                && kind.is_none()
                && let Some((text, _)) = spellings.find(|(_, meaning)| matches!(meaning, Meaning::GapWord))
            {
                gap_word.get_or_insert(quote(text));
                labelled.push(name);
            }
        }
        let gap_word = gap_word.unwrap_or_default();
        let notes = [
            (labelled, format!("kept words like {gap_word} as labels (--missing makes them gaps)")),
            (percents, "read percentages as fractions (5% is 0.05)".into()),
            (mixed, "read a mix of numbers and words as labels".into()),
            (coded, "read numbers with a leading zero or over 16 digits as labels".into()),
        ];
        let notes = notes.into_iter().filter(|(names, _)| !names.is_empty());
        notes.map(|(names, what)| format!("{what} in {}", listed(&names))).collect()
    }
}

//! The table within a source: its column names, and its rows without titles, blank rows or totals.

use std::{collections::VecDeque, mem, ops::Range};

use super::{builder::Builder, bulk, count::Count, threads};
use crate::{
    Error, Expected, ReadOptions,
    cell::{Shape, composed, trim},
    error::quote,
    limits,
    names::{check_names, positional_name},
    source::{Origin, Record, Source, WHITESPACE},
};

const MOST_FOOTERS: usize = 20;
const TOTALS: [&str; 11] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "合计", "总计", "合計", "Итого"];
/// These could well be labels, so they mark a footer only in a column that has no other text.
const STATISTICS: [&str; 9] = ["average", "mean", "avg", "median", "min", "max", "std", "平均", "平均值"];

pub(super) struct Body<'a> {
    pub source: Source<'a>,
    /// The table's place within each row.
    pub columns: Range<usize>,
    pub names: Vec<String>,
    /// Which names come from the file.
    pub named: Vec<bool>,
    pub has_header: bool,
    /// What each column of a row mostly holds.
    pub shapes: Vec<Shape>,
    /// Rows that were read ahead.
    pub ahead: VecDeque<Record>,
    /// How many of those are known to be data.
    cleared: usize,
    last_row: u64,
    /// A row that opens with the word "total" was followed by data.
    total_is_label: bool,
    blanks: Count,
    short: Count,
    padded_cells: usize,
    strays: Count,
    footers: Count,
}

impl<'a> Body<'a> {
    pub fn find(source: Source<'a>, options: &ReadOptions, expected: Option<&Expected>) -> Result<Self, Error> {
        let mut body = Self {
            source,
            columns: 0..0,
            names: Vec::new(),
            named: Vec::new(),
            has_header: false,
            shapes: Vec::new(),
            ahead: VecDeque::new(),
            cleared: 0,
            last_row: 0,
            total_is_label: false,
            blanks: Count::default(),
            short: Count::default(),
            padded_cells: 0,
            strays: Count::default(),
            footers: Count::default(),
        };
        if let Origin::Array { width, names } = &mut body.source.origin {
            (body.columns, body.has_header) = (0..*width, names.is_some());
            body.names = names.take().unwrap_or_default();
        } else {
            body.find_among_rows(options, expected)?;
        }
        body.names.resize(body.columns.len(), String::new());
        for (index, name) in body.names.iter_mut().enumerate() {
            *name = composed(trim(name)).replace("\r\n", " ").replace('\n', " ");
            body.named.push(!name.is_empty());
            if name.is_empty() {
                *name = positional_name(index);
            }
        }
        check_names(&body.source.file, body.names.iter().map(String::as_str))?;
        Ok(body)
    }

    pub fn next_filled(&mut self, record: &mut Record) -> Result<bool, Error> {
        while self.source.rows.next(record)? {
            if !record.is_blank() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads the next row of data into `record`; false at the end.
    pub fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        if matches!(self.source.origin, Origin::Array { .. }) {
            return self.source.rows.next(record);
        }
        loop {
            match self.ahead.pop_front() {
                Some(next) => *record = next,
                None if self.next_filled(record)? => {}
                None => return Ok(false),
            }
            if self.cleared > 0 {
                self.cleared -= 1;
            } else if self.is_footer(record) {
                if self.last_row > 0 && self.only_footers_follow()? {
                    self.footers.add(record.row);
                    self.ahead.drain(..).for_each(|footer| self.footers.add(footer.row));
                    return Ok(false);
                }
                self.total_is_label |= record.filled().count() > 1;
            }
            if self.fits(record)? {
                if self.last_row > 0 && record.row > self.last_row + 1 {
                    self.blanks.add_run(self.last_row + 1..record.row);
                }
                self.last_row = record.row;
                return Ok(true);
            }
        }
    }

    /// Hands the builder the rest of an array, or the regular lines that come next in a text, and returns how many.
    pub fn read_regular(&mut self, builder: &mut Builder, threads: Option<usize>) -> Result<usize, Error> {
        if let Some(array) = self.source.rows.as_array() {
            return builder.push_rest(array, threads::count(threads));
        }
        let Some(text) = self.source.rows.as_text().filter(|_| self.ahead.is_empty()) else { return Ok(0) };
        let rows = bulk::read_regular(text, builder, threads)
            .map_err(|cause| Error::Read { file: self.source.file.clone(), cause })?;
        self.last_row += rows as u64;
        Ok(rows)
    }

    /// Whether the row would be a total or a remark, if no data came after it.
    fn is_footer(&self, record: &Record) -> bool {
        let Some((column, cell)) = record.filled().next() else { return false };
        if cell.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            return false;
        }
        let among_text = self.shapes.get(column) == Some(&Shape::Word);
        let set_apart = record.row > self.last_row + 1 || self.source.delimiter().is_some() && record.len() == 1;
        let is_remark = || {
            let alone = record.filled().count() == 1 && self.columns.len() > 1;
            alone && (set_apart || !among_text) && Shape::of(cell) == Shape::Word || cell.starts_with("```")
        };
        let is_total = is_one_of(cell, &TOTALS) && !self.total_is_label;
        is_total || !among_text && is_one_of(cell, &STATISTICS) || is_remark()
    }

    fn only_footers_follow(&mut self) -> Result<bool, Error> {
        let mut record = Record::default();
        while self.cleared < MOST_FOOTERS {
            if self.cleared == self.ahead.len() {
                if !self.next_filled(&mut record)? {
                    return Ok(true);
                }
                self.ahead.push_back(mem::take(&mut record));
            }
            if !self.is_footer(&self.ahead[self.cleared]) {
                break;
            }
            self.cleared += 1;
        }
        Ok(false)
    }

    /// Checks the row's length; false if all that it holds lies outside the table.
    fn fits(&mut self, record: &Record) -> Result<bool, Error> {
        let (delimiter, width) = (self.source.delimiter(), self.columns.end);
        if delimiter.is_some() {
            self.padded_cells += width.saturating_sub(record.len());
            limits::PADDED_CELLS.check(&self.source.file, self.padded_cells)?;
        }
        let mut outside = (0..self.columns.start).chain(width..record.len()).map(|column| trim(record.get(column)));
        let extra = outside.find(|cell| !cell.is_empty());
        let refuse = |reason| Err(Error::Row { file: self.source.file.clone(), row: record.row, reason });
        match (extra, delimiter) {
            (Some(cell), Some(_)) => refuse(format!(
                "{} lies beyond column {width}; quote any cell that holds the separator, or give --delimiter",
                quote(cell)
            )),
            (Some(_), None) => {
                self.strays.add(record.row);
                Ok(record.filled().any(|(column, _)| self.columns.contains(&column)))
            }
            (None, Some(WHITESPACE)) if record.len() < width => refuse(format!(
                "it has {} of {width} values, and spaces do not show which are missing; write NA",
                record.len()
            )),
            (None, Some(_)) if record.len() < width && self.named[record.len()] == self.has_header => {
                self.short.add(record.row);
                Ok(true)
            }
            _ => Ok(true),
        }
    }

    /// What was dropped or guessed so far.
    pub fn notes(&self) -> Vec<String> {
        let counted = [
            self.blanks.note("skipped empty rows within the table"),
            self.short.note("took the cells missing from the end of a row for gaps"),
            self.strays.note("left out cells beside the table"),
            self.footers.note("skipped the totals or remarks below the table"),
        ];
        self.source
            .rows
            .note()
            .into_iter()
            .chain(self.source.notes.clone())
            .chain(counted.into_iter().flatten())
            .collect()
    }
}

fn is_one_of(cell: &str, words: &[&str]) -> bool {
    let cell = cell.trim_end_matches([':', '：']);
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a row that opens with this cell may be a footer, whatever else it holds.
pub(super) fn is_footer_word(cell: &str) -> bool {
    is_one_of(cell, &TOTALS) || is_one_of(cell, &STATISTICS) || cell.starts_with("```")
}

//! What a gathered column's spellings say about its kind and its conventions.

use std::collections::HashSet;

use super::gather::Gathered;
use crate::{
    DateOrder, Decimal, Kind,
    cell::{Convention, Reading, is_gap_word, is_sheet_error, number},
};

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Gap,
    /// A gap among numbers, a label among text.
    GapWord,
    Number(Reading<Decimal>),
    Date(Reading<DateOrder>),
    Word,
}

impl Meaning {
    fn of(text: &str, missing: &[String]) -> Self {
        if text.is_empty() || is_sheet_error(text) || missing.iter().any(|gap| gap.trim() == text) {
            return Self::Gap;
        }
        match Reading::of(text) {
            Reading::Neither if is_gap_word(text) => Self::GapWord,
            Reading::Neither => Some(Reading::of(text)).filter(|date| date.is_value()).map_or(Self::Word, Self::Date),
            reading => Self::Number(reading),
        }
    }
}

/// What a column's cells show about one convention.
#[derive(Default)]
pub(super) struct Evidence {
    /// The cells that can be read only the first way, and only the second.
    votes: [usize; 2],
    /// The first spelling that can be read both ways.
    pub ambiguous: Option<usize>,
}

impl Evidence {
    fn add<C: Convention>(&mut self, reading: Reading<C>, spelling: usize, count: usize) {
        match reading {
            Reading::Only(convention, _) => self.votes[usize::from(convention == C::BOTH[1])] += count,
            Reading::Ambiguous(_) => self.ambiguous = self.ambiguous.or(Some(spelling)),
            Reading::Neither | Reading::Same(_) => {}
        }
    }

    /// The convention of the majority; the rest are then mistyped.
    pub fn shown<C: Convention>(&self) -> Option<C> {
        (self.votes != [0, 0]).then(|| C::BOTH[usize::from(self.votes[1] > self.votes[0])])
    }
}

pub(super) struct Survey {
    /// One for each spelling.
    pub meanings: Vec<Meaning>,
    pub kind: Kind,
    pub decimal: Evidence,
    pub date_order: Evidence,
    /// The column is text although most of its cells are numbers.
    pub mostly_numbers: bool,
    /// It is text only because some of its numbers are codes.
    pub coded: bool,
}

#[derive(Default, Clone, Copy)]
struct Amount {
    cells: usize,
    spellings: usize,
}

impl Survey {
    pub fn new(column: &Gathered, expected: Option<Kind>, missing: &[String]) -> Self {
        let meanings: Vec<Meaning> = column.spellings.keys().map(|text| Meaning::of(text, missing)).collect();
        let (mut decimal, mut date_order) = (Evidence::default(), Evidence::default());
        let direct = column.cells.len() - column.spelled();
        let (mut numbers, mut dates, mut words) =
            (Amount { cells: direct, spellings: 0 }, Amount::default(), Amount::default());
        let (mut has_codes, mut spelled_fractions) = (false, false);
        for (index, ((text, seen), meaning)) in column.spellings.iter().zip(&meanings).enumerate() {
            let amount = match *meaning {
                Meaning::Gap | Meaning::GapWord => continue,
                Meaning::Number(reading) => {
                    decimal.add(reading, index, seen.count);
                    has_codes |= number::is_code(text.as_bytes());
                    spelled_fractions |= !matches!(reading, Reading::Same(value) if value.fract() == 0.0);
                    &mut numbers
                }
                Meaning::Date(reading) => {
                    date_order.add(reading, index, seen.count);
                    &mut dates
                }
                Meaning::Word => &mut words,
            };
            *amount = Amount { cells: amount.cells + seen.count, spellings: amount.spellings + 1 };
        }
        let has_fractions = || spelled_fractions || column.cells.iter().any(|cell| cell.fract().abs() > 0.0);
        let total = numbers.cells + dates.cells + words.cells;
        let mostly_numbers = 2 * numbers.cells > total;
        // Whole numbers with a fair share of words are categories (2, 3, 4, "5 or more"). Measurements with words
        // among them are not, and must fail rather than turn into labels.
        let few_others = total - numbers.cells <= (total / 10).max(1);
        let measured = || has_fractions() || words.spellings <= 3 && has_many_numbers(column, &meanings);
        let kind = match expected {
            Some(kind) if kind != Kind::Empty => kind,
            _ if has_codes && !has_fractions() => Kind::Text,
            _ if total == 0 || mostly_numbers && (few_others || measured()) => Kind::Number,
            _ if 2 * dates.cells > total => Kind::Date,
            _ => Kind::Text,
        };
        let as_labels = mostly_numbers && kind == Kind::Text && expected.is_none();
        let (mostly_numbers, coded) = (as_labels && words.cells > 0, as_labels && words.cells == 0 && has_codes);
        Self { meanings, kind, decimal, date_order, mostly_numbers, coded }
    }
}

fn has_many_numbers(column: &Gathered, meanings: &[Meaning]) -> bool {
    let spelled = meanings.iter().filter_map(|meaning| match meaning {
        Meaning::Number(reading) => reading.under(None),
        _ => None,
    });
    let (mut numbers, mut distinct) = (spelled.chain(column.cells.iter().copied()), HashSet::new());
    numbers.any(|value| !value.is_nan() && distinct.insert(value.to_bits()) && distinct.len() > 10)
}

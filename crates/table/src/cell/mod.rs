//! What the text of one cell can mean: a gap, a number, a date or a word.

pub(crate) mod date;
pub(crate) mod number;

use unicode_normalization::UnicodeNormalization;

use crate::{Conventions, DateOrder, Decimal, Kind};

/// A convention with two possible values.
pub(crate) trait Convention: Copy + PartialEq {
    const BOTH: [Self; 2];

    fn parse(self, text: &str) -> Option<f64>;
}

impl Convention for Decimal {
    const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    fn parse(self, text: &str) -> Option<f64> {
        number::parse(text, self)
    }
}

impl Convention for DateOrder {
    const BOTH: [Self; 2] = [Self::Dmy, Self::Mdy];

    fn parse(self, text: &str) -> Option<f64> {
        date::parse(text, self)
    }
}

/// A cell's value under each of a convention's two values.
#[derive(Clone, Copy)]
pub(crate) enum Reading<C> {
    Neither,
    Same(f64),
    Only(C, f64),
    Ambiguous([f64; 2]),
}

impl<C: Convention> Reading<C> {
    pub fn of(text: &str) -> Self {
        match C::BOTH.map(|convention| convention.parse(text)) {
            [None, None] => Self::Neither,
            [Some(value), None] => Self::Only(C::BOTH[0], value),
            [None, Some(value)] => Self::Only(C::BOTH[1], value),
            [Some(first), Some(second)] if first == second => Self::Same(first),
            [Some(first), Some(second)] => Self::Ambiguous([first, second]),
        }
    }

    pub fn is_value(self) -> bool {
        !matches!(self, Self::Neither)
    }

    /// The value in a column that follows `convention`.
    pub fn under(self, convention: Option<C>) -> Option<f64> {
        match self {
            Self::Neither => None,
            Self::Same(value) => Some(value),
            Self::Only(needed, value) => convention.is_none_or(|given| given == needed).then_some(value),
            Self::Ambiguous(values) => convention.map(|given| values[usize::from(given == C::BOTH[1])]),
        }
    }

    /// The value of a cell by itself, with `fallback` for an ambiguous one.
    pub fn alone(self, fallback: Option<C>) -> Option<f64> {
        self.under(None).or_else(|| self.under(fallback))
    }
}

/// Reads one date (for [`Kind::Date`], as days since 1970-01-01) or one number. The conventions settle only what the
/// text leaves open; without them `1.234` has a decimal point, and `1,234` and `01/02/2024` give `None`.
pub fn parse_cell(text: &str, kind: Kind, conventions: Conventions) -> Option<f64> {
    let text = trim(text);
    match kind {
        Kind::Date => Reading::of(text).alone(conventions.date_order.or(date::usual_order(text))),
        _ => Reading::of(text).alone(conventions.decimal).or_else(|| number::plain(text)),
    }
}

/// What a cell looks like before its column is known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Blank,
    Gap,
    Number,
    Date,
    Word,
}

impl Shape {
    pub fn of(text: &str) -> Self {
        match trim(text) {
            "" => Self::Blank,
            text if number::plain(text).is_some() => Self::Number,
            text if is_gap_word(text) || is_sheet_error(text) => Self::Gap,
            text if Reading::<Decimal>::of(text).is_value() => Self::Number,
            text if Reading::<DateOrder>::of(text).is_value() => Self::Date,
            _ => Self::Word,
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Number | Self::Date)
    }
}

/// Removes the spaces and invisible padding around a cell.
#[inline]
pub(crate) fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\u{200b}' | '\u{feff}')),
    }
}

/// One spelling for text that looks the same: macOS stores accents apart from their letters.
pub(crate) fn composed(text: &str) -> String {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// A name without its letter case and stray spaces. Going through capitals makes ß equal to SS.
pub(crate) fn fold(name: &str) -> String {
    composed(trim(name)).split_whitespace().collect::<Vec<_>>().join(" ").to_uppercase().to_lowercase()
}

/// Spellings that are gaps among numbers and dates, but may be labels among text.
pub(crate) fn is_gap_word(text: &str) -> bool {
    const WORDS: [&str; 23] = [
        "na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "(null)", "none", "nil", "missing", "\\n", "?", ".",
        "-", "--", "---", "–", "—", "/", "缺失", "缺测",
    ];
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// A spreadsheet's own way of saying "no value", in English, German, French or Spanish.
pub(crate) fn is_sheet_error(text: &str) -> bool {
    const ERRORS: [&str; 19] = [
        "N/A", "DIV/0!", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!", "SPILL!", "CALC!", "NV", "WERT!", "BEZUG!",
        "ZAHL!", "VALEUR!", "NOMBRE!", "NOM?", "N/D", "¡DIV/0!", "¡VALOR!",
    ];
    text.strip_prefix('#').is_some_and(|rest| ERRORS.contains(&rest))
}

//! A named column of numbers, dates or labels.

use std::borrow::Cow;

use foldhash::{HashMap, fast::RandomState};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::{BadCell, Error, cell::number};

/// The code of a missing label.
pub const GAP: u32 = u32::MAX;

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Numbers, perhaps with a few mistyped ones.
    Number,
    /// Dates, perhaps with times.
    Date,
    /// Labels.
    Text,
    /// Only gaps.
    Empty,
}

/// A column as categories.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Labels {
    /// The distinct labels, in order of first appearance.
    pub levels: Vec<String>,
    /// Each row's index into `levels`, or [`GAP`].
    pub codes: Vec<u32>,
}

impl Labels {
    fn collect<S: AsRef<str>>(labels: impl IntoIterator<Item = Option<S>>) -> Self {
        let mut levels = IndexSet::<String, RandomState>::default();
        let mut code = |label: S| {
            levels.get_index_of(label.as_ref()).unwrap_or_else(|| levels.insert_full(label.as_ref().into()).0) as u32
        };
        let codes = labels.into_iter().map(|label| label.map_or(GAP, &mut code)).collect();
        Self { levels: levels.into_iter().collect(), codes }
    }

    /// Each row's label, or `None` for a gap.
    pub fn iter(&self) -> impl Iterator<Item = Option<&str>> {
        (0..self.codes.len()).map(|row| self.get(row))
    }

    pub(crate) fn get(&self, row: usize) -> Option<&str> {
        self.levels.get(*self.codes.get(row)? as usize).map(String::as_str)
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Values {
    /// `spellings` maps a value's bits to how it was first typed. A mistyped cell is a NaN with bits of its own.
    Numbers {
        values: Vec<f64>,
        spellings: HashMap<u64, Box<str>>,
    },
    Labels(Labels),
}

/// One column of a table.
#[derive(Debug, Clone)]
pub struct Column {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) missing: usize,
    pub(crate) values: Values,
    /// The first cell that keeps the column from being numbers.
    pub(crate) fault: Option<Box<BadCell>>,
    /// NaNs that stand for the numbers of a column made from labels that are all missing.
    blanks: Vec<f64>,
}

impl Column {
    pub(crate) fn new(name: &str, kind: Kind, values: Values, fault: Option<BadCell>) -> Self {
        let (rows, missing) = match &values {
            Values::Numbers { values, spellings } => {
                let unread = || values.iter().filter(|value| value.is_nan());
                let is_gap = |value: &&f64| !spellings.contains_key(&value.to_bits());
                let any_mistyped = spellings.keys().any(|&bits| f64::from_bits(bits).is_nan());
                (values.len(), if any_mistyped { unread().filter(is_gap).count() } else { unread().count() })
            }
            Values::Labels(labels) => (labels.codes.len(), labels.codes.iter().filter(|&&code| code == GAP).count()),
        };
        let kind = if missing == rows { Kind::Empty } else { kind };
        let blanks = vec![f64::NAN; if kind == Kind::Empty && matches!(values, Values::Labels(_)) { rows } else { 0 }];
        Self { name: name.into(), kind, missing, values, fault: fault.map(Box::new), blanks }
    }

    /// A numeric column in which NaN is a gap. An infinite value makes [`Column::numbers`] fail.
    pub fn from_numbers(name: &str, values: Vec<f64>) -> Self {
        let infinite =
            number::any_infinite(&values).then(|| values.iter().position(|value| value.is_infinite())).flatten();
        let fault = infinite.map(|row| in_memory(name, row, &values[row].to_string(), "is not a finite number"));
        Self::new(name, Kind::Number, Values::Numbers { values, spellings: HashMap::default() }, fault)
    }

    /// A text column in which `None` is a gap.
    pub fn from_labels<S: AsRef<str>>(name: &str, labels: impl IntoIterator<Item = Option<S>>) -> Self {
        let labels = Labels::collect(labels);
        let first = labels.codes.iter().position(|&code| code != GAP);
        let fault = first.map(|row| in_memory(name, row, &labels.levels[0], "is text, not a number"));
        Self::new(name, Kind::Text, Values::Labels(labels), fault)
    }

    /// The name, without spaces around it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the column holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The number of gaps.
    pub fn missing(&self) -> usize {
        self.missing
    }

    /// The finite values, with NaN for gaps and dates as days since 1970-01-01.
    ///
    /// A mistyped or ambiguous cell fails here and not on reading, so that an unused column stops nothing.
    pub fn numbers(&self) -> Result<&[f64], Error> {
        match (&self.fault, &self.values) {
            (Some(fault), _) => Err(Error::Cell(fault.clone())),
            (None, Values::Numbers { values, .. }) => Ok(values),
            (None, Values::Labels(_)) => Ok(&self.blanks),
        }
    }

    /// Any column as labels. Equal numbers share the spelling that came first.
    pub fn labels(&self) -> Cow<'_, Labels> {
        match &self.values {
            Values::Labels(labels) => Cow::Borrowed(labels),
            Values::Numbers { values, spellings } => Cow::Owned(Labels::collect(values.iter().map(|&value| {
                let typed = spellings.get(&value.to_bits()).map(|text| Cow::Borrowed(&**text));
                typed.or_else(|| {
                    (!value.is_nan()).then(|| number::spell(value, &mut zmij::Buffer::new()).to_owned().into())
                })
            }))),
        }
    }

    pub(crate) fn rows(&self) -> usize {
        match &self.values {
            Values::Numbers { values, .. } => values.len(),
            Values::Labels(labels) => labels.codes.len(),
        }
    }

    /// Numbers lose their spelling, which only some of them have kept, so that all are written alike.
    pub(crate) fn pick(&self, rows: &[usize]) -> Self {
        let values = match &self.values {
            Values::Labels(labels) => Values::Labels(Labels::collect(rows.iter().map(|&row| labels.get(row)))),
            Values::Numbers { values, spellings } => {
                let values: Vec<f64> = rows.iter().map(|&row| values[row]).collect();
                let spelled = values.iter().filter(|value| value.is_nan() || self.kind == Kind::Date);
                let kept = spelled.filter_map(|value| spellings.get_key_value(&value.to_bits()));
                Values::Numbers { spellings: kept.map(|(bits, text)| (*bits, text.clone())).collect(), values }
            }
        };
        let column = Self::new(&self.name, self.kind, values, self.fault.as_deref().cloned());
        Self { fault: column.fault.filter(|_| column.kind != Kind::Empty), ..column }
    }

    pub(crate) fn rename(&mut self, name: String) {
        if let Some(fault) = &mut self.fault {
            fault.column.clone_from(&name);
        }
        self.name = name;
    }
}

fn in_memory(name: &str, row: usize, text: &str, reason: &'static str) -> BadCell {
    BadCell { file: "the table".into(), row: row as u64 + 1, column: name.into(), text: text.into(), reason }
}

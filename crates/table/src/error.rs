//! What can go wrong with a file, worded for the person who made it.

use std::{fmt::Display, io};

/// A failure to read or write a table. Each message names the file and, where there is one, the flag that settles it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field appears in its variant's message")]
pub enum Error {
    /// The operating system refused.
    #[error("cannot read {file}: {cause}")]
    Read { file: String, cause: io::Error },
    /// The operating system or the output format refused.
    #[error("cannot write {file}: {cause}")]
    Write { file: String, cause: io::Error },
    /// The bytes do not follow their format.
    #[error("{file} is damaged or is not a valid {format} file: {reason}")]
    Damaged { file: String, format: &'static str, reason: String },
    /// The file is sound, but cannot be taken as a table, or not with these options.
    #[error("{file}: {reason}")]
    Unusable { file: String, reason: String },
    /// The file is empty or has only a header.
    #[error("{file} has no rows of data")]
    NoRows { file: String },
    /// Columns are matched by name, so names must differ.
    #[error("{file} has more than one column named {}; rename them so that they differ", listed(.names))]
    DuplicateNames { file: String, names: Vec<String> },
    /// A row does not fit the table.
    #[error("{file}, row {row}: {reason}")]
    Row { file: String, row: u64, reason: String },
    /// A cell cannot be taken as a number or a date.
    #[error(transparent)]
    Cell(Box<BadCell>),
    /// A stated limit is exceeded.
    #[error("{file} is too large: the limit is {limit} {unit}")]
    Limit { file: String, limit: usize, unit: &'static str },
}

/// A cell that keeps its column from being used as numbers.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{file}, row {row}, column {}: {} {reason}", quote(.column), quote(.text))]
pub struct BadCell {
    /// The table's source.
    pub file: String,
    /// The row in the file, from 1.
    pub row: u64,
    /// The column's name.
    pub column: String,
    /// The cell as typed.
    pub text: String,
    /// What is wrong and how to settle it.
    pub reason: &'static str,
}

impl Error {
    /// Whether the reader of our output went away, as `head` does.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
    }

    pub(crate) fn unusable(file: &str, reason: impl Display) -> Self {
        Self::Unusable { file: file.into(), reason: reason.to_string() }
    }

    pub(crate) fn damaged(file: &str, format: &'static str, reason: impl Display) -> Self {
        Self::Damaged { file: file.into(), format, reason: reason.to_string() }
    }
}

/// Users' text as it appears in a message: quoted, short and free of control characters.
pub(crate) fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("'{shown}{}'", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// The first few of a list, quoted, such as `'a', 'b' and 7 more`.
pub fn listed<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 12;
    let mut texts = texts.into_iter();
    let shown: Vec<String> = texts.by_ref().take(SHOWN).map(|text| quote(text.as_ref())).collect();
    match texts.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

//! Any supported file as a stream of rows. The format is told from the first bytes.

mod array;
mod decode;
mod guard;
mod mat;
mod matrix;
mod npy;
mod parquet;
mod record;
mod split;
mod text;
mod workbook;

use std::{
    fs::File,
    io::{self, Cursor, Read},
    ops::Range,
    path::Path,
};

pub(crate) use self::{
    array::{ArrayRows, Cells, block_rows},
    record::Record,
    split::WHITESPACE,
    text::{TextRows, usual_width},
};
use crate::{Error, ReadOptions, limits};

pub(crate) trait Rows<'a> {
    /// Reads the next row into `record`; false at the end.
    fn next(&mut self, record: &mut Record) -> Result<bool, Error>;

    /// The text behind the rows, if its lines can be split at a single byte.
    fn as_text(&mut self) -> Option<&mut TextRows<'a>> {
        None
    }

    /// The columns behind the rows, if the format stores them typed.
    fn as_array(&mut self) -> Option<&mut ArrayRows> {
        None
    }

    /// What had to be guessed for the rows so far.
    fn note(&self) -> Option<String> {
        None
    }
}

impl Rows<'_> for std::vec::IntoIter<Record> {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        Ok(Iterator::next(self).map(|next| *record = next).is_some())
    }
}

/// How much of the table's layout the format leaves to be found.
pub(crate) enum Origin {
    Text {
        delimiter: u8,
    },
    Sheet,
    /// Every row is data.
    Array {
        width: usize,
        names: Option<Vec<String>>,
    },
}

pub(crate) struct Source<'a> {
    pub file: String,
    pub origin: Origin,
    pub rows: Box<dyn Rows<'a> + 'a>,
    pub notes: Vec<String>,
    pub last_variable: Option<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Text,
    Workbook,
    Mat,
    Npy,
    Parquet,
}

impl Format {
    fn of(head: &[u8]) -> Self {
        match head {
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Self::Workbook,
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Self::Npy,
            // A column may well be named PAR1, but no control character follows it.
            [b'P', b'A', b'R', b'1', next, ..] if next.is_ascii_control() && !next.is_ascii_whitespace() => {
                Self::Parquet
            }
            _ if mat::is_mat(head) => Self::Mat,
            _ => Self::Text,
        }
    }

    fn check(self, file: &str, options: &ReadOptions) -> Result<(), Error> {
        let flags = [
            (options.sheet.is_some() && self != Self::Workbook, "--sheet applies only to workbooks"),
            (!options.variables.is_empty() && self != Self::Mat, "--variables applies only to MAT files"),
            (options.encoding.is_some() && self != Self::Text, "--encoding applies only to text files"),
            (options.delimiter.is_some() && self != Self::Text, "--delimiter applies only to text files"),
            (options.transpose && self == Self::Parquet, "--transpose does not apply to Parquet files"),
        ];
        flags.iter().find(|(idle, _)| *idle).map_or(Ok(()), |(_, reason)| Err(Error::unusable(file, reason)))
    }
}

impl<'a> Source<'a> {
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, Error> {
        if path == Path::new("-") {
            return Self::new("standard input", Box::new(io::stdin()), options);
        }
        let file = path.display().to_string();
        match File::open(path) {
            Ok(input) => Self::new(&file, Box::new(input), options),
            Err(cause) => Err(Error::Read { file, cause }),
        }
    }

    pub fn new(file: &str, mut input: Box<dyn Read + Send + 'a>, options: &ReadOptions) -> Result<Self, Error> {
        let unreadable = |cause| Error::Read { file: file.into(), cause };
        let mut bytes = Vec::new();
        input.by_ref().take(mat::HEADER as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        let format = Format::of(&bytes);
        format.check(file, options)?;
        if format != Format::Text {
            input.by_ref().take(limits::UNPACKED_BYTES.most as u64).read_to_end(&mut bytes).map_err(unreadable)?;
            limits::UNPACKED_BYTES.check(file, bytes.len())?;
        }
        match format {
            Format::Text => text::open(file, Box::new(Cursor::new(bytes).chain(input)), options)?.turned(options),
            Format::Workbook => workbook::open(file, &bytes, options)?.turned(options),
            Format::Mat => mat::open(file, bytes.into(), options),
            Format::Npy => npy::open(file, bytes.into(), options),
            Format::Parquet => parquet::open(file, bytes.into()),
        }
    }

    fn of(file: &str, origin: Origin, rows: impl Rows<'a> + 'a) -> Self {
        Self { file: file.into(), origin, rows: Box::new(rows), notes: Vec::new(), last_variable: None }
    }

    /// Swaps rows and columns if the options ask for it.
    fn turned(mut self, options: &ReadOptions) -> Result<Self, Error> {
        if !options.transpose {
            return Ok(self);
        }
        let (mut record, mut turned, mut width) = (Record::default(), Vec::<Record>::new(), 0);
        while self.rows.next(&mut record)? {
            if record.is_blank() {
                continue;
            }
            limits::COLUMNS.check(&self.file, width + 1)?;
            limits::HELD_CELLS.check(&self.file, (width + 1).saturating_mul(record.len().max(turned.len())))?;
            while turned.len() < record.len() {
                let mut row = Record::default();
                row.start(turned.len() as u64 + 1);
                (0..width).for_each(|_| row.push(""));
                turned.push(row);
            }
            turned.iter_mut().enumerate().for_each(|(index, row)| row.push_from(&record, index));
            width += 1;
        }
        self.notes.extend(self.rows.note());
        Ok(Self { rows: Box::new(turned.into_iter()), ..self })
    }

    pub fn delimiter(&self) -> Option<u8> {
        if let Origin::Text { delimiter } = self.origin { Some(delimiter) } else { None }
    }
}

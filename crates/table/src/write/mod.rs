//! Writing rows that were read, with new columns beside them, in the format that the file's name asks for.

mod atomic;
mod parquet;
mod text;
mod xlsx;

use std::{io, path::Path};

pub use atomic::AtomicFile;

use self::{parquet::ParquetSink, text::TextSink, xlsx::XlsxSink};
use crate::{Batch, Column, Error, column::Values, names::check_names};

/// One column on its way out.
#[derive(Clone, Copy)]
enum Outgoing<'a> {
    Passed(&'a Batch, usize),
    Added(&'a Column),
}

impl<'a> Outgoing<'a> {
    fn column(self) -> &'a Column {
        match self {
            Self::Passed(batch, index) => &batch.table().columns()[index],
            Self::Added(column) => column,
        }
    }

    /// The cell's finite number, or its date in days.
    fn number(self, row: usize) -> Option<f64> {
        match &self.column().values {
            Values::Numbers { values, .. } => Some(values[row]).filter(|value| value.is_finite()),
            Values::Labels(_) => None,
        }
    }

    fn text<'b>(self, row: usize, buffer: &'b mut zmij::Buffer) -> &'b str
    where
        'a: 'b,
    {
        match (self, &self.column().values) {
            (Self::Passed(batch, index), _) => batch.as_typed(row, index),
            (_, Values::Labels(labels)) => labels.get(row).unwrap_or(""),
            (_, Values::Numbers { values, spellings }) => match spellings.get(&values[row].to_bits()) {
                Some(typed) => typed,
                None if values[row].is_nan() => "",
                None => crate::cell::number::spell(values[row], buffer),
            },
        }
    }
}

trait Sink {
    fn write(&mut self, columns: &[Outgoing], rows: usize) -> io::Result<()>;

    /// Ends the format, and hands back the file to commit.
    fn finish(self: Box<Self>) -> io::Result<Option<AtomicFile>>;
}

/// Writes a table batch by batch. A file appears only on [`Writer::finish`].
pub struct Writer {
    file: String,
    width: usize,
    sink: Box<dyn Sink>,
}

impl Writer {
    /// Starts a `.tsv`, `.xlsx` or `.parquet` file, or CSV under any other name. `None` or `-` is standard output.
    pub fn create(path: Option<&Path>, names: &[String]) -> Result<Self, Error> {
        let path = path.filter(|path| *path != Path::new("-"));
        let file = path.map_or("standard output".into(), |path| path.display().to_string());
        check_names(&file, names.iter().map(String::as_str))?;
        let extension = path.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
        if ["xls", "xlsm", "xlsb", "ods", "mat", "npy"].contains(&extension.as_str()) {
            return Err(Error::unusable(&file, "that format cannot be written; use .csv, .tsv, .xlsx or .parquet"));
        }
        fn boxed(sink: impl Sink + 'static) -> Box<dyn Sink> {
            Box::new(sink)
        }
        let sink = match (path.map(AtomicFile::create).transpose()?, extension.as_str()) {
            (Some(output), "xlsx") => XlsxSink::new(output, names).map(boxed),
            (Some(output), "parquet" | "pq") => Ok(boxed(ParquetSink::new(output, names))),
            (output, "tsv" | "tab") => TextSink::new(output, b'\t', names).map(boxed),
            (output, _) => TextSink::new(output, b',', names).map(boxed),
        };
        match sink {
            Ok(sink) => Ok(Self { file, width: names.len(), sink }),
            Err(cause) => Err(Error::Write { file, cause }),
        }
    }

    /// Writes every cell of `passed` as typed, and then `added`, with floats in their shortest exact form.
    pub fn write(&mut self, passed: Option<&Batch>, added: &[Column]) -> Result<(), Error> {
        let passed =
            passed.into_iter().flat_map(|batch| (0..batch.table().columns().len()).map(|i| Outgoing::Passed(batch, i)));
        let columns: Vec<Outgoing> = passed.chain(added.iter().map(Outgoing::Added)).collect();
        let rows = columns.first().map_or(0, |first| first.column().rows());
        if columns.len() != self.width || columns.iter().any(|outgoing| outgoing.column().rows() != rows) {
            return Err(Error::unusable(
                &self.file,
                "the columns to write do not match the names, or differ in length",
            ));
        }
        self.sink.write(&columns, rows).map_err(|cause| Error::Write { file: self.file.clone(), cause })
    }

    /// Writes a whole table at once.
    pub fn write_columns(path: Option<&Path>, columns: &[Column]) -> Result<(), Error> {
        let mut writer = Self::create(path, &columns.iter().map(|column| column.name().into()).collect::<Vec<_>>())?;
        writer.write(None, columns)?;
        writer.finish()
    }

    /// Completes the file.
    pub fn finish(self) -> Result<(), Error> {
        let output = self.sink.finish().map_err(|cause| Error::Write { file: self.file, cause })?;
        output.map_or(Ok(()), AtomicFile::commit)
    }
}

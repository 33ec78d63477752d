//! Parquet files with flat columns.

use bytes::Bytes;
use jiff::SignedDuration;
use parquet::{
    basic::{LogicalType, TimeUnit},
    file::reader::{FileReader, SerializedFileReader},
    record::{Field, reader::RowIter},
};

use super::{Origin, Record, Rows, Source, guard::guarded};
use crate::{Error, calendar::spell, error::listed, limits};

const FORMAT: &str = "Parquet";

/// How to take one of the file's columns.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Plain,
    /// The record reader hands these over as bare integers.
    Nanoseconds,
    Skip,
}

struct ParquetRows {
    file: String,
    rows: RowIter<'static>,
    uses: Vec<Use>,
    row: u64,
}

pub(super) fn open<'a>(file: &str, bytes: Bytes) -> Result<Source<'a>, Error> {
    let reader = guarded(file, FORMAT, || SerializedFileReader::new(bytes))?;
    let metadata = reader.metadata();
    let fields = metadata.file_metadata().schema().get_fields();
    let total = |size: i64, sum: usize| sum.saturating_add(usize::try_from(size).unwrap_or(usize::MAX));
    let rows = metadata.row_groups().iter().fold(0, |sum, group| total(group.num_rows(), sum));
    limits::COLUMNS.check(file, fields.len())?;
    limits::CELLS.check(file, rows.saturating_mul(fields.len()))?;
    for group in metadata.row_groups() {
        limits::UNPACKED_BYTES
            .check(file, group.columns().iter().fold(0, |sum, chunk| total(chunk.uncompressed_size(), sum)))?;
    }
    let (mut uses, mut names, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    for field in fields {
        // Pandas stores its row labels as a last column, where they would pass for the target.
        let skip = field.is_group() || field.name().starts_with("__index_level_");
        uses.push(match field.get_basic_info().logical_type_ref() {
            _ if skip => Use::Skip,
            Some(LogicalType::Timestamp(stamp)) if stamp.unit == TimeUnit::NANOS => Use::Nanoseconds,
            _ => Use::Plain,
        });
        if skip { &mut skipped } else { &mut names }.push(field.name().to_owned());
    }
    if names.is_empty() {
        return Err(Error::unusable(file, "it has no flat columns"));
    }
    let rows = ParquetRows { file: file.into(), rows: RowIter::from_file_into(Box::new(reader)), uses, row: 0 };
    let mut source = Source::of(file, Origin::Array { width: names.len(), names: Some(names) }, rows);
    if !skipped.is_empty() {
        source.notes.push(format!("left out the nested or index columns {}", listed(&skipped)));
    }
    Ok(source)
}

impl Rows<'_> for ParquetRows {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        self.row += 1;
        record.start(self.row);
        guarded(&self.file, FORMAT, || {
            let Some(row) = self.rows.next().transpose()? else { return Ok(false) };
            for ((_, field), &how) in row.get_column_iter().zip(&self.uses).filter(|(_, how)| **how != Use::Skip) {
                push(field, how, record);
            }
            Ok::<_, parquet::errors::ParquetError>(true)
        })
    }
}

fn push(field: &Field, how: Use, record: &mut Record) {
    match *field {
        Field::Null => record.push(""),
        Field::Long(time) if how == Use::Nanoseconds => record.push(&spell(SignedDuration::from_nanos(time))),
        Field::TimestampMicros(time) => record.push(&spell(SignedDuration::from_micros(time))),
        Field::TimestampMillis(time) => record.push(&spell(SignedDuration::from_millis(time))),
        Field::Date(days) => record.push(&spell(SignedDuration::from_hours(24 * i64::from(days)))),
        Field::Double(value) => record.push_number(value),
        Field::Float(value) => record.push_number(value),
        Field::Float16(value) => record.push_number(value.to_f32()),
        Field::Int(value) => record.push_integer(value.into()),
        Field::Long(value) => record.push_integer(value.into()),
        Field::Decimal(_) => record.push_number(field.to_string().parse().unwrap_or(f64::INFINITY)),
        Field::Str(ref text) => record.push(text),
        Field::Bytes(ref bytes) => record.push(&String::from_utf8_lossy(bytes.data())),
        _ => record.push(&field.to_string()),
    }
}

//! Parquet files with flat columns.

use std::collections::HashSet;

use bytes::Bytes;
use jiff::SignedDuration;
use parquet::{
    basic::{LogicalType, TimeUnit},
    column::reader::{ColumnReader, ColumnReaderImpl},
    data_type::DataType,
    errors::Result as Decoded,
    file::reader::{FileReader, SerializedFileReader},
    record::Field,
    schema::types::ColumnDescPtr,
};

use super::{ArrayRows, Cells, Origin, Record, Source, block_rows, guard::guarded};
use crate::{Error, calendar::spell, error::listed, limits};

const FORMAT: &str = "Parquet";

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
    // Pandas stores its row labels as a last column, where they would pass for the target.
    let is_flat = |leaf: &ColumnDescPtr| {
        leaf.path().parts().len() == 1 && leaf.max_rep_level() == 0 && !leaf.name().starts_with("__index_level_")
    };
    let flat = metadata.file_metadata().schema_descr().columns().iter().enumerate().filter(|(_, leaf)| is_flat(leaf));
    let (leaves, names): (Vec<usize>, Vec<String>) = flat.map(|(at, leaf)| (at, leaf.name().to_owned())).unzip();
    let kept: HashSet<&str> = names.iter().map(String::as_str).collect();
    let skipped = listed(fields.iter().map(|field| field.name()).filter(|name| !kept.contains(name)));
    if names.is_empty() {
        return Err(Error::unusable(file, "it has no flat columns"));
    }
    let groups = (0..metadata.num_row_groups()).map(move |at| {
        let group = reader.get_row_group(at)?;
        let (schema, block) = (group.metadata().schema_descr(), block_rows(leaves.len()));
        let open = |&leaf: &usize| Ok(cells(group.get_column_reader(leaf)?, schema.column(leaf), block));
        Ok((group.metadata().num_rows().try_into()?, leaves.iter().map(open).collect::<Decoded<_>>()?))
    });
    let rows = ArrayRows::new(file, FORMAT, groups);
    let mut source = Source::of(file, Origin::Array { width: names.len(), names: Some(names) }, rows);
    if !skipped.is_empty() {
        source.notes.push(format!("left out the nested or index columns {skipped}"));
    }
    Ok(source)
}

/// The library's reader of rows makes a name and a value on the heap for each cell, and takes several times as long.
fn cells(reader: ColumnReader, leaf: ColumnDescPtr, block: usize) -> Cells {
    // These are converted to bare integers.
    let in_nanoseconds =
        matches!(leaf.logical_type_ref(), Some(LogicalType::Timestamp(stamp)) if stamp.unit == TimeUnit::NANOS);
    macro_rules! fields {
        ($reader:ident, $value:ident => $field:expr) => {
            typed($reader, block, move |values, record| {
                for $value in values.iter_mut().map(std::mem::take) {
                    push(&$field, in_nanoseconds, record);
                }
                Ok(())
            })
        };
    }
    match reader {
        ColumnReader::FloatColumnReader(reader) => typed(reader, block, floats),
        ColumnReader::DoubleColumnReader(reader) => typed(reader, block, floats),
        ColumnReader::BoolColumnReader(reader) => fields!(reader, value => Field::convert_bool(&leaf, value)),
        ColumnReader::Int32ColumnReader(reader) => fields!(reader, value => Field::convert_int32(&leaf, value)),
        ColumnReader::Int64ColumnReader(reader) => fields!(reader, value => Field::convert_int64(&leaf, value)),
        ColumnReader::Int96ColumnReader(reader) => fields!(reader, value => Field::convert_int96(&leaf, value)),
        ColumnReader::ByteArrayColumnReader(reader) => {
            fields!(reader, value => Field::convert_byte_array(&leaf, value)?)
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            fields!(reader, value => Field::convert_byte_array(&leaf, value.into())?)
        }
    }
}

fn floats<F: zmij::Float + Into<f64> + Copy>(values: &mut [F], record: &mut Record) -> Decoded<()> {
    record.push_numbers(values.iter().copied());
    Ok(())
}

/// Decodes a block of rows at a time, and hands `push_values` each run of values between gaps.
fn typed<T: DataType>(
    mut reader: ColumnReaderImpl<T>,
    block: usize,
    push_values: impl Fn(&mut [T::T], &mut Record) -> Decoded<()> + Send + 'static,
) -> Cells {
    const CUT_SHORT: &str = "a column has too few values";
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    let (mut rows, mut next_value) = (0..0, 0);
    Box::new(move |mut count, record| {
        while count > 0 {
            if rows.is_empty() {
                levels.clear();
                values.clear();
                (rows, next_value) = (0..reader.read_records(block, Some(&mut levels), None, &mut values)?.0, 0);
            }
            let wanted = count.min(rows.len());
            // A column that cannot have gaps has no levels.
            let gap = levels.iter().skip(rows.start).take(wanted).position(|&level| level == 0);
            let filled = gap.unwrap_or(wanted);
            let run = values.get_mut(next_value..next_value + filled).filter(|_| wanted > 0);
            push_values(run.ok_or(CUT_SHORT)?, record)?;
            if gap.is_some() {
                record.push("");
            }
            let taken = gap.map_or(wanted, |gap| gap + 1);
            (rows.start, next_value, count) = (rows.start + taken, next_value + filled, count - taken);
        }
        Ok(())
    })
}

#[inline(always)]
fn push(field: &Field, in_nanoseconds: bool, record: &mut Record) {
    match *field {
        Field::Long(time) if in_nanoseconds => record.push(&spell(SignedDuration::from_nanos(time))),
        Field::TimestampMicros(time) => record.push(&spell(SignedDuration::from_micros(time))),
        Field::TimestampMillis(time) => record.push(&spell(SignedDuration::from_millis(time))),
        Field::Date(days) => record.push(&spell(SignedDuration::from_hours(24 * i64::from(days)))),
        Field::Float16(value) => record.push_number(value.to_f32()),
        Field::Int(value) => record.push_integer(value.into()),
        Field::Long(value) => record.push_integer(value.into()),
        Field::Decimal(_) => record.push_number(field.to_string().parse().unwrap_or(f64::INFINITY)),
        Field::Str(ref text) => record.push(text),
        Field::Bytes(ref bytes) => record.push(&String::from_utf8_lossy(bytes.data())),
        _ => record.push(&field.to_string()),
    }
}

//! Parquet files with flat columns.

use std::collections::HashSet;

use bytes::Bytes;
use jiff::SignedDuration;
use parquet::{
    basic::{LogicalType, TimeUnit},
    column::reader::{ColumnReader, ColumnReaderImpl},
    data_type::DataType,
    errors::{ParquetError, Result as Decoded},
    file::reader::{FileReader, SerializedFileReader},
    record::Field,
    schema::types::ColumnDescPtr,
};

use super::{Origin, Record, Rows, Source, guard::guarded};
use crate::{Error, calendar::spell, error::listed, limits};

const FORMAT: &str = "Parquet";

/// The cells of all columns that are decoded at a time.
const BLOCK_CELLS: usize = 1 << 16;

/// Adds a column's next cell to a row.
type Cells = Box<dyn FnMut(&mut Record) -> Decoded<()>>;

struct ParquetRows {
    file: String,
    reader: SerializedFileReader<Bytes>,
    /// The places of the columns that are read, among the file's leaves.
    leaves: Vec<usize>,
    groups: std::ops::Range<usize>,
    /// Those of the row group in hand, and how many of its rows are left.
    columns: Vec<Cells>,
    left: i64,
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
    let groups = 0..metadata.num_row_groups();
    let rows = ParquetRows { file: file.into(), reader, leaves, groups, columns: vec![], left: 0, row: 0 };
    let mut source = Source::of(file, Origin::Array { width: names.len(), names: Some(names) }, rows);
    if !skipped.is_empty() {
        source.notes.push(format!("left out the nested or index columns {skipped}"));
    }
    Ok(source)
}

impl Rows<'_> for ParquetRows {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        self.row += 1;
        record.start(self.row);
        guarded(&self.file, FORMAT, || {
            while self.left <= 0 {
                let Some(group) = self.groups.next().map(|at| self.reader.get_row_group(at)).transpose()? else {
                    return Ok(false);
                };
                let (schema, block) = (group.metadata().schema_descr(), (BLOCK_CELLS / self.leaves.len()).max(16));
                let open = |&leaf: &usize| Ok(cells(group.get_column_reader(leaf)?, schema.column(leaf), block));
                (self.columns, self.left) =
                    (self.leaves.iter().map(open).collect::<Decoded<_>>()?, group.metadata().num_rows());
            }
            self.left -= 1;
            self.columns.iter_mut().try_for_each(|next| next(record)).map(|()| true)
        })
    }
}

/// The library's reader of rows makes a name and a value on the heap for each cell, and takes several times as long.
fn cells(reader: ColumnReader, leaf: ColumnDescPtr, block: usize) -> Cells {
    macro_rules! each {
        ($($variant:ident: $convert:expr),+) => {
            match reader { $(ColumnReader::$variant(reader) => typed(reader, leaf, block, $convert),)+ }
        };
    }
    each!(
        BoolColumnReader: |leaf, value| Ok(Field::convert_bool(leaf, value)),
        Int32ColumnReader: |leaf, value| Ok(Field::convert_int32(leaf, value)),
        Int64ColumnReader: |leaf, value| Ok(Field::convert_int64(leaf, value)),
        Int96ColumnReader: |leaf, value| Ok(Field::convert_int96(leaf, value)),
        FloatColumnReader: |_, value| Ok(Field::Float(value)),
        DoubleColumnReader: |_, value| Ok(Field::Double(value)),
        ByteArrayColumnReader: Field::convert_byte_array,
        FixedLenByteArrayColumnReader: |leaf, value| Field::convert_byte_array(leaf, value.into())
    )
}

fn typed<T: DataType>(
    mut reader: ColumnReaderImpl<T>,
    leaf: ColumnDescPtr,
    block: usize,
    convert: impl Fn(&ColumnDescPtr, T::T) -> Decoded<Field> + 'static,
) -> Cells {
    // These are converted to bare integers.
    let in_nanoseconds =
        matches!(leaf.logical_type_ref(), Some(LogicalType::Timestamp(stamp)) if stamp.unit == TimeUnit::NANOS);
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    let (mut rows, mut next_value) = (0..0, 0);
    Box::new(move |record| {
        if rows.is_empty() {
            levels.clear();
            values.clear();
            (rows, next_value) = (0..reader.read_records(block, Some(&mut levels), None, &mut values)?.0, 0);
        }
        let cut_short = || ParquetError::General("a column has too few values".into());
        // A column that cannot have gaps has no levels.
        if levels.get(rows.next().ok_or_else(cut_short)?) == Some(&0) {
            record.push("");
        } else {
            let value = std::mem::take(values.get_mut(next_value).ok_or_else(cut_short)?);
            push(&convert(&leaf, value)?, in_nanoseconds, record);
            next_value += 1;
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

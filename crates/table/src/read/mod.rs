//! From a source's rows to a typed table, whole or in batches.

mod batches;
mod body;
mod builder;
mod bulk;
mod count;
mod down;
mod gather;
mod header;
mod layout;
mod piece;
mod resolve;
mod settle;
mod short;
mod survey;
mod threads;

pub use batches::{Batch, Batches};

use self::{
    body::Body,
    builder::{Builder, expected_kinds},
    settle::Context,
};
use crate::{
    Error, Expected, Kind, ReadOptions, Table,
    error::listed,
    limits,
    source::{Origin, Record, Source},
};

/// Fewer regular lines in a row than these do not repay taking them in bulk.
const WORTHWHILE_ROWS: usize = 2000;

fn context(body: &Body, options: &ReadOptions, expected: Option<&Expected>) -> Context {
    Context {
        stated: options.conventions,
        fallback: expected.map(|expected| expected.conventions).unwrap_or_default(),
        delimiter: body.source.delimiter(),
        missing: options.missing.clone(),
    }
}

pub(crate) fn whole(source: Source, options: &ReadOptions, expected: Option<&Expected>) -> Result<Table, Error> {
    let mut body = Body::find(source, options, expected)?;
    let (kinds, context) = (expected_kinds(&body, expected), context(&body, options, expected));
    let (mut builder, mut record) = (Builder::new(&body, &kinds, &context), Record::default());
    record.numbers_only = matches!(body.source.origin, Origin::Array { .. });
    // Short rows are padded, so a small file could otherwise claim a great many cells.
    let limit = if matches!(body.source.origin, Origin::Sheet) { limits::HELD_CELLS } else { limits::CELLS };
    let (mut next_try, mut pause) = (builder.opening_rows(), 1);
    while body.next(&mut record)? {
        limit.check(&body.source.file, (builder.rows + 1).saturating_mul(kinds.len()))?;
        builder.push(&record);
        if builder.rows >= next_try {
            // Where irregular lines are common, try less and less often.
            pause = if body.read_regular(&mut builder, options.threads)? < WORTHWHILE_ROWS { 2 * pause } else { 1 };
            next_try = builder.rows + pause;
        }
    }
    let mut table = builder.finish(&body)?;
    table.notes.splice(0..0, body.notes());
    if expected.is_none() && !matches!(body.source.origin, Origin::Array { .. }) {
        drop_unnamed(&mut table, &body.named);
    }
    Ok(table)
}

/// Drops the columns without a name that are empty, or that are remarks in the right margin.
fn drop_unnamed(table: &mut Table, named: &[bool]) {
    let rows = table.rows();
    if !table.has_header {
        // Empty columns between others stay, since positions are all that identifies a column.
        let used = table.columns.iter().rposition(|column| column.kind() != Kind::Empty);
        table.columns.truncate(used.map_or(1, |last| last + 1));
        return;
    }
    let margin = named.iter().rposition(|&named| named).map_or(named.len(), |last| last + 1);
    let (mut index, mut remarks) = (0, Vec::new());
    table.columns.retain(|column| {
        let is_remarks = index >= margin && column.kind() != Kind::Empty && 2 * column.missing() > rows;
        let keep = named[index] || column.kind() != Kind::Empty && !is_remarks;
        if is_remarks {
            remarks.push(column.name().to_owned());
        }
        index += 1;
        keep
    });
    if !remarks.is_empty() {
        table.notes.push(format!("left out {}: beside the table, unnamed and mostly empty", listed(&remarks)));
    }
}

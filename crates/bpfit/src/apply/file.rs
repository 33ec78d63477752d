//! Copies a file's rows with their predictions beside them.

use std::path::Path;
use std::sync::atomic::Ordering;

use bpfit_engine::Precision;
use bpfit_table::{Batches, Column, ReadOptions, Writer};

use super::{OUTSIDE, Predictions, Request};
use crate::error::{Error, Result, listed};
use crate::{Model, Watch};

/// What [`predict_file`] did.
#[derive(Clone, Debug, Default)]
pub struct Applied {
    /// How many rows it wrote.
    pub rows: usize,
    /// Each thing that was skipped, filled or guessed.
    pub notes: Vec<String>,
}

/// Copies a table to `out`, or to standard output, with predictions appended. Text is streamed in constant memory.
pub fn predict_file(
    model: &Model,
    data: &Path,
    reading: &ReadOptions,
    out: Option<&Path>,
    request: Request,
    watch: Watch,
) -> Result<Applied> {
    let mut batches = Batches::open(data, reading, &model.schema()?.expected(false))?;
    let mut predictor = model.predictor(request.precision.unwrap_or(Precision::F64));
    let (mut writer, mut applied) = (None, Applied::default());
    let (mut outside, mut gaps) = (vec![0; model.inputs().len()], vec![0; model.inputs().len()]);
    while let Some(batch) = batches.next_batch()? {
        if watch.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Error::Interrupted);
        }
        let predictions = Predictions::new(model, &mut predictor, batch.table(), request)?;
        let added = predictions.columns(model);
        let writer = match &mut writer {
            Some(writer) => writer,
            None => writer.insert(Writer::create(out, &header(batches.names(), &added, &mut applied.notes))?),
        };
        writer.write(Some(&batch), &added)?;
        applied.rows += batch.table().rows();
        predictions.outside.iter().flatten().for_each(|&input| outside[input] += 1);
        gaps.iter_mut().zip(predictions.gaps).for_each(|(all, more)| *all += more);
    }
    writer.map(Writer::finish).transpose()?;
    applied.notes.extend(batches.notes().iter().cloned());
    let names = |counts: &[usize]| {
        listed(model.inputs().iter().zip(counts).filter(|(_, count)| **count > 0).map(|(input, _)| &input.name))
    };
    if gaps.iter().any(|&count| count > 0) {
        applied.notes.push(format!("filled the gaps in {} as in training", names(&gaps)));
    }
    if let count @ 1.. = outside.iter().sum::<usize>() {
        let (rows, names) = (applied.rows, names(&outside));
        applied
            .notes
            .push(format!("{count} of {rows} rows lie outside the training data in {names}, and have {OUTSIDE} = 1"));
    }
    Ok(applied)
}

/// Earlier predictions in the table keep their cells, and give up their names to the new ones.
fn header(passed: &[String], added: &[Column], notes: &mut Vec<String>) -> Vec<String> {
    let mut names: Vec<String> =
        passed.iter().cloned().chain(added.iter().map(|column| column.name().into())).collect();
    for at in (0..passed.len()).filter(|&at| added.iter().any(|column| column.name() == passed[at])) {
        let mut name = passed[at].clone();
        while names.contains(&name) {
            name.push_str("_old");
        }
        notes.push(format!("the table's own '{}' is now '{name}'", passed[at]));
        names[at] = name;
    }
    names
}

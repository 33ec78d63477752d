//! Copies a file's rows with their predictions beside them.

use std::path::Path;
use std::sync::atomic::Ordering;

use bpfit_table::{Batches, Column, ReadOptions, Writer};
use clap::Args;

use super::{OUTSIDE, Request, predict};
use crate::data::select;
use crate::error::{Error, Result, listed, refuse};
use crate::{Model, Watch};

/// Which of a file's rows and columns [`predict_file`] copies. The default is all of them.
#[derive(Args, Clone, Debug, Default)]
pub struct Selection {
    /// Only the rows whose target is blank
    #[arg(long)]
    pub blank: bool,
    /// Copy only these columns beside the predictions: names, positions from 1, or ranges (default: all)
    #[arg(long, value_name = "COLUMNS")]
    pub keep: Vec<String>,
}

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
    (selection, out): (&Selection, Option<&Path>),
    request: Request,
    watch: Watch,
) -> Result<Applied> {
    let schema = model.schema()?;
    let mut batches = Batches::open(data, reading, &schema.expected(selection.blank))?;
    let (mut writer, mut applied) = (None, Applied::default());
    let (mut outside, mut gaps) = (vec![0; model.inputs().len()], vec![0; model.inputs().len()]);
    while let Some(mut batch) = batches.next_batch()? {
        if watch.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Error::Interrupted);
        }
        if selection.blank {
            let (table, targets) = (batch.table(), schema.bind_fields(batch.table(), &schema.targets)?);
            let is_blank = |row: &usize| targets.iter().any(|target| target.values[*row].is_nan());
            let rows: Vec<usize> = (0..table.rows()).filter(is_blank).collect();
            if rows.is_empty() {
                continue;
            }
            batch = batch.pick(&rows, &Vec::from_iter(0..table.columns().len()));
        }
        let predictions = predict(model, batch.table(), request)?;
        let added = predictions.columns(model);
        if !selection.keep.is_empty() {
            batch =
                batch.pick(&Vec::from_iter(0..batch.table().rows()), &select(batch.table(), "keep", &selection.keep)?);
        }
        let writer = match &mut writer {
            Some(writer) => writer,
            None => writer.insert(Writer::create(out, &header(batch.table().columns(), &added, &mut applied.notes))?),
        };
        writer.write(Some(&batch), &added)?;
        applied.rows += batch.table().rows();
        predictions.outside.iter().flatten().for_each(|&input| outside[input] += 1);
        gaps.iter_mut().zip(predictions.gaps).for_each(|(all, more)| *all += more);
    }
    let Some(writer) = writer else {
        refuse!(Data, "--blank: every row of {} has a value for {}", data.display(), listed(model.outputs().names()))
    };
    writer.finish()?;
    applied.notes.extend(batches.notes().iter().cloned());
    let names = |counts: &[usize]| {
        listed(model.inputs().iter().zip(counts).filter(|(_, count)| **count > 0).map(|(input, _)| &input.name))
    };
    if gaps.iter().any(|&count| count > 0) {
        applied.notes.push(format!("filled the gaps in {} as in training", names(&gaps)));
    }
    if let count @ 1.. = outside.iter().sum::<usize>() {
        let (rows, names) = (applied.rows, names(&outside));
        let doubt = if request.interval.is_some() { "; their bounds may be too narrow" } else { "" };
        applied.notes.push(format!(
            "{count} of {rows} rows lie outside the training data in {names}, and have {OUTSIDE} = 1{doubt}"
        ));
    }
    Ok(applied)
}

/// Earlier predictions in the table keep their cells, and give up their names to the new ones.
fn header(passed: &[Column], added: &[Column], notes: &mut Vec<String>) -> Vec<String> {
    let mut names: Vec<String> = passed.iter().chain(added).map(|column| column.name().into()).collect();
    for at in (0..passed.len()).filter(|&at| added.iter().any(|column| column.name() == passed[at].name())) {
        let mut name = names[at].clone();
        while names.contains(&name) {
            name.push_str("_old");
        }
        notes.push(format!("the table's own '{}' is now '{name}'", names[at]));
        names[at] = name;
    }
    names
}

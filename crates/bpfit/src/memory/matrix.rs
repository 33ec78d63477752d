//! Predicts the rows of a caller's own matrix of numbers, a few at a time, so that it is never copied whole.

use bpfit_table::Table;

use crate::data::NO_GAPS;
use crate::error::{Error, Result, refuse};
use crate::runner::Runner;
use crate::{Model, Precision, Predictor, Watch};

/// Few enough rows to stay in cache.
const CHUNK_ROWS: usize = 256;
/// Multiply-adds in one thread's job: some milliseconds, which pays for laying the model out.
const JOB_WORK: usize = 1 << 26;
/// Reading and encoding a row cost about as much as this many weights.
const ROW_WORK: usize = 500;

/// Rows with one number for each of a model's inputs, as [`Predictor::predict`] takes them.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    /// Fills a slice with whole rows, one after another, from this row on.
    pub read: &'a (dyn Fn(usize, &mut [f64]) + Sync),
}

impl Model {
    /// Up to this many rows are not worth a thread, or a look at whether to stop.
    pub fn rows_in_a_job(&self) -> usize {
        (JOB_WORK / (self.weight_count() + ROW_WORK)).max(4 * CHUNK_ROWS)
    }

    /// Row by row, what [`crate::predict`] gives as values, but on several threads; `None` is all cores.
    pub fn predict_table(&self, table: &Table, threads: Option<usize>, watch: Watch) -> Result<Vec<f64>> {
        let columns = self.schema()?.bind_inputs(table)?;
        let read = |first: usize, raw: &mut [f64]| {
            for (at, column) in columns.iter().enumerate() {
                let cells = raw[at..].iter_mut().step_by(columns.len());
                cells.zip(&column.values[first..]).for_each(|(to, from)| *to = *from);
            }
        };
        let mut out = vec![0.0; table.rows() * self.outputs().count()];
        Matrix { read: &read }.predict_on(threads, self, &mut out, watch)?;
        Ok(out)
    }
}

impl Matrix<'_> {
    /// Predicts as many rows as `out` has room for, with a predictor of this model.
    pub fn predict(self, model: &Model, predictor: &mut Predictor, out: &mut [f64]) -> Result<()> {
        self.predict_from(0, model, predictor, out)
    }

    /// The same on several threads; `None` is all cores.
    pub fn predict_on(self, threads: Option<usize>, model: &Model, out: &mut [f64], watch: Watch) -> Result<()> {
        let rows = model.rows_in_a_job();
        let jobs = out.chunks_mut(rows * model.outputs().count()).enumerate().collect();
        Runner::start(threads, watch, |runner| {
            runner.each(jobs, |(index, out), runner| match runner.interrupted() {
                true => Err(Error::Interrupted),
                false => self.predict_from(index * rows, model, &mut model.predictor(Precision::F64), out),
            })
        })?;
        Ok(())
    }

    fn predict_from(self, first: usize, model: &Model, predictor: &mut Predictor, out: &mut [f64]) -> Result<()> {
        let (inputs, outputs, takes_gaps) = (model.inputs().len(), model.outputs().count(), model.takes_gaps());
        let mut raw = vec![0.0; CHUNK_ROWS.min(out.len() / outputs) * inputs];
        for (first, out) in (first..).step_by(CHUNK_ROWS).zip(out.chunks_mut(CHUNK_ROWS * outputs)) {
            let raw = &mut raw[..out.len() / outputs * inputs];
            (self.read)(first, raw);
            if let Some(at) = first_where(raw, |value| value.is_infinite() | (value.is_nan() & !takes_gaps)) {
                let (row, name) = (first + at / inputs + 1, &model.inputs()[at % inputs].name);
                let why = if raw[at].is_nan() { NO_GAPS.into() } else { format!("{} is not a finite number", raw[at]) };
                refuse!(Data, "row {row}, column '{name}': {why}");
            }
            predictor.predict(raw, out);
            if let Some(at) = first_where(out, |value| !value.is_finite()) {
                refuse!(Data, "row {}: the values are too large to predict from", first + at / outputs + 1);
            }
        }
        Ok(())
    }
}

/// There is hardly ever one, and a search that never stops early runs on vectors.
fn first_where(values: &[f64], is_faulty: impl Fn(f64) -> bool) -> Option<usize> {
    let any = values.iter().fold(false, |any, &value| any | is_faulty(value));
    any.then(|| values.iter().position(|&value| is_faulty(value))).flatten()
}

//! Predicts the rows of a caller's own matrix of numbers, a few at a time, so that it is never copied whole.

use bpfit_table::Table;

use crate::data::{NO_GAPS, gather};
use crate::error::{Error, Result, refuse};
use crate::runner::Runner;
use crate::{Model, Precision, Predictor, Watch};

/// The least and the most rows at a time. Within those, there are few enough values to stay in cache.
const CHUNK_ROWS: (usize, usize) = (32, 256);
const CHUNK_VALUES: usize = 4096;
/// Multiply-adds that pay for starting threads.
const THREADED_WORK: usize = 25_000_000;
/// The multiply-adds and the least rows between two looks at whether to stop. They pay for laying the model out.
const JOB: (usize, usize) = (1 << 26, 1024);
/// Reading and encoding a row cost about as much as this many weights.
const ROW_WORK: usize = 500;

/// Rows with one number for each of a model's inputs, as [`Predictor::predict`] takes them.
#[derive(Clone, Copy)]
pub enum Matrix<'a> {
    /// One row after another.
    InOrder(&'a [f64]),
    /// Fills a slice with whole rows, one after another, from this row on.
    Read(&'a (dyn Fn(usize, &mut [f64]) + Sync)),
}

impl Model {
    /// Up to this many rows are not worth a thread, or a look at whether to stop.
    pub fn rows_for_one_thread(&self) -> usize {
        (THREADED_WORK / (self.weight_count() + ROW_WORK)).max(CHUNK_ROWS.1)
    }

    /// Lends a table's rows as a matrix of this model's inputs.
    pub fn with_matrix<A>(&self, table: &Table, job: impl FnOnce(Matrix) -> A) -> Result<A> {
        let columns = self.schema()?.bind_inputs(table)?;
        let read = |first: usize, raw: &mut [f64]| gather(&columns, first as u32.., raw);
        Ok(job(Matrix::Read(&read)))
    }
}

impl Matrix<'_> {
    /// Predicts as many rows as `out` has room for, with a predictor of this model.
    pub fn predict(self, model: &Model, predictor: &mut Predictor, out: &mut [f64]) -> Result<()> {
        self.predict_from(0, model, predictor, out)
    }

    /// The same on several threads; `None` is all cores.
    pub fn predict_on(self, threads: Option<usize>, model: &Model, out: &mut [f64], watch: Watch) -> Result<()> {
        Runner::start(threads, watch, |runner| {
            let (count, most) = (model.outputs().count(), (JOB.0 / (model.weight_count() + ROW_WORK)).max(JOB.1));
            let jobs = (out.len() / count).div_ceil(most).max(1).next_multiple_of(runner.threads);
            let rows = (out.len() / count).div_ceil(jobs).max(1);
            let jobs = out.chunks_mut(rows * count).enumerate().collect();
            runner.each(jobs, |(index, out), runner| match runner.interrupted() {
                true => Err(Error::Interrupted),
                false => self.predict_from(index * rows, model, &mut model.predictor(Precision::F64), out),
            })
        })?;
        Ok(())
    }

    fn predict_from(self, first: usize, model: &Model, predictor: &mut Predictor, out: &mut [f64]) -> Result<()> {
        let (inputs, outputs, takes_gaps) = (model.inputs().len(), model.outputs().count(), model.takes_gaps());
        let (chunk, mut copy) =
            ((CHUNK_VALUES / inputs).next_power_of_two().clamp(CHUNK_ROWS.0, CHUNK_ROWS.1), Vec::new());
        for (first, out) in (first..).step_by(chunk).zip(out.chunks_mut(chunk * outputs)) {
            let count = out.len() / outputs * inputs;
            let raw = match self {
                Self::InOrder(all) => match all.get(first * inputs..first * inputs + count) {
                    Some(raw) => raw,
                    None => refuse!(Data, "the matrix has fewer rows than there is room for"),
                },
                Self::Read(read) => {
                    copy.resize(count, 0.0);
                    read(first, &mut copy);
                    &copy
                }
            };
            if let Some(at) = first_where(raw, |value| value.is_infinite() || (value.is_nan() && !takes_gaps)) {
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

/// The first value that is faulty, which no finite one is. A sum that never stops early runs on vectors.
fn first_where(values: &[f64], is_faulty: impl Fn(f64) -> bool) -> Option<usize> {
    let (groups, rest) = values.as_chunks::<16>();
    let sums = groups.iter().fold([0.0; 16], |sums, group| std::array::from_fn(|at| sums[at] + group[at]));
    let all_finite = sums.iter().chain(rest).all(|sum| sum.is_finite());
    if all_finite { None } else { values.iter().position(|&value| is_faulty(value)) }
}

//! Predicts the rows of a caller's own matrix of numbers, a few at a time, so that it is never copied whole.

use bpfit_table::Table;

use crate::data::{NO_GAPS, gather};
use crate::error::{Result, refuse};
use crate::{Model, Precision, Predictor, Watch};

/// The least and the most rows at a time. Within those, there are few enough values to stay in cache.
const CHUNK_ROWS: (usize, usize) = (32, 256);
const CHUNK_VALUES: usize = 4096;

/// Rows with one number for each of a model's inputs, as [`Predictor::predict`] takes them.
#[derive(Clone, Copy)]
pub enum Matrix<'a> {
    /// One row after another.
    InOrder(&'a [f64]),
    /// Fills a slice with whole rows, one after another, from this row on.
    Read(&'a (dyn Fn(usize, &mut [f64]) + Sync)),
}

impl Model {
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
        model.in_parts((Precision::F64, threads), watch, out, |first, predictor, out| {
            self.predict_from(first, model, predictor, out)
        })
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

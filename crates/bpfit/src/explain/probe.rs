//! Changes one input at a time in a sample of rows, and watches the answers.

use bpfit_engine::{Metric, Precision, Random};

use crate::data::Dataset;
use crate::error::{Error, Result, refuse};
use crate::runner::Runner;
use crate::statistics::{deviation, mean, root_mean_square, strided};
use crate::{Model, Outcomes};

/// The mean impact value scales an input up and down by this share.
const IMPACT_STEP: f64 = 0.1;

/// Multiply-adds for one shuffle of every input, beyond which f32 is worth having.
const LONG_JOB: f64 = 1e8;
/// Rounding cannot be seen below this share of the model's own error.
const HIDDEN_DRIFT: f64 = 1e-3;

/// A model with rows to try it on, which are in a random order.
pub(super) struct Probe<'a> {
    pub model: &'a Model,
    pub dataset: &'a Dataset<'a>,
    pub truth: Outcomes,
    /// With nothing changed: the error in the explanation's metric, then each target's RMSE if there are several.
    pub errors: Vec<f64>,
    precision: Precision,
    /// The same errors in that precision, so that an unused input gets exactly 0.
    unshuffled: Vec<f64>,
    /// The inputs, row by row.
    raw: Vec<f64>,
}

impl<'a> Probe<'a> {
    pub fn new(model: &'a Model, dataset: &'a Dataset<'a>) -> Result<Self> {
        let truth = Outcomes::of(model, dataset, &dataset.rows);
        let raw: Vec<f64> =
            dataset.rows.iter().flat_map(|&row| dataset.inputs.iter().map(move |input| input.at(row))).collect();
        let errors = errors(&truth);
        if !truth.predicted.iter().chain(&errors).all(|value| value.is_finite()) {
            refuse!(Data, "{}: some values are too large to predict from", dataset.source);
        }
        let single = model.predictor(Precision::F32).predict_rows(&dataset.inputs, &dataset.rows);
        let single = Outcomes { predicted: single, ..truth.clone() };
        let drift =
            root_mean_square(single.predicted.iter().zip(&truth.predicted).map(|(single, exact)| single - exact));
        let is_long = model.weight_count() as f64 * raw.len() as f64 > LONG_JOB;
        let (precision, unshuffled) = match is_long && drift < HIDDEN_DRIFT * truth.errors().measure(Metric::Rmse) {
            true => (Precision::F32, self::errors(&single)),
            false => (Precision::F64, errors.clone()),
        };
        Ok(Self { model, dataset, truth, errors, precision, unshuffled, raw })
    }

    pub fn metric(&self) -> &'static str {
        if self.truth.targets.len() > 1 { "relative_rmse" } else { self.truth.scores().error().0 }
    }

    fn column(&self, input: usize) -> Vec<f64> {
        self.dataset.rows.iter().map(|&row| self.dataset.inputs[input].at(row)).collect()
    }

    /// A function that predicts the first rows, as many as it is given values, with those in place of one input.
    pub fn replacing(&self, input: usize) -> impl FnMut(&[f64]) -> Vec<f64> {
        let (mut predictor, mut raw) = (self.model.predictor(self.precision), self.raw.clone());
        let (width, count) = (self.model.inputs().len(), self.model.outputs().count());
        move |values| {
            raw.chunks_exact_mut(width).zip(values).for_each(|(row, &value)| row[input] = value);
            let mut outputs = vec![0.0; values.len() * count];
            predictor.predict(&raw, &mut outputs);
            outputs
        }
    }

    /// For each of [`Self::errors`], its rise at each shuffle of an input.
    pub fn rises(&self, input: usize, repeats: usize, mut random: Random, runner: Runner) -> Result<Vec<Vec<f64>>> {
        let (mut predict, mut values, mut outcomes) = (self.replacing(input), self.column(input), self.truth.clone());
        let mut rises = vec![vec![]; self.errors.len()];
        for _ in 0..repeats {
            if runner.interrupted() {
                return Err(Error::Interrupted);
            }
            random.shuffle(&mut values);
            outcomes.predicted = predict(&values);
            let changes = errors(&outcomes).into_iter().zip(&self.unshuffled).map(|(shuffled, plain)| shuffled - plain);
            rises.iter_mut().zip(changes).for_each(|(all, rise)| all.push(rise));
        }
        Ok(rises)
    }

    /// Each output's mean impact value, unless a share of the input means nothing.
    pub fn impacts(&self, input: usize) -> Option<Vec<f64>> {
        let variable = &self.model.coding.schema().inputs[input];
        if variable.kind() != bpfit_table::Kind::Number {
            return None;
        }
        let (mut predict, values) = (self.replacing(input), self.column(input));
        let [up, down] = [1.0 + IMPACT_STEP, 1.0 - IMPACT_STEP]
            .map(|factor| predict(&values.iter().map(|value| factor * value).collect::<Vec<_>>()));
        let changes: Vec<f64> = up.iter().zip(down).map(|(up, down)| up - down).collect();
        let count = self.model.outputs().count();
        Some((0..count).map(|output| mean(&strided(&changes, output, count))).collect())
    }

    /// For each input that holds numbers, and each output: the mean slope and the sensitivity. Gaps are left out.
    pub fn slopes(&self) -> Vec<Option<Vec<(f64, f64)>>> {
        let (mut slopes, width) = (self.model.slopes(), self.model.inputs().len());
        let mut sums = vec![vec![(0.0, 0.0); self.model.outputs().count()]; width];
        for row in self.raw.chunks_exact(width) {
            for (output, by_input) in slopes.at(row).1.into_iter().enumerate() {
                for (own, slope) in sums.iter_mut().zip(by_input) {
                    own[output] = (own[output].0 + slope, own[output].1 + slope.abs());
                }
            }
        }
        let averaged = self.dataset.inputs.iter().zip(sums).map(|(variable, sums)| {
            let present = variable.present(&self.dataset.rows);
            let (count, spread) = (present.len() as f64, deviation(&present));
            let means = sums.into_iter().map(|(signed, size)| (signed / count, size / count * spread));
            (variable.levels.is_none() && !present.is_empty()).then(|| means.collect())
        });
        averaged.collect()
    }
}

/// Several targets are pooled relative to their deviations, so that the one in the smallest unit does not decide.
fn errors(outcomes: &Outcomes) -> Vec<f64> {
    let count = outcomes.targets.len();
    if count == 1 {
        return vec![outcomes.scores().error().1];
    }
    let own = |target: usize| {
        let Outcomes { actual, predicted, .. } = outcomes.of_target(target);
        let rmse = root_mean_square(actual.iter().zip(&predicted).map(|(actual, predicted)| predicted - actual));
        let spread = deviation(&actual);
        (rmse, if spread > 0.0 { rmse / spread } else { 0.0 })
    };
    let (own, relative): (Vec<f64>, Vec<f64>) = (0..count).map(own).unzip();
    [vec![mean(&relative)], own].concat()
}

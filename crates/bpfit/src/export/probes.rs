//! Made-up rows within the training ranges, with the model's answers, to check copies of it against.

use bpfit_engine::{Precision, Random};

use super::text::roughly;
use crate::statistics::{deviation, strided};
use crate::{Encoding, Input, Model, Outputs};

/// The fewest and the most. A function always gets the most, since its errors may be confined to a small part of its
/// ranges.
const ROWS: (usize, usize) = (256, 20_000);
/// Multiply-adds to spend on a table's model: a few milliseconds.
const WORK: usize = 2_000_000;

/// The first row is a typical one, the second is all gaps or else all low ends, and the others are random.
pub(super) struct Probes<'a> {
    pub model: &'a Model,
    /// Row by row, as [`crate::Predictor::predict`] takes them.
    pub inputs: Vec<f64>,
    pub outputs: Vec<f64>,
    /// The size that each output's errors are measured against.
    pub spreads: Vec<f64>,
}

/// How far a copy may lie from the model, as a share of the spread.
pub(super) fn tolerance(precision: Precision) -> f64 {
    match precision {
        Precision::F32 => 1e-4,
        Precision::F64 => 1e-9,
    }
}

impl<'a> Probes<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut random = Random::new(0);
        let mut value = |row: usize, input: &Input| match (row, &input.encoding) {
            (0, Encoding::Number { fill, .. }) => *fill,
            (0, Encoding::Category { .. }) => 0.0,
            (1, _) if model.takes_gaps() => f64::NAN,
            (1, Encoding::Number { range: [low, _], .. }) => *low,
            (_, Encoding::Number { range: [low, high], .. }) => random.uniform(*low, *high),
            (_, Encoding::Category { levels }) => random.below(levels.len()) as f64,
        };
        let rows =
            if model.accuracy().is_some() { ROWS.1 } else { (WORK / model.weight_count()).clamp(ROWS.0, ROWS.1) };
        let cells = (0..rows).flat_map(|row| model.inputs().iter().map(move |input| (row, input)));
        let inputs: Vec<f64> = cells.map(|(row, input)| value(row, input)).collect();
        let (outputs, count) = (answers(model, Precision::F64, &inputs), model.outputs().count());
        let spread = |at: usize| match model.outputs() {
            Outputs::Classes { .. } => 1.0,
            // A target that was not scaled has only the answers to go by.
            Outputs::Values { targets } => {
                targets[at].scaling.scale.abs().max(deviation(&strided(&outputs, at, count)))
            }
        };
        Self { model, inputs, spreads: (0..count).map(spread).collect(), outputs }
    }

    /// A drift in words, and in the target's own units if there is only one.
    pub fn describe(&self, drift: f64) -> String {
        match (self.model.outputs().labels(), &self.spreads[..]) {
            (Some(_), _) => format!("the probabilities by up to about {}", roughly(drift)),
            (None, [spread]) => format!("the predictions by up to about {}", roughly(drift * spread)),
            (None, _) => format!("the predictions by up to about {} of their spread", roughly(drift)),
        }
    }

    /// The largest difference of a copy's answers from these, as a share of the spread.
    pub fn drift(&self, copy: &Model, precision: Precision) -> f64 {
        let copied = answers(copy, precision, &self.inputs);
        let differences = copied.iter().zip(&self.outputs).map(|(copied, exact)| (copied - exact).abs());
        differences.zip(self.spreads.iter().cycle()).map(|(difference, spread)| difference / spread).fold(0.0, f64::max)
    }
}

fn answers(model: &Model, precision: Precision, inputs: &[f64]) -> Vec<f64> {
    let mut outputs = vec![0.0; inputs.len() / model.inputs().len() * model.outputs().count()];
    model.predictor(precision).predict(inputs, &mut outputs);
    outputs
}

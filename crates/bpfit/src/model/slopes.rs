//! A model's derivatives with respect to its inputs, in their own units.

use super::encoder::Encoder;
use super::{Encoding, Model, Outputs};

/// Differentiates a model one row at a time.
pub struct Slopes<'a> {
    model: &'a Model,
    encoder: Encoder,
    members: Vec<bpfit_engine::Slopes>,
}

impl Model {
    /// Lays the model out for differentiating.
    pub fn slopes(&self) -> Slopes<'_> {
        let members = self.members.iter().map(|member| bpfit_engine::Slopes::new(&member.network)).collect();
        Slopes { model: self, encoder: Encoder::new(self.inputs()), members }
    }
}

impl Slopes<'_> {
    /// The prediction for a row as [`super::Predictor::predict`] takes it, and for each of its numbers the derivative
    /// by each input. That is 0 for a category or a gap.
    pub fn at(&mut self, row: &[f64]) -> (Vec<f64>, Vec<Vec<f64>>) {
        let (model, count) = (self.model, self.model.outputs().count());
        let mut encoded = vec![0.0; model.coding.width()];
        self.encoder.encode(row, &mut encoded);
        let (mut sums, mut slopes) = (vec![0.0; count], vec![vec![0.0; row.len()]; count]);
        for (member, network) in model.members.iter().zip(&mut self.members) {
            let (outputs, by_encoded) = network.at(&encoded);
            for output in 0..count {
                sums[output] += member.share * outputs[output];
                let mut first = 0;
                for ((input, value), slope) in model.inputs().iter().zip(row).zip(&mut slopes[output]) {
                    if let (Encoding::Number { scaling, .. }, false) = (&input.encoding, value.is_nan()) {
                        *slope += member.share * by_encoded[output][first] * scaling.factor();
                    }
                    first += input.width();
                }
            }
        }
        let mut answers = sums.clone();
        model.outputs().decode(&mut answers);
        for input in 0..row.len() {
            // A probability is a share of a total, so it moves by how much faster than the average its own part grows.
            let growth = |output: usize, slopes: &[Vec<f64>]| match model.outputs() {
                Outputs::Classes { softmax: false, .. } if sums[output] <= 0.0 => 0.0,
                Outputs::Classes { softmax: false, .. } => slopes[output][input] / sums[output],
                _ => slopes[output][input],
            };
            let average: f64 = (0..count).map(|output| answers[output] * growth(output, &slopes)).sum();
            for output in 0..count {
                slopes[output][input] = match model.outputs() {
                    Outputs::Values { targets } => targets[output].scaling.scale * slopes[output][input],
                    Outputs::Classes { .. } => answers[output] * (growth(output, &slopes) - average),
                };
            }
        }
        (answers, slopes)
    }
}

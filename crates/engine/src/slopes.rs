//! A network's derivatives with respect to its inputs, and what they make of rounding errors.

use fearless_simd::dispatch;

use crate::row::{RowInputs, RowLayer, forward};
use crate::simd::math::dot;
use crate::{Embedding, Isa, Network};

/// A maths library's functions are this many times as far off as one rounding is.
const ACTIVATION_NOISE: f64 = 2.0;

/// Differentiates a network one row at a time, in f64.
pub struct Slopes {
    network: Network,
    row: RowInputs<f64>,
    layers: Vec<RowLayer<f64>>,
}

impl Slopes {
    /// Lays the weights out.
    pub fn new(network: &Network) -> Self {
        let (isa, shape) = (Isa::best(), network.shape());
        Self {
            network: network.clone(),
            row: RowInputs::new(isa, shape),
            layers: RowLayer::all(isa, shape, network.weights()),
        }
    }

    /// The outputs at one row, and for each output its derivative by each input.
    pub fn at(&mut self, inputs: &[f64]) -> (Vec<f64>, Vec<Vec<f64>>) {
        let outputs = self.forward(inputs);
        let slopes = (0..outputs.len()).map(|output| self.pass_down(output, |_, _| {})).collect();
        (outputs, slopes)
    }

    /// The standard deviation of the first output at one row, if every weight, product, sum and activation is rounded
    /// with a relative error of deviation 1. Each input has the absolute deviation that `input_noise` gives.
    pub fn rounding_noise(&mut self, inputs: &[f64], input_noise: &[f64]) -> f64 {
        self.forward(inputs);
        let mut variance = 0.0;
        let slopes = self.pass_down(0, |depth, pulls| {
            let RowLayer { span, outputs, slopes, .. } = &self.layers[depth];
            let below = if depth == 0 { &self.row.seen } else { &self.layers[depth - 1].outputs };
            let (biases, weights) = self.network.weights()[span.range()].split_at(span.units);
            for (unit, pull) in pulls.iter().enumerate() {
                let (mut sum, mut squares) = (biases[unit], biases[unit].powi(2));
                for (weight, signal) in weights[unit..].iter().step_by(span.units).zip(below.iter()) {
                    sum += weight * signal;
                    squares += 2.0 * (weight * signal).powi(2) + sum * sum;
                }
                variance += pull * pull * (slopes[unit].powi(2) * squares + (ACTIVATION_NOISE * outputs[unit]).powi(2));
            }
        });
        (variance + slopes.iter().zip(input_noise).map(|(slope, noise)| (slope * noise).powi(2)).sum::<f64>()).sqrt()
    }

    fn forward(&mut self, inputs: &[f64]) -> Vec<f64> {
        self.row.set(inputs.iter().copied());
        dispatch!(Isa::best().0, simd => forward::<_, f64, true>(simd, &mut self.layers, &self.row.seen).to_vec())
    }

    /// `visit` gets each layer's place, and the derivatives by its outputs.
    fn pass_down(&self, output: usize, mut visit: impl FnMut(usize, &[f64])) -> Vec<f64> {
        const { assert!(matches!(Embedding::ACTIVATION, crate::Activation::Tanh)) };
        let shape = self.network.shape();
        let mut pulls: Vec<f64> = (0..shape.outputs()).map(|unit| f64::from(unit == output)).collect();
        for (depth, RowLayer { span, slopes, .. }) in self.layers.iter().enumerate().rev() {
            visit(depth, &pulls);
            pulls.iter_mut().zip(slopes.iter()).for_each(|(pull, slope)| *pull *= slope);
            let lines = self.network.weights()[span.range()].chunks_exact(span.units).skip(1);
            let mut below = vec![0.0; span.inputs];
            dispatch!(Isa::best().0, _ => {
                for (sum, line) in below.iter_mut().zip(lines) {
                    *sum = dot(line, &pulls);
                }
            });
            pulls = below;
        }
        let mut direct = pulls.split_off(shape.embedding().len());
        for ((feature, pull), value) in shape.embedding().0.iter().zip(pulls).zip(self.row.seen.iter()) {
            direct[feature.input] += pull * feature.slope * (1.0 - value * value);
        }
        direct
    }
}

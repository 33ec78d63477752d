//! The kinds of network that the automatic fit tries. Each is strong where the others are weak.

use bpfit_engine::{Activation, Embedding, Feature, Init, Layer, Method, Random, Schedule, Shape, Training};

use super::plan::second_order_work;
use super::{Material, Plan};
use crate::error::Result;
use crate::statistics::{deviation, quantile};

/// The most steps of one input, and of all together. More only cost time.
const MOST_STEPS: (usize, usize) = (40, 280);
/// A sample of this many rows places the steps well enough.
const ROWS_FOR_QUANTILES: usize = 5000;
/// An input has heavy tails if its standard deviation is this many times its interquartile range.
const HEAVY_TAILS: f64 = 2.0;
const EPOCH_RANGE: (usize, usize) = (2, 120);
/// The most that decay alone may shrink a weight over a run, as −2·ln of the factor.
const MOST_SHRINKING: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Recipe {
    /// No hidden layer: hard to beat on few or noisy rows.
    Linear,
    /// A few tanh units under `bayes`, for a gentle curve in noise.
    Small,
    /// Two narrow layers under `bayes`, which fit smooth, exact data far more tightly than Adam can.
    Precise,
    /// Wide SiLU layers under Adam, for smooth functions of many inputs.
    Smooth,
    /// ReLU layers that see each input as a row of steps, and so can turn as sharply as trees do.
    Rough,
    /// One wide layer of Gaussian units, which answer near the training rows as a kernel machine does.
    Local,
}

/// How a kind that has earned a share comes to learn from all the rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Refit {
    /// It has one minimum, so one new network is all that there is to have.
    Once,
    /// The folds' networks already fit most rows, so a few more steps do what new starts would.
    Continued,
    /// As many new networks as the budget allows.
    Several,
}

impl Recipe {
    pub const ALL: [Self; 6] = [Self::Linear, Self::Small, Self::Precise, Self::Smooth, Self::Rough, Self::Local];

    pub fn refit(self) -> Refit {
        match self {
            Self::Linear => Refit::Once,
            Self::Small | Self::Precise => Refit::Continued,
            Self::Smooth | Self::Rough | Self::Local => Refit::Several,
        }
    }

    /// One network for these rows that takes about `work`, or `None` if this kind cannot be had for that.
    pub fn plan(self, material: &Material, rows: &[u32], work: f64, random: &mut Random) -> Result<Option<Plan>> {
        let classes = material.lesson.dataset.classes().is_some();
        let mut plan = match self {
            Self::Linear => Some(super::baseline::linear(material, rows.len())?),
            Self::Small => bayes(material, rows, (&[4], Activation::Tanh), 40, work, random)?,
            Self::Precise if classes => None,
            Self::Precise => bayes(material, rows, (&[10, 10], Activation::Silu), 80, 3.0 * work, random)?,
            Self::Smooth => {
                let units = if rows.len() < 2000 { 64 } else { 128 };
                let shape = shape(material, Embedding::default(), &[units, units], Activation::Silu)?;
                Some(adam(shape, rows, (0.015, 0.1), [1.0, 1.0, 0.0], work, random))
            }
            Self::Rough => {
                let count = (MOST_STEPS.1 / material.coding.inputs.len()).min(rows.len() / 8).clamp(1, MOST_STEPS.0);
                let embedding = steps(material, rows, count, false, random);
                let shape =
                    shape(material, embedding, &if rows.len() < 2000 { [64, 48] } else { [96, 64] }, Activation::Relu)?;
                Some(adam(shape, rows, (0.004, 0.2), [0.2, 1.0, 0.0], work, random))
            }
            Self::Local if !classes => None,
            Self::Local => {
                let units = (rows.len() / 4).clamp(64, 384);
                let shape = shape(material, Embedding::default(), &[units], Activation::Gaussian)?;
                Some(adam(shape, rows, (0.004, 0.1), [1.0, 0.3, 1.0], work, random))
            }
        };
        plan.iter_mut().for_each(|plan| plan.training.precision = material.lesson.options.network.precision);
        Ok(plan)
    }
}

/// About how many f32 multiply-adds a plan takes as long as.
pub(super) fn cost(plan: &Plan, rows: usize) -> f64 {
    let epoch = match plan.training.method {
        Method::Lm | Method::Bayes => second_order_work(&plan.shape, rows),
        _ => (3 * plan.shape.weight_count() * rows) as f64,
    };
    epoch * plan.training.epochs as f64
}

fn shape(material: &Material, embedding: Embedding, hidden: &[usize], activation: Activation) -> Result<Shape> {
    let output = Layer { units: material.samples.output_count(), activation: Activation::Linear };
    let layers: Vec<Layer> = hidden.iter().map(|&units| Layer { units, activation }).chain([output]).collect();
    Ok(Shape::embedded(material.samples.input_count(), embedding, &layers)?)
}

fn bayes(
    material: &Material,
    rows: &[u32],
    (hidden, activation): (&[usize], Activation),
    epochs: usize,
    work: f64,
    random: &mut Random,
) -> Result<Option<Plan>> {
    let shape = shape(material, steps(material, rows, 4, true, random), hidden, activation)?;
    let plan = Plan { init: Init::Glorot, ..Plan::new(shape, Training { epochs, ..Training::new(Method::Bayes) }) };
    Ok((cost(&plan, rows.len()) <= work).then_some(plan))
}

/// `gains` scale the starting weights from the embedding, the other hidden weights, and the output layer's.
fn adam(
    shape: Shape,
    rows: &[u32],
    (rate, decay): (f64, f64),
    gains: [f64; 3],
    work: f64,
    random: &mut Random,
) -> Plan {
    let epochs = ((work / (3 * shape.weight_count() * rows.len()) as f64) as usize).clamp(EPOCH_RANGE.0, EPOCH_RANGE.1);
    let batch_size = (rows.len() / 12).next_power_of_two().clamp(16, if rows.len() < 100_000 { 128 } else { 256 });
    // Equal batches, since a small last one would end each epoch on a noisy step.
    let batches = rows.len().div_ceil(batch_size);
    let training = Training {
        epochs,
        batch_size: rows.len().div_ceil(batches),
        rate,
        decay: decay.min(MOST_SHRINKING / (rate * (epochs * batches) as f64)),
        second_momentum: 0.95,
        schedule: Schedule::Cosine,
        ..Training::new(Method::Adam)
    };
    let (mut start, sizes) = (Init::He.draw(&shape, random), shape.sizes());
    let (embedded, last) =
        ((1 + shape.embedding().len()) * sizes[1], start.len() - (sizes[sizes.len() - 2] + 1) * shape.outputs());
    for (index, weight) in start.iter_mut().enumerate() {
        *weight *= gains[usize::from(index >= embedded) + usize::from(index >= last)];
    }
    Plan { start: Some(start), ..Plan::new(shape, training) }
}

/// Smooth steps between quantiles of each numeric input, or of those with heavy tails only. Each network gets the
/// steps in slightly other places, so that a committee smooths over their edges.
fn steps(material: &Material, rows: &[u32], count: usize, heavy_tails_only: bool, random: &mut Random) -> Embedding {
    let (mut features, mut input) = (Vec::new(), 0);
    for column in &material.coding.inputs {
        let sample = rows.iter().step_by(rows.len().div_ceil(ROWS_FOR_QUANTILES));
        let mut values: Vec<f64> = sample.map(|&row| material.samples.inputs(row)[input]).collect();
        let middle_half = quantile(&mut values, 0.75) - quantile(&mut values, 0.25);
        let heavy_tails = middle_half > 0.0 && deviation(&values) > HEAVY_TAILS * middle_half;
        if column.levels().is_none() && (heavy_tails || !heavy_tails_only) {
            values.sort_unstable_by(f64::total_cmp);
            // A few steps must overlap to make a smooth curve; many can afford to be sharp.
            let (shift, sharpness) = (random.uniform(0.0, 1.0), (count as f64 / 8.0).clamp(0.7, 2.0));
            let edge = |k: usize| {
                values[(((k as f64 - shift) / count as f64).clamp(0.01, 0.99) * values.len() as f64) as usize]
            };
            for (low, high) in (0..=count).map(|k| (edge(k), edge(k + 1))).filter(|(low, high)| high - low > 1e-30) {
                let slope = 2.0 * sharpness / (high - low);
                features.push(Feature { input, slope, offset: -slope * 0.5 * (low + high) });
            }
        }
        input += column.width();
    }
    Embedding(features)
}

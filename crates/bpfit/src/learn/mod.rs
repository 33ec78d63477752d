//! From training rows to a model. Nothing here ever sees a test row.

mod automatic;
mod baseline;
mod blend;
mod fitted;
mod plan;
mod race;
mod recipes;
mod size;
mod stated;

use bpfit_engine::{Activation, Isa, Loss, Network, Precision, Random, Samples};

use crate::data::{Dataset, Splitter};
use crate::error::{Result, refuse};
use crate::model::{Calibration, Coding, Sizing};
use crate::runner::Runner;
use crate::statistics::{deviation, strided};
use crate::{LossKind, Model, Options, Outcomes, Outputs, Scale, Trained};
pub(crate) use baseline::baseline;
pub(crate) use fitted::Fitted;
pub(crate) use plan::Plan;
pub(crate) use stated::{continued, copies, train};

/// Huber's loss bends at this share of the target's standard deviation, unless told otherwise.
const USUAL_HUBER_BEND: f64 = 0.1;

/// A model, and how it was trained.
pub(crate) struct Learned {
    pub model: Model,
    pub trained: Trained,
}

/// What to learn from.
#[derive(Clone, Copy)]
pub(crate) struct Lesson<'a> {
    pub dataset: &'a Dataset<'a>,
    pub rows: &'a [u32],
    pub options: &'a Options,
    pub from: Option<&'a Model>,
}

/// A lesson's rows, encoded. From here on a row is named by its place in the lesson.
pub(crate) struct Material<'a> {
    pub lesson: Lesson<'a>,
    pub coding: Coding,
    pub samples: Samples,
    pub loss: Loss,
}

impl<'a> Lesson<'a> {
    pub fn learn(self, random: Random, runner: Runner) -> Result<Learned> {
        if !self.options.is_automatic() {
            stated::learn(&self.encode(self.coding(Some(Scale::Standard))?)?, random, runner)
        } else if self.options.training.simple {
            size::simple(&self.encode(self.coding(Some(Scale::Standard))?)?, random, runner)
        } else {
            automatic::learn(&self.encode(self.coding(None)?)?, random, runner)
        }
    }

    pub fn output_activation(self) -> Activation {
        let inherited = self.from.and_then(|model| model.members[0].network.shape().layers().pop());
        inherited.map(|layer| layer.activation).or(self.options.network.output_activation).unwrap_or(Activation::Linear)
    }

    fn loss_kind(self) -> Result<LossKind> {
        let (classes, output) = (self.dataset.classes().is_some(), self.output_activation());
        let inherited = self.from.map(|model| matches!(model.outputs(), Outputs::Classes { softmax: true, .. }));
        let softmax = inherited.unwrap_or(classes && output == Activation::Linear);
        match self.options.training.loss {
            Some(LossKind::CrossEntropy) if !softmax => {
                refuse!(Usage, "--loss cross-entropy needs classes to predict, and linear output units")
            }
            Some(kind) if inherited == Some(true) && kind != LossKind::CrossEntropy => {
                refuse!(Usage, "--loss {kind} does not suit the model, which was trained on cross-entropy")
            }
            Some(kind) => Ok(kind),
            None => Ok(if softmax { LossKind::CrossEntropy } else { LossKind::Squared }),
        }
    }

    pub fn coding(self, usual_scale: Option<Scale>) -> Result<Coding> {
        let softmax = self.loss_kind()? == LossKind::CrossEntropy;
        let sizing =
            Sizing { scale: self.options.network.scale.or(usual_scale), output: self.output_activation(), softmax };
        match self.from {
            Some(model) => Ok(model.coding.widened(self.dataset, self.rows)),
            None => Coding::learn(self.dataset, self.rows, sizing),
        }
    }

    pub fn encode(self, coding: Coding) -> Result<Material<'a>> {
        let weights = self.dataset.weights(self.rows, self.options.data.class_weights.as_ref())?;
        let samples = coding.samples(self.dataset, self.rows, weights.as_deref())?;
        let loss = match self.loss_kind()? {
            LossKind::Squared => Loss::Squared,
            LossKind::CrossEntropy => Loss::CrossEntropy,
            LossKind::Huber => {
                // One bend serves all targets, in proportion to their scales; the first target sets it.
                let unit = coding.outputs.first_scaling().factor();
                let first: Vec<f64> = (0..samples.len() as u32).map(|row| samples.target(row, 0)).collect();
                let bend = self
                    .options
                    .training
                    .huber_delta
                    .map_or(USUAL_HUBER_BEND * deviation(&first), |delta| delta * unit);
                Loss::Huber(if bend > 0.0 { bend } else { 1.0 })
            }
        };
        Ok(Material { lesson: self, coding, samples, loss })
    }
}

impl Material<'_> {
    pub fn len(&self) -> usize {
        self.samples.len()
    }

    pub fn all(&self) -> Vec<u32> {
        (0..self.len() as u32).collect()
    }

    pub fn first_target(&self) -> Vec<f64> {
        (0..self.len() as u32).map(|row| self.samples.target(row, 0)).collect()
    }

    pub fn splitter(&self) -> Splitter<'_> {
        Splitter::new(self.lesson.dataset, &self.lesson.options.splits)
    }

    /// A network's outputs for some rows, before decoding.
    pub fn outputs(&self, network: &Network, places: &[u32]) -> Vec<f64> {
        const CHUNK_ROWS: usize = 256;
        let mut predictor = bpfit_engine::Predictor::new(network, Precision::F64, Isa::best());
        let (count, mut inputs) = (network.shape().outputs(), Vec::new());
        let mut outputs = vec![0.0; places.len() * count];
        for (places, outputs) in places.chunks(CHUNK_ROWS).zip(outputs.chunks_mut(CHUNK_ROWS * count)) {
            inputs.clear();
            places.iter().for_each(|&place| inputs.extend(self.samples.inputs(place)));
            predictor.predict(&inputs, outputs);
        }
        outputs
    }

    /// Decodes such outputs, and sets them beside the truth.
    pub fn outcomes(&self, mut outputs: Vec<f64>, places: &[u32]) -> Outcomes {
        self.coding.outputs.decode(&mut outputs);
        Outcomes::new(self.lesson.dataset, &crate::data::pick(self.lesson.rows, places), outputs)
    }
}

/// What intervals need from predictions for rows that were held out.
pub(crate) fn calibrate(held_out: &Outcomes) -> Option<Calibration> {
    let count = held_out.targets.len();
    let misses: Vec<f64> = held_out.predicted.iter().zip(&held_out.actual).map(|(a, b)| a - b).collect();
    let each = (0..count).map(|target| strided(&misses, target, count));
    held_out.labels.is_none().then(|| Calibration::new(each.collect())).flatten()
}

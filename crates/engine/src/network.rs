//! A network's shape, and its weights in one flat vector.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Activation, Embedding, Error, Feature};

/// The most weights that one network may have.
pub(crate) const MAX_WEIGHTS: usize = 10_000_000;

/// Units that each see every output of the layer below.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    /// How many units it has.
    pub units: usize,
    /// What they do with their sums.
    pub activation: Activation,
}

/// Where a layer's weights lie in the flat vector: first each unit's −θ, then its weights input by input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub start: usize,
    pub inputs: usize,
    pub units: usize,
    pub activation: Activation,
}

impl Span {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + (self.inputs + 1) * self.units
    }
}

/// A network without its weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    inputs: usize,
    embedding: Embedding,
    spans: Vec<Span>,
}

impl Shape {
    /// The last layer is the output layer.
    pub fn new(inputs: usize, layers: &[Layer]) -> Result<Self, Error> {
        Self::embedded(inputs, Embedding::default(), layers)
    }

    /// A shape that opens with an embedding.
    pub fn embedded(inputs: usize, embedding: Embedding, layers: &[Layer]) -> Result<Self, Error> {
        let suits = |feature: &Feature| feature.input < inputs && (feature.slope + feature.offset).is_finite();
        if !embedding.0.iter().all(suits) {
            return Err(Error::WrongEmbedding);
        }
        if inputs == 0 || layers.is_empty() || layers.iter().any(|layer| layer.units == 0) {
            return Err(Error::EmptyNetwork);
        }
        let (mut spans, mut start, mut below) = (Vec::new(), 0usize, inputs.saturating_add(embedding.len()));
        for &Layer { units, activation } in layers {
            spans.push(Span { start, inputs: below, units, activation });
            start = start.saturating_add(below.saturating_add(1).saturating_mul(units));
            below = units;
        }
        if start > MAX_WEIGHTS { Err(Error::TooManyWeights) } else { Ok(Self { inputs, embedding, spans }) }
    }

    /// How many inputs it takes.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The features that the first layer sees before the inputs.
    pub fn embedding(&self) -> &Embedding {
        &self.embedding
    }

    /// How many outputs it gives.
    pub fn outputs(&self) -> usize {
        self.last().units
    }

    /// The hidden layers, then the output layer.
    pub fn layers(&self) -> Vec<Layer> {
        self.spans.iter().map(|span| Layer { units: span.units, activation: span.activation }).collect()
    }

    /// The inputs and each layer's units, such as `[1, 4, 6, 4, 1]`.
    pub fn sizes(&self) -> Vec<usize> {
        [self.inputs].into_iter().chain(self.spans.iter().map(|span| span.units)).collect()
    }

    /// Weights and thresholds together.
    pub fn weight_count(&self) -> usize {
        self.last().range().end
    }

    pub(crate) fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub(crate) fn last(&self) -> &Span {
        &self.spans[self.spans.len() - 1]
    }
}

/// A shape with finite weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Network {
    shape: Shape,
    weights: Vec<f64>,
}

impl Network {
    /// Layer by layer, `weights` holds each unit's −θ and then, input by input, each unit's weight.
    pub fn new(shape: Shape, weights: Vec<f64>) -> Result<Self, Error> {
        let (expected, found) = (shape.weight_count(), weights.iter().filter(|weight| weight.is_finite()).count());
        if found != expected || weights.len() != expected {
            return Err(Error::WrongWeights { expected, found });
        }
        Ok(Self { shape, weights })
    }

    /// Its inputs and layers.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The flat vector that [`Network::new`] describes.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Each layer with its units' −θ, and its weights input by input.
    pub fn layers(&self) -> impl Iterator<Item = (Layer, &[f64], &[f64])> {
        self.shape.layers().into_iter().zip(self.shape.spans()).map(|(layer, span)| {
            let (biases, weights) = self.weights[span.range()].split_at(span.units);
            (layer, biases, weights)
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    inputs: usize,
    #[serde(default, skip_serializing_if = "Embedding::is_empty")]
    embedding: Embedding,
    layers: Vec<Layer>,
    weights: Vec<f64>,
}

impl TryFrom<Stored> for Network {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self, Error> {
        Self::new(Shape::embedded(stored.inputs, stored.embedding, &stored.layers)?, stored.weights)
    }
}

impl From<Network> for Stored {
    fn from(Network { shape, weights }: Network) -> Self {
        Self { inputs: shape.inputs, layers: shape.layers(), embedding: shape.embedding, weights }
    }
}

//! What a model computes, from raw inputs to final outputs, in the terms that every format prints.

use bpfit_engine::{Activation, Embedding, Feature, Precision};

use crate::error::{Result, refuse};
use crate::model::{Calibration, LEAST_PROBABILITY};
use crate::{Encoding, Input, Member, Model, Outputs, Scaling};

/// A column further than this many scales from zero loses too many of an f32's seven digits to its offset.
const MOST_F32_OFFSET: f64 = 32.0;

/// Inputs become signals, each network adds its share to the sums, and the ending turns those into outputs.
pub(super) struct Arithmetic<'a> {
    pub inputs: &'a [Input],
    pub outputs: &'a Outputs,
    /// What the networks see: each signal, with the input that it comes from.
    pub signals: Vec<(usize, Signal)>,
    pub networks: Vec<Net<'a>>,
    pub ending: Ending,
    /// The type of the signals, weights and sums.
    pub precision: Precision,
    /// The type of the inputs and outputs.
    pub edge_precision: Precision,
    /// For a model of a function: its formula if it has one, and the largest error of this export.
    pub function: Option<(Option<&'a str>, f64)>,
    /// For each target, the size that the usual share of the held-out errors are within; empty if that is unknown.
    pub half_widths: Vec<f64>,
}

/// A number that is made from one input.
#[derive(Clone, Copy)]
pub(super) enum Signal {
    /// `(value − center) / scale`, where the value of a gap is `fill`. That is NaN if a gap has no answer.
    Scaled { fill: f64, scaling: Scaling },
    /// 1 for a gap, or else 0.
    IsGap,
    /// 1 for the level with this index, or else 0.
    IsLevel(usize),
}

/// A network whose first layer sees its features and then the signals.
pub(super) struct Net<'a> {
    pub share: f64,
    pub features: &'a [Feature],
    pub layers: Vec<Dense<'a>>,
}

/// `activation(biases + below · weights)`.
pub(super) struct Dense<'a> {
    pub activation: Activation,
    pub biases: &'a [f64],
    /// A row for each value below, with a column for each unit.
    pub weights: &'a [f64],
}

/// How sums become outputs.
pub(super) enum Ending {
    /// `center + scale · sum` for each target.
    Rescale { centers: Vec<f64>, scales: Vec<f64> },
    /// Each sum's exponential, over the total of those.
    Softmax,
    /// Each sum, raised to at least this, over the total of those.
    Normalise(f64),
}

impl Dense<'_> {
    pub fn units(&self) -> usize {
        self.biases.len()
    }

    pub fn inputs(&self) -> usize {
        self.weights.len() / self.units()
    }
}

impl<'a> Net<'a> {
    fn new(Member { share, network }: &'a Member) -> Self {
        let layers =
            network.layers().map(|(layer, biases, weights)| Dense { activation: layer.activation, biases, weights });
        Self { share: *share, features: &network.shape().embedding().0, layers: layers.collect() }
    }

    /// The features' signals, slopes and offsets.
    pub fn feature_columns(&self) -> (Vec<usize>, Vec<f64>, Vec<f64>) {
        self.features.iter().map(|feature| (feature.input, feature.slope, feature.offset)).collect()
    }

    fn fits_f32(&self) -> bool {
        let (_, slopes, offsets) = self.feature_columns();
        let weights = self.layers.iter().flat_map(|layer| layer.biases.iter().chain(layer.weights));
        weights.chain(&slopes).chain(&offsets).chain([&self.share]).all(|&number| (number as f32).is_finite())
    }
}

impl<'a> Arithmetic<'a> {
    pub fn new(model: &'a Model, precision: Precision, error: Option<f64>) -> Result<Self> {
        let networks: Vec<Net> = model.members().iter().map(Net::new).collect();
        if precision == Precision::F32 && !networks.iter().all(Net::fits_f32) {
            refuse!(Data, "this model has weights that are too large for f32; leave out --precision");
        }
        let ending = match model.outputs() {
            Outputs::Values { targets } => {
                let (centers, scales) =
                    targets.iter().map(|target| (target.scaling.center, target.scaling.scale)).unzip();
                Ending::Rescale { centers, scales }
            }
            Outputs::Classes { softmax: true, .. } => Ending::Softmax,
            Outputs::Classes { softmax: false, .. } => Ending::Normalise(LEAST_PROBABILITY),
        };
        let of_input = |(at, input)| signals(input, model.takes_gaps()).into_iter().map(move |signal| (at, signal));
        Ok(Self {
            inputs: model.inputs(),
            outputs: model.outputs(),
            signals: model.inputs().iter().enumerate().flat_map(of_input).collect(),
            networks,
            ending,
            function: model.accuracy().map(|accuracy| accuracy.formula.as_deref()).zip(error),
            half_widths: model.half_widths(Calibration::USUAL_LEVEL).unwrap_or_default(),
            precision,
            edge_precision: if too_fine_for_f32(model).is_some() { Precision::F64 } else { precision },
        })
    }

    /// The activations that occur, each once.
    pub fn activations(&self) -> impl Iterator<Item = Activation> {
        let uses = |network: &Net, activation| {
            network.layers.iter().any(|layer| layer.activation == activation)
                || (activation == Embedding::ACTIVATION && !network.features.is_empty())
        };
        Activation::ALL.iter().copied().filter(move |&kind| self.networks.iter().any(|network| uses(network, kind)))
    }
}

fn signals(input: &Input, takes_gaps: bool) -> Vec<Signal> {
    match input.encoding {
        Encoding::Number { fill, scaling, .. } => {
            let fill = if takes_gaps { fill } else { f64::NAN };
            [Signal::Scaled { fill, scaling }, Signal::IsGap][..input.width()].to_vec()
        }
        Encoding::Category { .. } => (0..input.width()).map(Signal::IsLevel).collect(),
    }
}

/// The first column whose values an f32 cannot tell apart well enough, such as a year or a time stamp.
pub(crate) fn too_fine_for_f32(model: &Model) -> Option<&str> {
    let inputs = model.inputs().iter().filter_map(|input| match input.encoding {
        Encoding::Number { scaling, range: [low, high], .. } => Some((&input.name, scaling, low.abs().max(high.abs()))),
        Encoding::Category { .. } => None,
    });
    let targets = if let Outputs::Values { targets } = model.outputs() { &targets[..] } else { &[] };
    let mut columns = inputs.chain(targets.iter().map(|target| (&target.name, target.scaling, 0.0)));
    let fits = |Scaling { center, scale }: Scaling, largest: f64| {
        (1e-30..1e30).contains(&scale.abs()) && center.abs() <= MOST_F32_OFFSET * scale.abs() && largest < 1e30
    };
    columns.find(|&(_, scaling, largest)| !fits(scaling, largest)).map(|(name, ..)| name.as_str())
}

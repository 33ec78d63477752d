//! Everything about training one network, with nothing left open.

use bpfit_engine::{Activation, Goal, Init, Layer, Method, Metric, Mode, Precision, Search, Shape, Training};

use super::Material;
use crate::error::{Result, refuse};
use crate::{Hidden, MethodChoice, Model, Options, Rate, Scale, Start};

/// Multiply-adds in one step of `bayes` up to which it is the better choice: about a tenth of a second.
const AFFORDABLE_STEP: f64 = 5e9;
const USUAL_BLOCK_ROWS: usize = 10;
const USUAL_SEARCH: (usize, usize) = (40, 50);

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub shape: Shape,
    pub training: Training,
    pub init: Init,
    /// Weights to continue from, in place of drawing any.
    pub start: Option<Vec<f64>>,
    pub search: Option<Search>,
    pub finds_rate: bool,
    pub restarts: usize,
}

/// The multiply-adds in one step of `lm` or `bayes`.
pub(super) fn second_order_work(shape: &Shape, rows: usize) -> f64 {
    let (weights, residuals) = (shape.weight_count() as f64, (rows * shape.outputs()) as f64);
    let matrix =
        if residuals < weights { residuals * residuals * weights } else { 0.4 * rows as f64 * weights * weights };
    // The factorisations are in f64 and less regular, so they count several times.
    matrix + 3.0 * weights.min(residuals).powi(3)
}

impl Plan {
    pub fn new(shape: Shape, training: Training) -> Self {
        Self {
            init: Init::suited_to(&shape),
            shape,
            training,
            start: None,
            search: None,
            finds_rate: false,
            restarts: 1,
        }
    }

    /// The stated activations on these hidden layers.
    pub fn shape(material: &Material, hidden: &[usize]) -> Result<Shape> {
        let options = material.lesson.options;
        let usual = [if options.method() == Some(Method::Adam) { Activation::Silu } else { Activation::Tanh }];
        let activations = options.network.activation.as_ref().map_or(&usual[..], |given| &given.0);
        let mut layers: Vec<Layer> = hidden
            .iter()
            .zip(activations.iter().cycle())
            .map(|(&units, &activation)| Layer { units, activation })
            .collect();
        layers.push(Layer { units: material.samples.output_count(), activation: material.lesson.output_activation() });
        let shape = Shape::new(material.samples.input_count(), &layers)?;
        let networks = options.training.members.unwrap_or(1).max(options.training.restarts.unwrap_or(1));
        let candidates = if let Some(Start::Searched(_)) = options.network.init {
            options.network.population.unwrap_or(USUAL_SEARCH.0)
        } else {
            1
        };
        if shape.weight_count() * networks.max(candidates) > Model::MOST_WEIGHTS {
            refuse!(
                Usage,
                "{} networks of {} weights pass the limit of {} weights in all",
                networks.max(candidates),
                shape.weight_count(),
                Model::MOST_WEIGHTS
            );
        }
        Ok(shape)
    }

    /// The hidden layers when the user has not asked for any in particular.
    pub fn hidden(options: &Options) -> Vec<usize> {
        match &options.network.hidden {
            Some(Hidden::Units(units)) => units.clone(),
            _ if options.method() == Some(Method::Adam) => vec![64, 64],
            _ => vec![10],
        }
    }

    /// The trainer for a table, when none is named.
    pub fn method(options: &Options, shape: &Shape, rows: usize) -> Method {
        let penalised = options.training.goal.is_none() && options.training.weight_decay.is_none();
        options.method().unwrap_or(match second_order_work(shape, rows) < AFFORDABLE_STEP {
            true if penalised => Method::Bayes,
            true => Method::Lm,
            false => Method::Adam,
        })
    }

    /// Obeys what is stated, and takes the method's usual constants for the rest.
    pub fn stated(options: &Options, shape: Shape, method: Method, rows: usize) -> Self {
        let (given, network, usual) = (&options.training, &options.network, Training::new(method));
        let (mode, goal) = (options.mode(), options.goal());
        let all_sigmoid = shape.layers().iter().all(|layer| layer.activation == Activation::Sigmoid);
        let usual_rate = match method {
            Method::Bp if all_sigmoid => 0.5,
            Method::Adam => 0.003,
            _ => usual.rate,
        };
        let no_momentum = matches!(given.method, Some(MethodChoice::BatchDescent { momentum: false, .. }));
        let usual_batch =
            if mode == Mode::Block { USUAL_BLOCK_ROWS } else { (rows / 64).next_power_of_two().clamp(32, 256) };
        let brief = matches!(method, Method::Bayes | Method::Adam) && goal.is_none();
        let unscaled = network.scale == Some(Scale::None);
        let training =
            Training {
                mode,
                batch_size: given.block_size.or(given.batch_size).unwrap_or(usual_batch),
                block_goal: Goal {
                    metric: given.goal_metric.unwrap_or(Metric::Max),
                    value: given.block_goal.or(given.goal).unwrap_or(0.0),
                },
                rate: if let Some(Rate::Fixed(rate)) = given.rate { rate } else { usual_rate },
                momentum: given.momentum.unwrap_or(if no_momentum { 0.0 } else { usual.momentum }),
                schedule: given.schedule.unwrap_or(usual.schedule),
                decay: given.weight_decay.unwrap_or(0.0),
                epochs: given.epochs.unwrap_or(if brief { 200 } else { usual.epochs }),
                goal,
                patience: options.splits.patience.unwrap_or(
                    if let Method::Bp | Method::Adam | Method::Lbfgs = method { 30 } else { usual.patience },
                ),
                precision: network.precision.or((goal.is_some() || unscaled).then_some(Precision::F64)),
                ..usual
            };
        let mut plan = Self {
            finds_rate: given.rate == Some(Rate::Auto),
            restarts: given.restarts.unwrap_or(1),
            ..Self::new(shape, training)
        };
        match network.init {
            Some(Start::Drawn(init)) => plan.init = init,
            Some(Start::Searched(method)) => {
                let (population, generations) =
                    (network.population.unwrap_or(USUAL_SEARCH.0), network.generations.unwrap_or(USUAL_SEARCH.1));
                plan.search = Some(Search { method, population, generations });
            }
            None => {}
        }
        plan
    }
}

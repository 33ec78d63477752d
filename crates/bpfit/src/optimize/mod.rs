//! Finds the inputs that maximise, minimise or hit one of a model's outputs.
//!
//! ```
//! use bpfit::optimize::{OptimizeOptions, optimize};
//! use bpfit::{Column, Options, Table, Watch};
//!
//! let heat: Vec<f64> = (0..200).map(|step| f64::from(step) / 50.0).collect();
//! let gain = heat.iter().map(|heat| heat * (3.0 - heat)).collect();
//! let table = Table::new("trial", vec![Column::from_numbers("heat", heat), Column::from_numbers("gain", gain)])?;
//! let model = bpfit::fit(&table, &Options::parse(["--method", "lm", "--hidden", "4"])?, Watch::default())?.model;
//!
//! let optimum = optimize(&model, &OptimizeOptions::parse(["--maximize", "gain"])?, Watch::default())?;
//! assert!((optimum.settings[0].inputs[0] - 1.5).abs() < 0.05);
//! # Ok::<(), bpfit::Error>(())
//! ```

mod descent;
mod options;
mod search;
mod space;
mod wish;

use bpfit_engine::Precision;
use bpfit_table::{Column, format_date};
use serde::Serialize;

use crate::error::{Result, check_counts, refuse};
use crate::model::Calibration;
use crate::runner::Runner;
use crate::{Encoding, Input, Model, Predictions, Watch};
pub use options::OptimizeOptions;
use space::Space;
pub use wish::Goal;
use wish::Wish;

const MOST_STARTS: usize = 10_000;
const PROFILE_POINTS: usize = 61;

/// The best settings that were found. The serialised fields are the keys of `--json`.
#[derive(Clone, Debug, Serialize)]
pub struct Optimum {
    /// What was wanted.
    #[serde(flatten)]
    pub goal: Goal,
    /// Of which target or class.
    pub output: String,
    /// Its prediction at the best setting.
    pub best: f64,
    /// The share of true values that the bounds should hold, if the model has intervals.
    pub interval: Option<f64>,
    /// Best first; at least one.
    #[serde(skip)]
    pub settings: Vec<Setting>,
    /// The settings as a table: the inputs, and then the columns that `predict` appends.
    #[serde(skip)]
    pub columns: Vec<Column>,
    /// For each number that was free, how the output changes with it at the best setting.
    #[serde(skip)]
    pub profiles: Vec<Profile>,
    /// What to keep in mind.
    pub notes: Vec<String>,
}

/// Values for all inputs, and what the model predicts for them.
#[derive(Clone, Debug)]
pub struct Setting {
    /// As [`crate::Predictor::predict`] takes them.
    pub inputs: Vec<f64>,
    /// Each target's value, or each class's probability.
    pub outputs: Vec<f64>,
}

/// The output along one input, with the others at the best setting.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The input's name.
    pub input: String,
    /// Pairs of the input and the output, across the input's bounds.
    pub curve: Vec<[f64; 2]>,
    /// Whether training rows support each of those.
    pub supported: Vec<bool>,
    /// The input at the best setting.
    pub best: f64,
    /// Whether the input is days since 1970-01-01.
    pub is_date: bool,
}

/// Searches by the model's own gradients, from many starts, where its training rows support it.
pub fn optimize(model: &Model, options: &OptimizeOptions, watch: Watch) -> Result<Optimum> {
    if model.series.is_some() {
        refuse!(Data, "this model continues a series, so it has no inputs to choose; use it with forecast --model");
    }
    check_counts(&[("count", options.count, 1, MOST_STARTS), ("starts", options.starts, 1, MOST_STARTS)])?;
    let mut notes = Vec::new();
    let outputs = model.outputs().meanings();
    let (mut wish, space) = (Wish::stated(options, &outputs)?, Space::stated(model, options, &mut notes)?);
    let level = options.interval.unwrap_or(Calibration::USUAL_LEVEL);
    let half_widths = match model.half_widths(level) {
        Err(why) if options.interval.is_none() => {
            notes.extend(model.outputs().labels().is_none().then(|| why.to_string()));
            vec![]
        }
        widths => widths?,
    };
    let points = Runner::start(options.threads, watch, |runner| {
        search::search(model, &space, &mut wish, options, runner, &mut notes)
    })?;
    let settings: Vec<Setting> =
        points.into_iter().map(|point| Setting { inputs: point.inputs, outputs: point.outputs }).collect();

    let trained = Space::of(model);
    let outside: Vec<Option<usize>> =
        settings.iter().map(|setting| (options.extrapolate && !trained.holds(&setting.inputs)).then_some(0)).collect();
    if outside[0].is_some() {
        notes.push(
            "the best setting is far from the training rows, so its prediction and interval may be well off".into(),
        );
    }
    let interval = (!half_widths.is_empty()).then_some(level);
    let values = settings.iter().flat_map(|setting| &setting.outputs).copied().collect();
    let mut columns: Vec<Column> = model
        .inputs()
        .iter()
        .enumerate()
        .map(|(at, input)| column(input, settings.iter().map(|setting| setting.inputs[at])))
        .collect();
    columns.extend(Predictions { values, half_widths, outside, gaps: vec![] }.columns(model));
    let profiles = profiles(model, &space, &settings[0], wish.output);
    Ok(Optimum {
        goal: wish.goal,
        output: outputs[wish.output].clone(),
        best: settings[0].outputs[wish.output],
        interval,
        settings,
        columns,
        profiles,
        notes,
    })
}

impl Optimum {
    /// What was searched for, in words.
    pub fn aim(&self) -> String {
        match self.goal {
            Goal::Maximize => format!("maximise {}", self.output),
            Goal::Minimize => format!("minimise {}", self.output),
            Goal::Hit(value) => format!("bring {} to {value}", self.output),
        }
    }
}

fn profiles(model: &Model, space: &Space, best: &Setting, output: usize) -> Vec<Profile> {
    let (trained, mut predictor) = (Space::of(model), model.predictor(Precision::F64));
    let profile = |at: usize| {
        let ([low, high], mut inputs, mut outputs) = (space.axes[at].bounds, best.inputs.clone(), best.outputs.clone());
        let sample = |index: usize| {
            inputs[at] = low + (high - low) * index as f64 / (PROFILE_POINTS - 1) as f64;
            predictor.predict(&inputs, &mut outputs);
            ([inputs[at], outputs[output]], trained.holds(&inputs))
        };
        let (curve, supported) = (0..PROFILE_POINTS).map(sample).unzip();
        Profile {
            input: model.inputs()[at].name.clone(),
            curve,
            supported,
            best: best.inputs[at],
            is_date: model.inputs()[at].is_date(),
        }
    };
    (0..space.axes.len()).filter(|&at| space.axes[at].slides()).map(profile).collect()
}

fn column(input: &Input, values: impl Iterator<Item = f64>) -> Column {
    match input.encoding {
        Encoding::Number { date: false, .. } => Column::from_numbers(&input.name, values.collect()),
        _ => Column::from_labels(&input.name, values.map(|value| Some(spell(input, value)))),
    }
}

fn spell(input: &Input, value: f64) -> String {
    match &input.encoding {
        Encoding::Category { levels } => levels[value as usize].clone(),
        Encoding::Number { date: true, .. } => format_date(value),
        Encoding::Number { .. } => value.to_string(),
    }
}

//! Which inputs matter to a model, and how. Every result is for a column of the table, however it is encoded.
//!
//! ```
//! use bpfit::explain::{ExplainOptions, explain};
//! # use bpfit::{Column, Options, Table, Watch};
//! # let [a, b]: [Vec<f64>; 2] = [7, 11].map(|cycle| (0..77).map(|row| f64::from(row % cycle)).collect());
//! # let y = a.iter().zip(&b).map(|(a, b)| 5.0 * a - b).collect();
//! # let columns = [("a", a), ("b", b), ("y", y)].map(|(name, values)| Column::from_numbers(name, values));
//! # let table = Table::new("plane", columns.into())?;
//! # let model = bpfit::fit(&table, &Options::parse(["--hidden", "0"])?, Watch::default())?.model;
//!
//! // The model has learned y = 5a − b from the table.
//! let explanation = explain(&model, &table, &ExplainOptions::default(), Watch::default())?;
//! let first = &explanation.inputs[0];
//! assert!(first.name == "a" && first.outputs[0].slope.is_some_and(|slope| (slope - 5.0).abs() < 1e-3));
//! # Ok::<(), bpfit::Error>(())
//! ```

mod classes;
mod options;
mod probe;
mod response;
mod weights;

use bpfit_engine::Random;
use bpfit_table::Table;
use serde::Serialize;

use crate::error::{Error, Result, refuse};
use crate::runner::Runner;
use crate::statistics::{deviation, mean};
use crate::{Model, Watch};
pub use classes::{ClassDetail, by_class};
pub use options::{ExplainOptions, Measure};
use probe::Probe;
pub use response::{Curve, Values};

/// How a model's answers depend on its inputs. These fields are the keys of `--json`.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// The target columns.
    pub target: Vec<String>,
    /// `rmse`, `log_loss`, or for several targets `relative_rmse`: the mean of each one's RMSE over its deviation.
    pub metric: &'static str,
    /// The model's error on these rows, with nothing shuffled.
    pub error: f64,
    /// How many rows were used.
    pub rows: usize,
    /// How often each input was shuffled.
    pub repeats: usize,
    /// The inputs, most important first.
    pub inputs: Vec<InputEffect>,
    /// Each thing that was dropped, filled or guessed.
    pub notes: Vec<String>,
}

/// How much the error rises when an input is shuffled among the rows.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Importance {
    /// The mean over the repeats.
    pub mean: f64,
    /// The sample standard deviation over the repeats.
    pub sd: f64,
}

/// What one input does.
#[derive(Clone, Debug, Serialize)]
pub struct InputEffect {
    /// Its column.
    pub name: String,
    /// In the explanation's metric.
    pub importance: Importance,
    /// Where its response curves were taken.
    pub at: Values,
    /// What it does to each target, or to each class's probability.
    pub outputs: Vec<OutputEffect>,
}

/// What one input does to one output.
#[derive(Clone, Debug, Serialize)]
pub struct OutputEffect {
    /// The target or the class.
    pub name: String,
    /// The rise in this target's own RMSE, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<Importance>,
    /// The mean derivative, in the output's units for each of the input's. A category has none.
    pub slope: Option<f64>,
    /// The mean size of the derivative, times the input's standard deviation. A category has none.
    pub sensitivity: Option<f64>,
    /// Garson's share of the weights, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub garson: Option<f64>,
    /// Olden's sum of products of weights, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub olden: Option<f64>,
    /// The mean impact value, if it was asked for. Categories and dates have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub miv: Option<f64>,
    /// The response curve.
    pub response: Curve,
}

impl Importance {
    fn of(rises: &[f64]) -> Self {
        let count = rises.len() as f64;
        Self { mean: mean(rises), sd: deviation(rises) * (count / (count - 1.0)).sqrt() }
    }
}

/// Explains a model on the rows of a table that has its targets.
pub fn explain(model: &Model, table: &Table, options: &ExplainOptions, watch: Watch) -> Result<Explanation> {
    options.check()?;
    let by_weights = |measure| options.asks_for(measure).then(|| weights::measure(model, measure)).transpose();
    let (garson, olden) = (by_weights(Measure::Garson)?, by_weights(Measure::Olden)?);
    let mut notes = table.notes().to_vec();
    let mut dataset = model.schema()?.bind(table, &mut notes)?;
    let (mut random, all) = (Random::new(options.seed.unwrap_or(0)), dataset.rows.len());
    if all < 2 {
        refuse!(Data, "{} has only one row, and explaining a model needs rows that differ", dataset.source);
    }
    random.shuffle(&mut dataset.rows);
    dataset.rows.truncate(options.most_rows(model));
    let rows = dataset.rows.len();
    if rows < all {
        notes.push(format!("used {rows} of the {all} rows, picked at random; --rows changes that"));
    }
    let probe = Probe::new(model, &dataset)?;
    let names = model.outputs().meanings();
    let (slopes, repeats) = (probe.slopes(), options.shuffles());

    let effect = |(input, random): (usize, Random), runner: Runner| {
        let rises = probe.rises(input, repeats, random, runner)?;
        let impacts = options.asks_for(Measure::Miv).then(|| probe.impacts(input)).flatten();
        let (at, curves) = response::curves(&probe, input);
        let output = |(output, response): (usize, Curve)| OutputEffect {
            name: names[output].clone(),
            importance: rises.get(1 + output).map(|own| Importance::of(own)),
            slope: slopes[input].as_ref().map(|own| own[output].0),
            sensitivity: slopes[input].as_ref().map(|own| own[output].1),
            garson: garson.as_ref().map(|all| all[input][output]),
            olden: olden.as_ref().map(|all| all[input][output]),
            miv: impacts.as_ref().map(|own| own[output]),
            response,
        };
        let (name, outputs) = (model.inputs()[input].name.clone(), (0..).zip(curves).map(output).collect());
        Ok::<_, Error>(InputEffect { name, importance: Importance::of(&rises[0]), at, outputs })
    };
    let jobs = (0..model.inputs().len()).map(|input| (input, random.fork())).collect();

    let mut inputs = Runner::start(options.threads, watch, |runner| runner.each(jobs, effect))?;
    inputs.sort_by(|a, b| b.importance.mean.total_cmp(&a.importance.mean));
    let (target, metric, error) = (probe.truth.targets.clone(), probe.metric(), probe.errors[0]);
    Ok(Explanation { target, metric, error, rows, repeats, inputs, notes })
}

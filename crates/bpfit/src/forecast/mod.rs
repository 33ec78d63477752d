//! Continues a time series, and says how well that worked on its last rows.
//!
//! ```
//! use bpfit::forecast::{ForecastOptions, forecast};
//! use bpfit::{Column, Table, Watch};
//!
//! let level = |day: u32| 10.0 + 0.5 * f64::from(day) + f64::from(day % 7);
//! let table = Table::new("gauge", vec![Column::from_numbers("level", (0..70).map(level).collect())])?;
//! let result = forecast(&table, None, &ForecastOptions::parse(["--horizon", "3"])?, Watch::default())?;
//! assert!((result.future.predicted[2] - level(72)).abs() < 0.01);
//! # Ok::<(), bpfit::Error>(())
//! ```

mod backtest;
mod clock;
mod future;
mod learn;
mod linear;
mod options;
mod recursion;
mod roles;
mod series;
mod structure;

use std::path::Path;

use bpfit_table::{ReadOptions, Table};
use serde::Serialize;

use crate::error::{Error, Result, refuse};
use crate::fit::USUAL_TEST_SHARE;
pub use crate::model::Trend;
use crate::model::{Recurrence, Source};
use crate::runner::Runner;
use crate::{Model, Test, Trained, Watch};
pub use backtest::{Backtest, Score};
pub use future::Future;
use learn::{MOST_ROWS, OneStep};
pub use options::{Ahead, ForecastOptions, Lags, Structure};
use series::Series;

const LEAST_TRAINING_ROWS: usize = 8;
const LEAST_TEST_ROWS: usize = 4;

/// A series' continuation, and how it came about. The serialised fields are the keys of `--json`.
#[derive(Clone, Debug, Serialize)]
pub struct Forecast {
    /// The model, which [`forecast_with`] applies to newer data.
    #[serde(skip)]
    pub model: Model,
    /// The rows ahead.
    #[serde(skip)]
    pub future: Future,
    /// The column that is forecast.
    pub target: String,
    /// The column of times.
    pub time: Option<String>,
    /// The time between rows, in words.
    pub step: Option<String>,
    /// The outside inputs.
    pub inputs: Vec<String>,
    /// How far back the values lie that one step is predicted from.
    pub lags: Vec<usize>,
    /// Numeric outside inputs enter at lags 0 to this.
    pub input_lags: usize,
    /// How the level is handled.
    pub trend: Trend,
    /// Absent if a saved model was applied.
    #[serde(flatten)]
    pub fitting: Option<Fitting>,
    /// Each thing that was left out or guessed.
    pub notes: Vec<String>,
}

/// How a forecaster was fitted and tested.
#[derive(Clone, Debug, Serialize)]
pub struct Fitting {
    /// The steps in a season, if there is one.
    pub season: Option<usize>,
    /// How much of the networks' correction is added to the linear model, from 0 to 1.
    pub network_share: f64,
    /// How the networks were trained, if they have a share.
    pub networks: Option<Trained>,
    /// Whether the model was fitted again, on all rows, after its backtest.
    pub refitted: bool,
    /// The errors on the last rows.
    pub backtest: Backtest,
}

/// Fits a model to a series, backtests it and forecasts.
///
/// The future values of outside inputs are in the table's last rows, where the target is empty, or in `future`.
pub fn forecast(table: &Table, future: Option<&Table>, options: &ForecastOptions, watch: Watch) -> Result<Forecast> {
    options.check()?;
    let (ForecastOptions { ahead, structure, fit }, mut notes) = (options, table.notes().to_vec());
    let series = Series::choose(table, &fit.data, structure.time.as_deref(), future, &mut notes)?;
    series.check_inputs_reach(ahead.horizon)?;
    let (count, refitted) = (series.values.len(), fit.splits.test == Some(Test::Fraction(0.0)));
    let share = match fit.splits.test {
        Some(Test::Fraction(share)) if !refitted => share,
        _ => USUAL_TEST_SHARE,
    };
    let end = count.saturating_sub(((share * count as f64).round() as usize).max(LEAST_TEST_ROWS));
    if end < LEAST_TRAINING_ROWS {
        refuse!(
            Data,
            "{}: '{}' has {count} values, which leaves {end} to learn from before the backtest; at least {LEAST_TRAINING_ROWS} are needed",
            series.source,
            series.target.name
        );
    }
    if end > MOST_ROWS {
        notes.push(format!("learned from the latest {MOST_ROWS} training rows"));
    }
    let (learned, backtest, backtest_errors) = Runner::training(&fit.training, watch, |runner| {
        let tested = OneStep::learn(&series, end, structure, fit, runner)?;
        let (backtest, errors) = Backtest::of(&tested, &series, ahead.horizon)?;
        // The errors are on the tested model's scale, so the trend has to stay.
        let again = Structure { trend: Some(tested.design.trend), ..structure.clone() };
        let learned = if refitted { OneStep::learn(&series, count, &again, fit, runner.afresh())? } else { tested };
        Ok((learned, backtest, errors))
    })?;
    let OneStep { mut model, design, leash, season, share, trained, .. } = learned;
    model.series = Some(Recurrence {
        table: series.layout,
        target: series.target.clone(),
        time: series.time.as_ref().map(|(source, clock)| (source.clone(), clock.step)),
        inputs: series.inputs.iter().map(Source::of).collect(),
        design,
        leash,
        backtest_errors,
    });
    let fitting = Fitting { season, network_share: share, networks: trained, refitted, backtest };
    Ok(Forecast { fitting: Some(fitting), ..Forecast::new(model, &series, *ahead, notes)? })
}

/// Forecasts from the end of a table with a saved model, without any training.
pub fn forecast_with(model: &Model, table: &Table, future: Option<&Table>, ahead: Ahead) -> Result<Forecast> {
    ahead.check()?;
    let series = Series::of_model(table, recurrence(model)?, future)?;
    series.check_inputs_reach(ahead.horizon)?;
    Forecast::new(model.clone(), &series, ahead, table.notes().to_vec())
}

/// Reads a table with what a saved forecaster knows of its columns, decimal mark and date order.
pub fn read_series(model: &Model, path: &Path, options: &ReadOptions) -> Result<Table> {
    Ok(Table::read_expecting(path, options, &recurrence(model)?.schema().expected(true))?)
}

impl Forecast {
    fn new(model: Model, series: &Series, ahead: Ahead, mut notes: Vec<String>) -> Result<Self> {
        let saved = recurrence(&model)?;
        Ok(Self {
            future: Future::of(&model, saved, series, ahead, &mut notes)?,
            target: saved.target.name.clone(),
            time: saved.time.as_ref().map(|(source, _)| source.name.clone()),
            step: saved.time.as_ref().map(|(_, step)| step.describe()),
            inputs: saved.inputs.iter().map(|source| source.name.clone()).collect(),
            lags: saved.design.lags.clone(),
            input_lags: saved.design.input_lags,
            trend: saved.design.trend,
            fitting: None,
            notes,
            model,
        })
    }
}

fn recurrence(model: &Model) -> Result<&Recurrence> {
    model
        .series
        .as_ref()
        .ok_or_else(|| Error::Data("this model was not saved by forecast, so it cannot continue a series".into()))
}

fn runs_away(step: usize) -> String {
    format!(
        "runs away at step {step}, far from anything that the series has done; try a shorter --horizon, other --lags or another --trend"
    )
}

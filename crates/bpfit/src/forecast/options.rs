//! What a user may state about a forecast, beside the options of a fit.

use std::ffi::OsString;
use std::str::FromStr;

use clap::Args;

use crate::error::{Result, check_counts, refuse};
use crate::model::{Calibration, MOST_LAG, Trend};
use crate::options::{Job, parse_flags};
use crate::{Hidden, Options, Test};

const MOST_STEPS: usize = 100_000;
const MOST_LAGS: usize = 1000;

/// How far to forecast.
#[derive(Args, Clone, Copy, Debug, Default)]
#[command(next_help_heading = "Forecast")]
pub struct Ahead {
    /// How many steps to forecast
    #[arg(long, alias = "steps", value_name = "STEPS")]
    pub horizon: usize,
    /// The share of true values that the bounds should hold (default: 0.9)
    #[arg(long, value_name = "SHARE")]
    pub interval: Option<f64>,
}

/// How a series is modelled. Whatever is left out is chosen.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Series")]
pub struct Structure {
    /// The column of times (default: the first with dates, or with evenly spaced numbers)
    #[arg(long, value_name = "COLUMN")]
    pub time: Option<String>,
    /// The earlier values to predict from: 6 for the last six, or a list such as 1-3,12
    #[arg(long, value_name = "LAGS")]
    pub lags: Option<Lags>,
    /// How many earlier values of each outside input to use, beside its present one
    #[arg(long, value_name = "N")]
    pub input_lags: Option<usize>,
    /// The steps in one season, such as 12 for months; 0 for none
    #[arg(long, value_name = "STEPS")]
    pub season: Option<usize>,
    /// none, additive or multiplicative
    #[arg(long, value_name = "KIND")]
    pub trend: Option<Trend>,
}

/// Everything that can be stated about a new forecast.
#[derive(Args, Clone, Debug, Default)]
pub struct ForecastOptions {
    /// How far to forecast.
    #[command(flatten)]
    pub ahead: Ahead,
    /// How the series is modelled.
    #[command(flatten)]
    pub structure: Structure,
    /// The columns, the share of test rows, and the networks.
    #[command(flatten)]
    pub fit: Options,
}

/// How many steps back each input lies.
#[derive(Clone, Debug, PartialEq)]
pub struct Lags(pub(super) Vec<usize>);

impl FromStr for Lags {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let lag = |word: &str| word.trim().parse().ok().filter(|lag| (1..=MOST_LAG).contains(lag));
        let range = |part: &str| {
            let (first, last) =
                part.split_once(['-', ':']).unwrap_or((if text.contains(',') { part } else { "1" }, part));
            Some(lag(first)?..=lag(last)?).filter(|range| !range.is_empty())
        };
        let ranges: Vec<_> = text
            .split(',')
            .map(range)
            .collect::<Option<_>>()
            .ok_or("give a count such as 6, or lags from 1 such as 1-3,12")?;
        let lags: std::collections::BTreeSet<usize> = ranges.into_iter().flatten().collect();
        if lags.len() > MOST_LAGS {
            Err(format!("give at most {MOST_LAGS} lags"))
        } else {
            Ok(Self(lags.into_iter().collect()))
        }
    }
}

impl Ahead {
    pub(super) fn check(self) -> Result<()> {
        check_counts(&[("horizon", Some(self.horizon), 1, MOST_STEPS)])?;
        self.interval.map_or(Ok(()), Calibration::check_level)
    }
}

impl ForecastOptions {
    /// Reads flags as the command does, such as `["--horizon", "12"]`.
    pub fn parse<S: Into<OsString> + Clone>(flags: impl IntoIterator<Item = S>) -> Result<Self> {
        parse_flags(flags)
    }

    /// The flags of a fit that do not apply to a series, each with the reason and whether it is given.
    pub fn idle_flags(&self) -> [(&'static str, &'static str, bool); 14] {
        let Options { data, splits, network, training } = &self.fit;
        let (numbers, order) = ("a series is numbers that all count alike", "a series is split in time order");
        let (corrects, own) = ("the networks only correct a linear model", "a forecast has a plan of its own");
        [
            ("task", numbers, data.task.is_some()),
            ("row-weights", numbers, data.row_weights.is_some()),
            ("class-weights", numbers, data.class_weights.is_some()),
            ("folds", order, splits.folds.is_some()),
            ("split", order, splits.split.is_some()),
            ("group", order, splits.group.is_some()),
            ("ordered", order, splits.ordered),
            ("output-activation", corrects, network.output_activation.is_some()),
            ("scale", corrects, network.scale.is_some()),
            ("goal", corrects, training.goal.is_some()),
            ("goal-metric", corrects, training.goal_metric.is_some()),
            ("effort", own, training.effort.is_some()),
            ("simple", own, training.simple),
            ("from", "a saved forecaster is given with --model", network.from.is_some()),
        ]
    }

    pub(super) fn check(&self) -> Result<()> {
        self.ahead.check()?;
        if let Some((flag, why, _)) = self.idle_flags().into_iter().find(|(.., given)| *given) {
            refuse!(Usage, "--{flag} would do nothing: {why}");
        }
        if matches!(self.fit.splits.test, Some(Test::File(_))) {
            refuse!(Usage, "--test takes a fraction here: a series is tested on its own last rows");
        }
        if self.fit.network.hidden == Some(Hidden::Auto) {
            refuse!(Usage, "--hidden takes sizes here; leave it out to have the networks chosen");
        }
        if self.structure.season.max(self.structure.input_lags).is_some_and(|steps| steps >= MOST_LAG) {
            refuse!(Usage, "--season and --input-lags must be below {MOST_LAG}");
        }
        self.fit.check(Job::Table)
    }
}

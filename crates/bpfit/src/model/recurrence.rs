//! What makes a model a forecaster: how its inputs are made from a series, and how far off its backtest was.

use bpfit_engine::choices;
use serde::{Deserialize, Serialize};

use super::{Calibration, Model, Outputs};
use crate::data::{Field, Schema, TableLayout, Variable};

/// The furthest that a model may look back.
pub(crate) const MOST_LAG: usize = 100_000;

choices! {
    /// How a series' level moves, which a network cannot follow beyond what it has seen.
    Trend {
        /// It stays in its range, and the values are modelled as they are.
        None = "none",
        /// Changes from the latest value are modelled.
        Additive = "additive",
        /// Changes of the logarithm are modelled, so swings grow with the level.
        Multiplicative = "multiplicative",
    }
}

/// The time from one row to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Number(f64),
    Days(f64),
    /// One day, but three from a Friday.
    Weekday,
    Months(u32),
}

/// A column of the series' table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Source {
    pub name: String,
    pub position: usize,
    pub date: bool,
    pub levels: Option<Vec<String>>,
}

impl Source {
    pub fn of(Variable { name, position, is_date, levels, .. }: &Variable) -> Self {
        Self { name: name.clone(), position: *position, date: *is_date, levels: levels.clone() }
    }

    fn field(&self) -> Field<'_> {
        Field { name: &self.name, position: self.position, is_date: self.date, levels: self.levels.as_deref() }
    }
}

/// Which values one step is predicted from, and on what scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Design {
    /// Ascending, from 1.
    pub lags: Vec<usize>,
    /// Numeric outside inputs enter at lags 0 to this; categories at 0.
    pub input_lags: usize,
    pub trend: Trend,
    /// The logarithm is `asinh(value / knee)`, with a knee far below the values, so that a later zero does no harm.
    pub knee: f64,
}

/// The series section of a model file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recurrence {
    pub table: TableLayout,
    pub target: Source,
    pub time: Option<(Source, Step)>,
    pub inputs: Vec<Source>,
    pub design: Design,
    pub leash: Leash,
    /// For each step ahead, on the design's scale.
    pub backtest_errors: Calibration,
}

/// How far a forecast may leave the values before it, on the design's scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Leash {
    /// The width of the training values' range.
    pub span: f64,
    /// What a trend may add in each step.
    pub pace: f64,
}

impl Design {
    /// How many earlier rows one step needs.
    pub fn memory(&self) -> usize {
        self.lags.last().map_or(0, |&lag| lag.max(self.input_lags))
    }

    pub fn lags_of(&self, is_category: bool) -> std::ops::RangeInclusive<usize> {
        0..=if is_category { 0 } else { self.input_lags }
    }
}

impl Recurrence {
    /// Its inputs are the outside inputs and then the time.
    pub fn schema(&self) -> Schema<'_> {
        let inputs = self.inputs.iter().chain(self.time.as_ref().map(|(source, _)| source)).map(Source::field);
        Schema { inputs: inputs.collect(), targets: vec![self.target.field()], layout: self.table, takes_gaps: true }
    }

    pub fn suits(&self, model: &Model) -> bool {
        let Self { design, leash, backtest_errors: errors, .. } = self;
        let schema = self.schema();
        let outside = self
            .inputs
            .iter()
            .flat_map(|source| design.lags_of(source.levels.is_some()).map(|_| source.levels.as_deref()));
        let step_is_sound = match self.time {
            Some((_, Step::Number(size) | Step::Days(size))) => size > 0.0,
            Some((_, Step::Months(count))) => count > 0,
            _ => true,
        };
        design.lags.first().is_some_and(|&first| first > 0)
            && design.lags.is_sorted_by(|a, b| a < b)
            && design.memory() <= MOST_LAG
            && design.lags.iter().map(|_| None).chain(outside).eq(model.inputs().iter().map(|input| input.levels()))
            && matches!(model.outputs(), Outputs::Values { targets } if targets.len() == 1)
            && self.target.levels.is_none()
            && self.table.columns <= super::file::MOST_COLUMNS
            && schema.inputs.iter().chain(&schema.targets).all(|field| field.position < self.table.columns)
            && (design.knee > 0.0 && leash.span > 0.0 && leash.pace >= 0.0 && step_is_sound)
            && (errors.lists() > 0 && errors.suits(errors.lists()))
    }
}

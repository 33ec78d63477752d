//! Fits one step: a linear autoregression, plus networks that learn what it leaves over.

use std::ops::Range;

use bpfit_engine::{Method, Random, Stop};

use super::backtest::Paths;
use super::linear::Linear;
use super::recursion::Recursion;
use super::series::Series;
use super::{Structure, structure};
use crate::error::{Error, Result, refuse};
use crate::learn::{Learned, Lesson, Plan, copies, train};
use crate::model::{Coding, Design, Leash};
use crate::runner::Runner;
use crate::statistics::largest_at;
use crate::{Hidden, Member, Model, Options, Scale, Trained};

/// Only the latest rows of a longer series are learned from.
pub(super) const MOST_ROWS: usize = 10_000;
const USUAL_MEMBERS: usize = 4;
/// The least and the most hidden units. Within those, there are this many rows for each weight.
const USUAL_UNITS: (usize, usize) = (3, 10);
const ROWS_PER_WEIGHT: usize = 4;
const USUAL_EPOCHS: usize = 100;
/// Multiply-adds for one network.
const USUAL_WORK: f64 = 2e10;
/// With fewer rows to judge them on, the networks are left out.
const LEAST_VALIDATION_ROWS: usize = 10;
const VALIDATION_STEPS: usize = 12;
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// A one-step model, and what was chosen for it.
pub(super) struct OneStep {
    pub model: Model,
    pub design: Design,
    pub leash: Leash,
    pub season: Option<usize>,
    /// The rows that it predicts in training.
    pub rows: Range<usize>,
    /// How much of the networks' correction is added.
    pub share: f64,
    pub trained: Option<Trained>,
}

impl OneStep {
    /// Looks at no row from `end` on.
    pub fn learn(series: &Series, end: usize, stated: &Structure, options: &Options, runner: Runner) -> Result<Self> {
        let first = end.saturating_sub(MOST_ROWS);
        let (design, season) = structure::choose(series, first..end, stated)?;
        let (leash, rows) = (Leash::of(&design, &series.values[first..end]), first + design.memory()..end);
        let share = match options.is_automatic() {
            true => choose_share(series, (&design, leash), rows.clone(), options, runner)?,
            false => 1.0,
        };
        let linear = Linear::fit(&design, series, rows.clone())?;
        let networks = (share > 0.0).then(|| correct(&linear, options, runner)).transpose()?;
        let model =
            networks.as_ref().map_or(linear.model.clone(), |networks| sum(&linear.model, &networks.model, share));
        Ok(Self { model, design, leash, season, rows, share, trained: networks.map(|networks| networks.trained) })
    }

    pub fn recursion(&self) -> Recursion<'_> {
        Recursion::new(&self.model, &self.design, self.leash)
    }
}

/// The share that forecasts the last quarter of the rows best, one step and many steps ahead, from those before it.
fn choose_share(
    series: &Series,
    (design, leash): (&Design, Leash),
    rows: Range<usize>,
    options: &Options,
    runner: Runner,
) -> Result<f64> {
    let held = rows.end - rows.len() / 4..rows.end;
    if held.len() < LEAST_VALIDATION_ROWS {
        return Ok(0.0);
    }
    let linear = Linear::fit(design, series, rows.start..held.start)?;
    let networks = correct(&linear, options, runner)?.model;
    let merit = |share: f64| {
        let mut recursion = Recursion::new(&sum(&linear.model, &networks, share), design, leash);
        let paths = Paths::of(series, held.clone(), VALIDATION_STEPS, |past, steps| {
            recursion.follow(past, &series.inputs, steps)
        });
        match paths.ran_away {
            Some(_) => f64::NEG_INFINITY,
            None => -paths.rmse(0..1).ln() - paths.rmse(0..VALIDATION_STEPS).ln(),
        }
    };
    Ok(SHARES[largest_at(&SHARES.map(merit))])
}

/// Trains networks on the linear model's residuals.
fn correct(linear: &Linear, options: &Options, runner: Runner) -> Result<Learned> {
    let (mut dataset, automatic, mut options) = (linear.dataset.clone(), options.is_automatic(), options.clone());
    dataset.targets[0].values = linear.residuals.clone().into();
    options.splits.ordered = true;
    if automatic {
        let units = dataset.rows.len() / (ROWS_PER_WEIGHT * (linear.model.coding.width() + 2));
        options.network.hidden = Some(Hidden::Units(vec![units.clamp(USUAL_UNITS.0, USUAL_UNITS.1)]));
        (options.training.members, options.training.epochs) = (Some(USUAL_MEMBERS), Some(USUAL_EPOCHS));
    }
    let lesson = Lesson { dataset: &dataset, rows: &dataset.rows, options: &options, from: None };
    let coding = Coding { inputs: linear.model.inputs().into(), ..lesson.coding(Some(Scale::Standard))? };
    let material = lesson.encode(coding)?;
    let shape = Plan::shape(&material, &Plan::hidden(&options))?;
    let method = Plan::method(&options, &shape, material.len());
    let mut plan = Plan::stated(&options, shape, method, material.len());
    if automatic && method == Method::Bayes {
        plan.training.work_limit = USUAL_WORK;
    }
    let learned = train(&material, copies(&material, plan), Random::new(options.training.seed.unwrap_or(0)), runner)?;
    match learned.trained.stop {
        _ if runner.interrupted() => Err(Error::Interrupted),
        Stop::Diverged => refuse!(Data, "training diverged; try a smaller --rate, or --rate auto"),
        _ => Ok(learned),
    }
}

/// Both models scale their inputs alike and residuals average 0, so only the unit of the output differs.
fn sum(linear: &Model, networks: &Model, share: f64) -> Model {
    let factor = share * networks.outputs().first_scaling().scale * linear.outputs().first_scaling().factor();
    let scaled = networks.members.iter().map(|member| Member { share: factor * member.share, ..member.clone() });
    Model::new(linear.coding.clone(), linear.members.iter().cloned().chain(scaled).collect(), None)
}

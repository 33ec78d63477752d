//! One run of one setting.

use std::time::Instant;

use bpfit_engine::{Random, Stop};

use super::variants::Variant;
use super::{Example, Subject};
use crate::approx::approx_with;
use crate::data::{Splitter, pick, without};
use crate::error::{Error, Result, refuse};
use crate::fit::Prepared;
use crate::runner::Runner;
use crate::{Fit, Outcomes, Scores};

/// The share of the rows, after the test rows, on which settings are ranked.
const RANKING_SHARE: f64 = 0.2;

pub(super) struct Outcome {
    pub metric: &'static str,
    /// Validation, training and test.
    pub errors: (f64, f64, Option<f64>),
    pub epochs: usize,
    pub work: f64,
    pub seconds: f64,
    pub goal_met: Option<bool>,
    pub diverged: bool,
    /// Only a setting's first run keeps these.
    pub example: Option<Example>,
}

/// The test rows depend on `first_seed` alone, so that no repeat ranks on another's test rows.
pub(super) fn run(
    subject: Subject,
    Variant { options, sampling, .. }: &Variant,
    first_seed: u64,
    runner: Runner,
) -> Result<Outcome> {
    if runner.interrupted() {
        return Err(Error::Interrupted);
    }
    let runner = runner.limited_to(options.training.time_limit);
    let (fit, metric, errors) = match subject {
        Subject::Function(function, _) => {
            let fit = approx_with(function, sampling, options, runner)?;
            let errors =
                (fit.test.as_ref().map_or(f64::NAN, |check| check.errors().largest), fit.train.errors().largest, None);
            (fit, "max_error", errors)
        }
        Subject::Table(table) => {
            let mut prepared = Prepared::new(table, options)?;
            let file = prepared.read_test_file(options)?;
            let file =
                file.as_ref().map(|file| prepared.dataset.schema().bind(file, &mut prepared.notes)).transpose()?;
            let (rows, held) = prepared.split(options, &mut Random::new(first_seed).fork())?;
            let (dataset, mut random) = (&prepared.dataset, Random::new(options.training.seed.unwrap_or(0)));
            let ranking = Splitter::new(dataset, &options.splits).hold_out(&rows, RANKING_SHARE, &mut random)?;
            if ranking.is_empty() {
                refuse!(Data, "{} has too few rows to rank settings on", dataset.source);
            }
            let (train, began) = (pick(&rows, &without(rows.len(), &ranking)), Instant::now());
            let learned = prepared.lesson(&train, options).learn(random, runner)?;
            let outcomes = Outcomes::of(&learned.model, dataset, &train);
            let fit = Fit::new(learned, options, outcomes, began);
            let error = |dataset, rows: &[u32]| Scores::error(&Outcomes::of(&fit.model, dataset, rows).scores()).1;
            let test =
                file.as_ref().map(|file| error(file, &file.rows)).or((!held.is_empty()).then(|| error(dataset, &held)));
            let (metric, train_error) = fit.summary.train.error();
            let errors = (error(dataset, &pick(&rows, &ranking)), train_error, test);
            (fit, metric, errors)
        }
    };
    let crate::Summary { trained, seconds, goal_met, notes, .. } = fit.summary;
    let is_first = options.training.seed == Some(first_seed);
    Ok(Outcome {
        metric,
        errors,
        epochs: trained.epochs,
        work: trained.work,
        seconds,
        goal_met,
        diverged: trained.stop == Stop::Diverged,
        example: is_first.then(|| Example::new(trained, options, notes)),
    })
}

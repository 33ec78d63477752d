//! Fits a table: splits the rows, learns a model from some, and scores it on the others.

mod blank;
mod hints;
mod prepared;
mod trial;

use std::time::Instant;

use bpfit_engine::{Random, Stop};
use bpfit_table::Table;

use crate::data::Splitter;
use crate::error::Result;
use crate::learn::{Learned, baseline};
use crate::model::Region;
use crate::options::Job;
use crate::runner::Runner;
use crate::{Held, Model, Options, Outcomes, Summary, Watch};
pub use blank::Blank;
pub(crate) use prepared::{Prepared, USUAL_TEST_SHARE};
use trial::Trial;

const USUAL_FOLDS: usize = 5;

/// A model, and how it came about.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The model that was scored.
    pub model: Model,
    /// What was done, and the scores.
    pub summary: Summary,
    /// Its predictions for the rows that it learned from.
    pub train: Outcomes,
    /// Those behind the `test` scores or, for a formula, the `check` scores.
    pub test: Option<Outcomes>,
    /// For a formula, each variable's values at the training points and at the check points.
    pub points: Option<[Vec<Vec<f64>>; 2]>,
    /// For a table, its predictions for the rows that have no target.
    pub blank: Option<Blank>,
}

impl Fit {
    pub(crate) fn new(Learned { model, trained }: Learned, options: &Options, train: Outcomes, began: Instant) -> Self {
        let mut summary = Summary {
            task: model.task(),
            target: train.targets.clone(),
            inputs: model.input_names(),
            trained,
            goal_met: options.goal().map(|goal| goal.is_met(&train.errors())),
            seconds: began.elapsed().as_secs_f64(),
            train: train.scores(),
            test: None,
            test_kind: None,
            cross_validation: None,
            check: None,
            baseline: None,
            committee: None,
            notes: vec![],
        };
        summary.notes.extend(hints::about_layers(&summary));
        Self { model, summary, train, test: None, points: None, blank: None }
    }
}

/// Trains a model on a table and scores it honestly. Whatever the options leave out is chosen.
///
/// ```
/// use bpfit::{Column, Hidden, Options, Table, Watch};
///
/// let [a, b]: [Vec<f64>; 2] = [7, 11].map(|cycle| (0..77).map(|row| f64::from(row % cycle)).collect());
/// let y = a.iter().zip(&b).map(|(a, b)| 5.0 * a - b).collect();
/// let columns = [("a", a), ("b", b), ("y", y)].map(|(name, values)| Column::from_numbers(name, values));
/// let table = Table::new("plane", columns.into())?;
///
/// let mut options = Options::default();
/// options.network.hidden = Some(Hidden::Units(vec![4]));
/// let fit = bpfit::fit(&table, &options, Watch::default())?;
/// assert_eq!(fit.summary.trained.layers, [2, 4, 1]);
/// # Ok::<(), bpfit::Error>(())
/// ```
pub fn fit(table: &Table, options: &Options, watch: Watch) -> Result<Fit> {
    options.check(Job::Table)?;
    let mut prepared = Prepared::new(table, options)?;
    let target_is_stated = !options.data.target.is_empty() || prepared.from.is_some();
    prepared.notes.extend(hints::about_blanks(&prepared.dataset, table.rows(), target_is_stated));
    let fit = prepared.fit(options, Scoring::Full, watch)?;
    Ok(Fit { blank: Blank::of(&fit.model, table, &prepared.dataset), ..fit })
}

/// How much is found out about a model once it is trained.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scoring {
    Full,
    TrainingRows,
    /// The rows are only some of many, so they say nothing of where the model can be trusted.
    Instalment,
}

impl Prepared<'_> {
    pub fn fit(&self, options: &Options, scoring: Scoring, watch: Watch) -> Result<Fit> {
        let (began, mut notes) = (Instant::now(), self.notes.clone());
        let test_table = self.read_test_file(options)?;
        let test_file = test_table.as_ref().map(|table| self.dataset.schema().bind(table, &mut notes)).transpose()?;
        let mut random = Random::new(options.training.seed.unwrap_or(0));
        let (rows, held) = self.split(options, &mut random.fork())?;
        let test = match &test_file {
            Some(file) => Some((Held::File, file, &file.rows)),
            None => (!held.is_empty()).then_some((Held::Split, &self.dataset, &held)),
        };
        let splitter = Splitter::new(&self.dataset, &options.splits);
        let usual_folds = (options.splits.test.is_none() && test.is_none()).then_some(USUAL_FOLDS);
        let folds = options
            .splits
            .folds
            .or(usual_folds)
            .map(|count| splitter.folds(&rows, count, &mut random.clone()))
            .transpose()?;
        let trial =
            Trial { prepared: self, rows: &rows, test: test.map(|(_, dataset, rows)| (dataset, &rows[..])), folds };
        random.fork();

        let mut fit = Runner::training(&options.training, watch, |runner| {
            let learn =
                |options, rows: &[u32], runner: Runner| self.lesson(rows, options).learn(random.clone().fork(), runner);
            let mut learned = learn(options, &rows, runner)?;
            learned.model.region =
                (scoring != Scoring::Instalment).then(|| Region::of(learned.model.inputs(), &self.dataset, &rows));
            let train = trial.outcomes(&learned.model, &self.dataset, &rows, runner)?;
            let mut fit = Fit::new(learned, options, train, began);
            if scoring != Scoring::Full || runner.interrupted() || fit.summary.trained.stop == Stop::Diverged {
                return Ok(fit);
            }
            // A time limit is for training this model; the fits behind its scores each get what it got.
            let crossed =
                trial.cross_validate(runner, |rows, runner| Ok(learn(options, rows, runner.afresh())?.model))?;
            if runner.interrupted() {
                return Ok(fit);
            }
            fit.summary.cross_validation = crossed.as_ref().map(Outcomes::scores);
            fit.summary.test_kind = test.map(|(kind, ..)| kind).or(crossed.as_ref().map(|_| Held::CrossValidation));
            fit.test = trial
                .test
                .map(|(dataset, rows)| trial.outcomes(&fit.model, dataset, rows, runner))
                .transpose()?
                .or(crossed);
            fit.summary.test = fit.test.as_ref().map(Outcomes::scores);
            let kind = if self.dataset.classes().is_some() { "majority" } else { "linear" };
            fit.summary.baseline =
                Some(trial.rival(kind, runner, |rows, runner| baseline(&self.dataset, rows, runner))?);
            if options.training.simple {
                let mut full = options.clone();
                full.training.simple = false;
                let learn = |rows: &[u32], runner: Runner| {
                    self.lesson(rows, &full).learn(random.clone().fork(), runner.afresh())
                };
                let committee = trial.rival("committee", runner, |rows, runner| Ok(learn(rows, runner)?.model))?;
                fit.summary.committee = Some(committee);
            }
            if runner.interrupted() {
                (fit.summary.baseline, fit.summary.committee) = (None, None);
            }
            Ok(fit)
        })?;
        notes.extend(trial.test.and_then(|test| hints::about_copies((&self.dataset, &rows), test)));
        fit.summary.notes.splice(..0, notes);
        fit.summary.seconds = began.elapsed().as_secs_f64();
        Ok(fit)
    }
}

//! How the settings did, summed up over their runs.

use bpfit_engine::Goal;
use bpfit_table::Column;
use serde::Serialize;

use super::run::Outcome;
use crate::statistics::quantile;
use crate::{Options, Trained};

/// Runs that stop at the same goal have the same error, but for this factor of chance.
const SAME_ERROR: f64 = 1.1;

/// How a number varies over the repeats.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    /// The least.
    pub min: f64,
    /// The lower quartile.
    pub q1: f64,
    /// The median.
    pub median: f64,
    /// The upper quartile.
    pub q3: f64,
    /// The greatest.
    pub max: f64,
}

/// How one setting did.
#[derive(Clone, Debug, Serialize)]
pub struct Setting {
    /// The varied flags that apply to it, such as `method=bp momentum=0.9`.
    pub setting: String,
    /// On the validation rows or, for a function, the check points. Settings are ranked by its median first.
    pub error: Spread,
    /// On the training rows.
    pub train_error: Spread,
    /// On the test rows, which play no part in the ranking.
    pub test_error: Option<Spread>,
    /// Epochs as run.
    pub epochs: Spread,
    /// Multiply-adds.
    pub work: Spread,
    /// Time per run.
    pub seconds: Spread,
    /// The share of runs that met the goal, if there is one.
    pub goal_met: Option<f64>,
    /// The share of runs that diverged.
    pub diverged: f64,
    /// Its run with the first seed.
    #[serde(skip)]
    pub example: Example,
}

/// One run of a setting.
#[derive(Clone, Debug)]
pub struct Example {
    /// What was trained, and how.
    pub trained: Trained,
    /// Its goal, if it has one.
    pub goal: Option<Goal>,
    pub(super) notes: Vec<String>,
}

impl Example {
    pub(super) fn new(trained: Trained, options: &Options, notes: Vec<String>) -> Self {
        Self { trained, goal: options.goal(), notes }
    }
}

/// The settings, best first.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The errors' measure: `rmse` or `log_loss` for a table, and `max_error` for a function.
    pub metric: &'static str,
    /// Runs for each setting.
    pub repeats: usize,
    /// Whether some settings that meet the goal with about the same error are ranked by their work.
    pub ranked_by_work: bool,
    /// How each did.
    pub settings: Vec<Setting>,
    /// Each thing that was dropped, filled or guessed.
    pub notes: Vec<String>,
}

impl Comparison {
    /// The results as a table with a row for each setting.
    pub fn columns(&self) -> Vec<Column> {
        type Field = fn(&Setting) -> Option<Spread>;
        type Part = fn(Spread) -> f64;
        let fields: [(&str, Field); 6] = [
            ("error", |one| Some(one.error)),
            ("train_error", |one| Some(one.train_error)),
            ("test_error", |one| one.test_error),
            ("epochs", |one| Some(one.epochs)),
            ("work", |one| Some(one.work)),
            ("seconds", |one| Some(one.seconds)),
        ];
        let parts: [(&str, Part); 3] = [("median", |all| all.median), ("q1", |all| all.q1), ("q3", |all| all.q3)];
        let numbers = |name: &str, of: &dyn Fn(&Setting) -> Option<f64>| {
            Column::from_numbers(name, self.settings.iter().map(|one| of(one).unwrap_or(f64::NAN)).collect())
        };
        let mut columns = vec![Column::from_labels("setting", self.settings.iter().map(|one| Some(&one.setting)))];
        for (name, field) in fields {
            columns
                .extend(parts.map(|(suffix, part)| numbers(&format!("{name}_{suffix}"), &|one| field(one).map(part))));
        }
        columns.extend([numbers("goal_met", &|one| one.goal_met), numbers("diverged", &|one| Some(one.diverged))]);
        columns
    }
}

pub(super) fn sum_up(setting: String, runs: Vec<&Outcome>) -> Option<Setting> {
    let spread = |of: fn(&Outcome) -> Option<f64>| {
        let mut values: Vec<f64> = runs.iter().filter_map(|run| of(run)).map(|value| value.min(f64::MAX)).collect();
        let [min, q1, median, q3, max] =
            (!values.is_empty()).then(|| [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&mut values, share)))?;
        Some(Spread { min, q1, median, q3, max })
    };
    let share = |holds: fn(&Outcome) -> bool| runs.iter().filter(|run| holds(run)).count() as f64 / runs.len() as f64;
    Some(Setting {
        setting,
        error: spread(|run| Some(run.errors.0))?,
        train_error: spread(|run| Some(run.errors.1))?,
        test_error: spread(|run| run.errors.2),
        epochs: spread(|run| Some(run.epochs as f64))?,
        work: spread(|run| Some(run.work))?,
        seconds: spread(|run| Some(run.seconds))?,
        goal_met: runs[0].goal_met.map(|_| share(|run| run.goal_met == Some(true))),
        diverged: share(|run| run.diverged),
        example: runs.iter().find_map(|run| run.example.clone())?,
    })
}

/// Sorts by error. On a function, settings that mostly meet the goal with about the same error go by how often they
/// do, and then by their work. Says whether any did.
pub(super) fn rank(settings: &mut [Setting], is_function: bool) -> bool {
    settings.sort_by(|a, b| a.error.median.total_cmp(&b.error.median));
    let met = |setting: &Setting| setting.goal_met.filter(|_| is_function).unwrap_or(0.0);
    let (mut rest, mut by_work) = (settings, false);
    while let Some(least) = rest.first().map(|best| best.error.median) {
        let equals = rest.iter().take_while(|one| met(one) > 0.5 && one.error.median <= SAME_ERROR * least).count();
        let group;
        (group, rest) = rest.split_at_mut(equals.max(1));
        group.sort_by(|a, b| met(b).total_cmp(&met(a)).then(a.work.median.total_cmp(&b.work.median)));
        by_work |= equals > 1;
    }
    by_work
}

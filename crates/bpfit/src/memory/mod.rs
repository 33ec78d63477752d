//! For programs that hold their rows in memory and do their own testing, as Python's estimators do.

mod layers;
mod matrix;

use std::path::PathBuf;

use bpfit_table::Table;

use crate::error::{Result, refuse};
use crate::fit::{Prepared, Scoring};
use crate::options::Job;
use crate::{Fit, Method, Model, Options, Task, Test, Watch};
pub use layers::RawLayer;
pub use matrix::Matrix;

const FEW_ROWS: usize = 20_000;

/// What a caller knows that neither its table nor the options say.
#[derive(Clone, Debug, Default)]
pub struct Known<'a> {
    /// The model to continue from. Options that describe a new network then describe this one, and are passed over.
    pub model: Option<&'a Model>,
    /// For a new model: the target holds indices into these classes, some of which may not have come up yet.
    pub classes: Option<Vec<String>>,
    /// The numeric columns that are dates, as days since 1970-01-01.
    pub dates: Vec<String>,
    /// The columns' names are made up, so other tables are matched by position.
    pub unnamed: bool,
    /// The last so many columns hold weights or groups, and are no part of other tables.
    pub helpers: usize,
    /// The weight decay is set against the summed loss, and not the mean loss.
    pub decay_is_total: bool,
    /// More rows follow in other calls, so these do not describe the region where the model can be trusted.
    pub instalment: bool,
}

/// Trains a model on all the rows of a table: the one that [`crate::fit`] gives with `--test 0`, without a baseline.
pub fn train(table: &Table, options: &Options, known: &Known, watch: Watch) -> Result<Fit> {
    let options = known.settle(options, table.rows())?;
    let scoring = if known.instalment { Scoring::Instalment } else { Scoring::TrainingRows };
    known.prepare(table, &options)?.fit(&options, scoring, watch)
}

impl Known<'_> {
    /// The options, checked and as they apply to so many rows.
    pub(crate) fn settle(&self, options: &Options, rows: usize) -> Result<Options> {
        options.check(Job::Table)?;
        if options.splits.test.is_some() || options.splits.folds.is_some() || options.network.from.is_some() {
            refuse!(Usage, "--test, --folds and --from are for files; here every row is learned from");
        }
        let mut options = options.clone();
        options.splits.test = Some(Test::Fraction(0.0));
        if let Some(decay) = options.training.weight_decay.as_mut().filter(|_| self.decay_is_total) {
            *decay /= rows.max(1) as f64;
        }
        // Starting threads takes longer than one epoch of small steps does, which could not use them anyway.
        if self.instalment && matches!(options.method(), Some(Method::Adam | Method::Bp)) && rows < FEW_ROWS {
            options.training.threads = Some(1);
        }
        if self.model.is_some() {
            options.network.from = Some(PathBuf::new());
            options.remove_idle(Job::Table);
        } else if self.classes.is_some() {
            options.data.task = Some(Task::Regression);
        }
        Ok(options)
    }

    pub(crate) fn prepare<'t>(&self, table: &'t Table, options: &Options) -> Result<Prepared<'t>> {
        let mut prepared = Prepared::continuing(table, options, self.model.cloned())?;
        let dataset = &mut prepared.dataset;
        dataset.inputs.iter_mut().for_each(|input| input.is_date |= self.dates.contains(&input.name));
        dataset.layout.has_header &= !self.unnamed;
        dataset.layout.columns = dataset.layout.columns.saturating_sub(self.helpers);
        if let Some(classes) = self.classes.as_ref().filter(|_| self.model.is_none()) {
            let is_index = |value: &f64| value.fract() == 0.0 && (0.0..classes.len() as f64).contains(value);
            match &mut dataset.targets[..] {
                [target] if classes.len() > 1 && target.values.iter().all(is_index) => {
                    target.levels = Some(classes.clone());
                }
                _ => refuse!(Data, "there must be two classes or more, and one target that holds only those"),
            }
        }
        Ok(prepared)
    }
}

impl Model {
    /// Whether its training table named its columns.
    pub fn has_names(&self) -> bool {
        self.coding.layout.has_header
    }

    /// How many columns its training table had beside the targets, and which of those each input was.
    pub fn places(&self) -> (usize, Vec<usize>) {
        let targets = self.outputs().columns();
        let place = |position: usize| position - targets.iter().filter(|(_, at)| *at < position).count();
        (place(self.coding.layout.columns), self.inputs().iter().map(|input| place(input.position)).collect())
    }
}

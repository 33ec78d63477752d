//! Scores a way of learning on rows that it has not seen: the test rows, or each fold in turn.

use super::Prepared;
use crate::data::{Dataset, pick, without};
use crate::error::Result;
use crate::runner::Runner;
use crate::{Baseline, Model, Outcomes};

/// How any model of this table is put to the test.
pub(super) struct Trial<'a> {
    pub prepared: &'a Prepared<'a>,
    pub rows: &'a [u32],
    pub test: Option<(&'a Dataset<'a>, &'a [u32])>,
    pub folds: Option<Vec<Vec<u32>>>,
}

impl Trial<'_> {
    pub fn outcomes(&self, model: &Model, dataset: &Dataset, rows: &[u32], runner: Runner) -> Result<Outcomes> {
        const PART: usize = 10_000;
        // After an interruption, a sample of the rows has to do.
        let step = if runner.interrupted() { rows.len().div_ceil(PART) } else { 1 };
        let rows: Vec<u32> = rows.iter().step_by(step).copied().collect();
        let parts = runner.each(rows.chunks(PART).enumerate().collect(), |(index, rows), runner| {
            Ok((index == 0 || !runner.interrupted()).then(|| Outcomes::of(model, dataset, rows)))
        })?;
        Ok(Outcomes::joined(parts.into_iter().flatten()).unwrap_or_default())
    }

    /// Repeats the whole of `learn` without each fold.
    pub fn cross_validate(
        &self,
        runner: Runner,
        learn: impl Fn(&[u32], Runner) -> Result<Model> + Sync,
    ) -> Result<Option<Outcomes>> {
        let Some(folds) = &self.folds else { return Ok(None) };
        runner.repeat("cross-validating", folds.len());
        let parts = runner.each(folds.iter().collect(), |fold, runner| {
            let model = learn(&pick(self.rows, &without(self.rows.len(), fold)), runner)?;
            Ok(Outcomes::of(&model, &self.prepared.dataset, &pick(self.rows, fold)))
        })?;
        Ok(Outcomes::joined(parts))
    }

    /// Scores another way of learning on the same rows as the model itself.
    pub fn rival(
        &self,
        kind: &'static str,
        runner: Runner,
        learn: impl Fn(&[u32], Runner) -> Result<Model> + Sync,
    ) -> Result<Baseline> {
        let crossed = if self.test.is_none() { self.cross_validate(runner, &learn)? } else { None };
        let outcomes = match crossed {
            Some(outcomes) => outcomes,
            None => {
                let (dataset, rows) = self.test.unwrap_or((&self.prepared.dataset, self.rows));
                self.outcomes(&learn(self.rows, runner)?, dataset, rows, runner)?
            }
        };
        Ok(Baseline { kind, scores: outcomes.scores() })
    }
}

//! The automatic fit: try each kind of network on folds, blend the kinds by their held-out errors, and spend the rest
//! of the budget on more networks of the kinds that earned a share.

use bpfit_engine::{Random, Stop, Training};

use super::blend::{self, is_clearly_worse};
use super::recipes::{Recipe, Refit, cost};
use super::{Fitted, Learned, Material, Plan, calibrate};
use crate::data::{thin, without};
use crate::error::Result;
use crate::runner::Runner;
use crate::statistics::largest_at;
use crate::{Effort, Member, Model, Outcomes, Tried};

/// Multiply-adds for one network: this many for each row, within these bounds.
const WORK_PER_ROW: f64 = 3.5e6;
const WORK_RANGE: (f64, f64) = (1.5e9, 4e11);
/// The whole fit may take the work of this many networks.
const NETWORKS: f64 = 12.0;
/// Kinds are compared on at most this many rows.
const TRIAL_ROWS: usize = 25_000;
/// Enough held-out rows to weigh the kinds and to set intervals.
const HELD_ROWS: usize = 1200;
const MOST_MEMBERS: f64 = 12.0;
/// Steps that take a fold's `bayes` network on to all the rows.
const REFIT_EPOCHS: usize = 20;

/// One recipe, with its networks so far and their outputs for the held-out rows.
struct Kind {
    recipe: Recipe,
    fitted: Vec<Fitted>,
    outputs: Vec<f64>,
    /// Tempers its confidence, so that kinds are weighed by what they know and not by how loudly they say it.
    sharpness: f64,
    share: f64,
    dropped: bool,
}

impl Kind {
    fn tempered(&self) -> Vec<f64> {
        blend::scaled(&self.outputs, self.sharpness)
    }
}

struct Committee<'a> {
    material: &'a Material<'a>,
    kinds: Vec<Kind>,
    held: Vec<u32>,
    random: Random,
    effort: f64,
    spent: f64,
    work: f64,
}

pub(super) fn learn(material: &Material, random: Random, runner: Runner) -> Result<Learned> {
    let kinds = Recipe::ALL
        .map(|recipe| Kind { recipe, fitted: vec![], outputs: vec![], sharpness: 1.0, share: 0.0, dropped: false })
        .into();
    let effort = material.lesson.options.training.effort.unwrap_or(Effort::Normal).factor();
    let mut committee = Committee { material, kinds, held: vec![], random, effort, spent: 0.0, work: 0.0 };
    let sampled = committee.try_kinds(runner)?;
    let mut outputs = committee.weigh();
    let tried = committee.kinds.iter().map(|kind| committee.describe(kind)).collect();
    // Trials on a sample overstate the errors of networks that see all rows, and there are rows to spare.
    let spare = if sampled { committee.held.clone() } else { vec![] };
    committee.add_members(&spare, runner)?;

    let mut members = committee.members();
    if sampled {
        let each: Vec<Vec<f64>> = members.iter().map(|member| material.outputs(&member.network, &spare)).collect();
        outputs = blend::mix(&each, &members.iter().map(|member| member.share).collect::<Vec<_>>());
    }
    let sharpness = blend::sharpness(material, &outputs, &committee.held);
    members.iter_mut().for_each(|member| member.share *= sharpness);
    let model = Model::new(material.coding.clone(), members, calibrate(&material.outcomes(outputs, &committee.held)));
    let shares: Vec<f64> = committee.kinds.iter().map(|kind| kind.share).collect();
    let mut trained = committee.kinds[largest_at(&shares)].fitted[0].leading(&model, committee.work);
    trained.stop = runner.control.halted().unwrap_or(trained.stop);
    trained.tried = tried;
    Ok(Learned { model, trained })
}

impl Committee<'_> {
    /// The budget of one network. More effort goes half to longer training and half to more networks.
    fn unit(&self, rows: usize) -> f64 {
        (WORK_PER_ROW * rows as f64).clamp(WORK_RANGE.0, WORK_RANGE.1) * self.effort.sqrt()
    }

    /// Trains the kinds fold by fold, dropping those that are clearly beaten. Says whether it took only a sample.
    fn try_kinds(&mut self, runner: Runner) -> Result<bool> {
        let (material, count) = (self.material, self.material.len());
        let folds = match material.splitter().can_divide(material.lesson.rows) {
            true => {
                let folds = if count < 2 * HELD_ROWS { 5 } else { (count / (2 * HELD_ROWS)).clamp(10, 100) };
                material.splitter().folds(material.lesson.rows, folds, &mut self.random)?
            }
            false => vec![vec![]],
        };
        // The last fold first, since with rows in time order it is the only true forecast.
        for fold in folds.iter().rev() {
            let mut rest = without(count, fold);
            thin(&mut rest, TRIAL_ROWS, &mut self.random);
            let (mut jobs, unit) = (Vec::new(), self.unit(rest.len()));
            for (index, kind) in self.kinds.iter_mut().enumerate().filter(|(_, kind)| !kind.dropped) {
                // A kind that was affordable on the first fold stays so on one that is a row larger.
                let is_settled = kind.recipe.refit() == Refit::Continued && !kind.fitted.is_empty();
                let work = if is_settled { f64::INFINITY } else { unit };
                match kind.recipe.plan(material, &rest, work, &mut self.random)? {
                    Some(plan) => jobs.push((index, plan)),
                    None => kind.dropped = true,
                }
            }
            let results = self.train("trying kinds of network", jobs, &rest, runner)?;
            if runner.control.halted().is_some() && !self.held.is_empty() {
                break;
            }
            for (index, fitted) in results {
                self.kinds[index].outputs.extend(material.outputs(&fitted.network, fold));
                self.kinds[index].fitted.push(fitted);
            }
            self.held.extend(fold);
            self.kinds.retain(|kind| !kind.fitted.is_empty());
            if self.held.len() >= (HELD_ROWS as f64 * self.effort.sqrt().min(1.0)) as usize || self.held.is_empty() {
                break;
            }
            let best = blend::row_losses(material, &self.weigh(), &self.held);
            for kind in
                self.kinds.iter_mut().filter(|kind| !kind.dropped && kind.share == 0.0 && kind.recipe != Recipe::Linear)
            {
                kind.dropped = is_clearly_worse(&blend::row_losses(material, &kind.tempered(), &self.held), &best);
            }
        }
        Ok(count - folds[folds.len() - 1].len() > TRIAL_ROWS)
    }

    fn train(
        &mut self,
        stage: &'static str,
        jobs: Vec<(usize, Plan)>,
        rows: &[u32],
        runner: Runner,
    ) -> Result<Vec<(usize, Fitted)>> {
        runner.begin(stage, jobs.iter().map(|(_, plan)| plan.training.epochs).sum());
        self.spent += jobs.iter().map(|(_, plan)| cost(plan, rows.len())).sum::<f64>();
        let (material, jobs) = (self.material, jobs.into_iter().map(|job| (job, self.random.fork())).collect());
        let results = runner.each(jobs, |((index, plan), random), runner| {
            Ok((index, plan.train(material, rows, &[], random, runner)?))
        })?;
        self.work += results.iter().map(|(_, fitted)| fitted.winner.work).sum::<f64>();
        Ok(results)
    }

    /// Sets the shares of the kinds that are still in, and returns their blended outputs for the held-out rows.
    fn weigh(&mut self) -> Vec<f64> {
        let mut outputs = Vec::new();
        for kind in self.kinds.iter_mut().filter(|kind| !kind.dropped) {
            kind.sharpness = blend::sharpness(self.material, &kind.outputs, &self.held);
            outputs.push(kind.tempered());
        }
        let shares = blend::shares(self.material, &outputs, &self.held);
        self.kinds.iter_mut().filter(|kind| !kind.dropped).zip(&shares).for_each(|(kind, &share)| kind.share = share);
        blend::mix(&outputs, &shares)
    }

    fn describe(&self, kind: &Kind) -> Tried {
        let held = &self.held[..kind.outputs.len() / self.material.samples.output_count()];
        let outcomes: Outcomes = self.material.outcomes(kind.tempered(), held);
        Tried::new(
            &kind.fitted[0].plan,
            if held.is_empty() { f64::NAN } else { outcomes.scores().error().1 },
            kind.share,
        )
    }

    /// Trains on all rows but `spare`. The new networks come first in their kind.
    fn add_members(&mut self, spare: &[u32], runner: Runner) -> Result<()> {
        if runner.control.halted().is_some() {
            return Ok(());
        }
        let mut sorted = spare.to_vec();
        sorted.sort_unstable();
        let rows = without(self.material.len(), &sorted);
        let unit = self.unit(rows.len());
        let networks = if spare.is_empty() { NETWORKS } else { 0.5 * NETWORKS } * self.effort.sqrt();
        let left = (networks * unit - self.spent).max(0.3 * networks * unit);
        let mut jobs = Vec::new();
        for (index, kind) in self.kinds.iter().enumerate().filter(|(_, kind)| kind.share > 0.0) {
            let count = match kind.recipe.refit() {
                Refit::Once => 1,
                Refit::Several => ((kind.share * left / unit).round() as usize)
                    .clamp(usize::from(!spare.is_empty()), self.places(kind)),
                Refit::Continued => {
                    jobs.extend(kind.fitted.iter().take(self.places(kind)).map(|fold| (index, resumed(fold))));
                    0
                }
            };
            for _ in 0..count {
                jobs.extend(kind.recipe.plan(self.material, &rows, unit, &mut self.random)?.map(|plan| (index, plan)));
            }
        }
        let results = self.train("training the committee", jobs, &rows, runner)?;
        let finished = |fitted: &Fitted| matches!(fitted.winner.run.stop(), Some(Stop::Epochs | Stop::Converged));
        let mut fresh: Vec<Vec<Fitted>> = self.kinds.iter().map(|_| vec![]).collect();
        results
            .into_iter()
            .filter(|(_, fitted)| finished(fitted))
            .for_each(|(index, fitted)| fresh[index].push(fitted));
        for (kind, fresh) in self.kinds.iter_mut().zip(fresh).filter(|(_, fresh)| !fresh.is_empty()) {
            // A fold's network is still worth its place unless it was continued, or saw far fewer rows.
            if !spare.is_empty() || kind.recipe.refit() != Refit::Several {
                kind.fitted.clear();
            }
            kind.fitted.splice(..0, fresh);
        }
        Ok(())
    }

    /// How many networks a kind's share is worth, and the model has room for.
    fn places(&self, kind: &Kind) -> usize {
        let earned = (kind.share * MOST_MEMBERS * self.effort.sqrt()).ceil() as usize;
        let room = Model::MOST_WEIGHTS / Recipe::ALL.len() / kind.fitted[0].plan.shape.weight_count();
        if kind.recipe.refit() == Refit::Once { 1 } else { earned.min(room).max(1) }
    }

    /// The leading kind's first.
    fn members(&self) -> Vec<Member> {
        let mut kinds: Vec<&Kind> = self.kinds.iter().filter(|kind| kind.share > 0.0).collect();
        kinds.sort_by(|a, b| b.share.total_cmp(&a.share));
        let of_kind = |kind: &Kind| {
            let kept = &kind.fitted[..self.places(kind).min(kind.fitted.len())];
            kept.iter().map(|fitted| fitted.member(kind.sharpness * kind.share / kept.len() as f64)).collect::<Vec<_>>()
        };
        kinds.into_iter().flat_map(of_kind).collect()
    }
}

fn resumed(fold: &Fitted) -> Plan {
    let training = Training { epochs: REFIT_EPOCHS, ..fold.plan.training.clone() };
    Plan { start: Some(fold.network.weights().to_vec()), training, ..fold.plan.clone() }
}

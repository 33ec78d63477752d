//! Carries a plan out: its starts, its search for a step, and the race between its restarts.

use bpfit_engine::{Network, Problem, Random, Run, Stop, Winner, best_of, find_rate};

use super::{Fitted, Material, Plan};
use crate::error::Result;
use crate::runner::Runner;

impl Plan {
    pub fn train(
        &self,
        material: &Material,
        train: &[u32],
        validation: &[u32],
        mut random: Random,
        runner: Runner,
    ) -> Result<Fitted> {
        let problem =
            Problem { shape: &self.shape, loss: material.loss, samples: &material.samples, train, validation };
        let mut plan = self.clone();
        plan.training.threads = runner.threads;
        let mut winner = plan.race(problem, &mut random, runner)?;
        while let Some(left) = runner.restart_work.map(|budget| budget - winner.work).filter(|&left| left > 0.0) {
            if winner.run.stop() == Some(Stop::Goal) || winner.work == 0.0 || runner.control.halted().is_some() {
                break;
            }
            plan.training.work_limit = left;
            let next = plan.race(problem, &mut random, runner)?;
            let work = winner.work + next.work;
            let better = next.run.stop() == Some(Stop::Goal) || next.run.score() < winner.run.score();
            winner = Winner { work, ..if better { next } else { winner } };
        }
        Ok(Fitted { network: Network::new(self.shape.clone(), winner.run.weights().to_vec())?, winner, plan })
    }

    fn race(&mut self, problem: Problem, random: &mut Random, runner: Runner) -> Result<Winner> {
        let streams: Vec<Random> = (0..self.restarts).map(|_| random.fork()).collect();
        let starts = runner.each(streams, |mut random, runner| {
            let (weights, work) = match (&self.start, self.search) {
                (Some(weights), _) => (weights.clone(), 0.0),
                (None, Some(search)) => search.run(problem, self.init, runner.control, &mut random)?,
                (None, None) => (self.init.draw(&self.shape, &mut random), 0.0),
            };
            Ok((Run::new(weights, random), work))
        })?;
        let mut work: f64 = starts.iter().map(|(_, work)| work).sum();
        let runs: Vec<Run> = starts.into_iter().map(|(run, _)| run).collect();
        if std::mem::take(&mut self.finds_rate) {
            let found = find_rate(problem, &self.training, runner.control, runs[0].weights(), random)?;
            (self.training.rate, work) = (found.0, work + found.1);
        }
        let winner = best_of(runs, problem, &self.training, runner.control)?;
        Ok(Winner { work: winner.work + work, ..winner })
    }
}

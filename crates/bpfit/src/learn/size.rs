//! Chooses the hidden layers by cross-validation, preferring the smaller of equals.

use bpfit_engine::{Method, Random};

use super::blend::row_losses;
use super::{Learned, Material, Plan, calibrate, stated};
use crate::data::{pick, without};
use crate::error::Result;
use crate::runner::Runner;
use crate::statistics::{deviation, mean};
use crate::{Options, Outcomes, Tried};

const FOLDS: usize = 5;
/// With this many held-out rows, more folds would not change the choice.
const ENOUGH_ROWS: usize = 2000;
/// Losses this close count as equal, however many rows show the difference.
const NEGLIGIBLE: f64 = 0.01;
const SIMPLE_UNITS: [usize; 7] = [0, 1, 2, 3, 5, 8, 12];

pub(super) fn candidates(options: &Options) -> Vec<Vec<usize>> {
    let factor = if options.method() == Some(Method::Adam) { 4 } else { 1 };
    let one = [1, 2, 4, 8, 16, 32].map(|units| vec![factor * units]);
    one.into_iter().chain([4, 8, 16].map(|units| vec![factor * units; 2])).collect()
}

/// One small hidden layer, or none.
pub(super) fn simple(material: &Material, random: Random, runner: Runner) -> Result<Learned> {
    learn(material, &SIMPLE_UNITS.map(|units| vec![units; units.min(1)]), random, runner)
}

pub(super) fn learn(
    material: &Material,
    candidates: &[Vec<usize>],
    mut random: Random,
    runner: Runner,
) -> Result<Learned> {
    let plan = |hidden: &Vec<usize>| Ok(stated::plan(material, Plan::shape(material, hidden)?));
    let mut plans: Vec<Plan> = candidates.iter().map(plan).collect::<Result<_>>()?;
    plans.sort_by_key(|plan| plan.shape.weight_count());
    if !material.splitter().can_divide(material.lesson.rows) {
        return stated::train(material, stated::copies(material, plans.swap_remove(0)), random, runner);
    }
    let mut folds = material.splitter().folds(material.lesson.rows, FOLDS, &mut random)?;
    folds.truncate(ENOUGH_ROWS.div_ceil(folds[0].len()));
    let (held, stream) = (folds.concat(), random.fork());
    runner
        .begin("choosing the size", plans.iter().map(|plan| plan.training.epochs * plan.restarts * folds.len()).sum());
    let jobs = plans.iter().flat_map(|plan| folds.iter().map(move |fold| (plan, fold))).collect();
    let results = runner.each(jobs, |(plan, fold): (&Plan, &Vec<u32>), runner| {
        let (rest, mut random) = (without(material.len(), fold), stream.clone());
        let inner = stated::validation(material, plan, &rest, &mut random)?;
        let fitted =
            plan.train(material, &pick(&rest, &without(rest.len(), &inner)), &pick(&rest, &inner), random, runner)?;
        Ok((material.outputs(&fitted.network, fold), fitted))
    })?;
    let outputs: Vec<Vec<f64>> = results
        .chunks(folds.len())
        .map(|folds| folds.iter().flat_map(|(outputs, _)| outputs).copied().collect())
        .collect();
    let chosen =
        smallest_of_the_best(&outputs.iter().map(|outputs| row_losses(material, outputs, &held)).collect::<Vec<_>>());

    let mut last = plans[chosen].clone();
    if runner.control.halted().is_some() {
        // There is no time to train anew, so a fold's network is the best so far.
        last.start = Some(results[chosen * folds.len()].1.network.weights().to_vec());
    }
    let mut learned = stated::train(material, stated::copies(material, last), random, runner)?;
    let outcomes: Vec<Outcomes> = outputs.into_iter().map(|outputs| material.outcomes(outputs, &held)).collect();
    learned.model.calibration = calibrate(&outcomes[chosen]);
    learned.trained.work += results.iter().map(|(_, fitted)| fitted.winner.work).sum::<f64>();
    let tried = plans.iter().zip(&outcomes).enumerate();
    learned.trained.tried = tried
        .map(|(index, (plan, held_out))| Tried::new(plan, held_out.scores().error().1, f64::from(index == chosen)))
        .collect();
    Ok(learned)
}

/// The first candidate whose rows' losses are within one standard error of the best one's.
fn smallest_of_the_best(losses: &[Vec<f64>]) -> usize {
    let means: Vec<f64> = losses.iter().map(|losses| mean(losses)).collect();
    let best = (0..means.len())
        .filter(|&index| !means[index].is_nan())
        .min_by(|&a, &b| means[a].total_cmp(&means[b]))
        .unwrap_or(0);
    let is_equal = |own: &Vec<f64>| {
        let excess: Vec<f64> = own.iter().zip(&losses[best]).map(|(own, best)| own - best).collect();
        // The best one's own scatter bounds the margin, or a single wild row would make any candidate its equal.
        let scatter = deviation(&excess).min(deviation(&losses[best]));
        mean(&excess) <= (scatter / (excess.len() as f64).sqrt()).max(NEGLIGIBLE * means[best])
    };
    losses.iter().position(is_equal).unwrap_or(best)
}

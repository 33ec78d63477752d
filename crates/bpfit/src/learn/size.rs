//! Chooses the hidden layers by cross-validation, preferring the smaller of equals.

use bpfit_engine::{Method, Random, Training};

use super::blend::row_losses;
use super::recipes::cost;
use super::{Fitted, Learned, Material, Plan, calibrate, stated};
use crate::data::{pick, without};
use crate::error::Result;
use crate::runner::Runner;
use crate::statistics::{deviation, mean};
use crate::{Options, Tried};

const FOLDS: usize = 5;
/// With this many held-out rows, more folds would not change the choice.
const ENOUGH_ROWS: usize = 2000;
/// Losses this close count as equal, however many rows show the difference.
const NEGLIGIBLE: f64 = 0.01;
/// Steps of `bayes` that show how good a size is.
const TRIAL_EPOCHS: usize = 80;
/// Multiply-adds up to which a size is tried whatever the smaller ones did: a fraction of a second.
const CHEAP_TRIAL: f64 = 2e10;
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
    let trials = try_sizes(material, &plans, (&folds, &held), &stream, runner)?;
    let chosen = smallest_of_the_best(&trials);

    let mut last = trials[chosen].plan.clone();
    if runner.control.halted().is_some() {
        // There is no time to train anew, so a fold's network is the best so far.
        last.start = Some(trials[chosen].fitted[0].network.weights().to_vec());
    }
    let mut learned = stated::train(material, stated::copies(material, last), random, runner)?;
    for (index, Trial { plan, outputs, fitted, .. }) in trials.into_iter().enumerate() {
        let held_out = material.outcomes(outputs, &held);
        if index == chosen {
            learned.model.calibration = calibrate(&held_out);
        }
        learned.trained.work += fitted.iter().map(|fitted| fitted.winner.work).sum::<f64>();
        learned.trained.tried.push(Tried::new(plan, held_out.scores().error().1, f64::from(index == chosen)));
    }
    Ok(learned)
}

/// One size, trained without each fold in turn.
struct Trial<'a> {
    plan: &'a Plan,
    fitted: Vec<Fitted>,
    /// For the held-out rows.
    outputs: Vec<f64>,
    losses: Vec<f64>,
}

/// Goes from small to large, and passes over a costly size once two smaller ones of its depth have gained nothing.
fn try_sizes<'a>(
    material: &Material,
    plans: &'a [Plan],
    (folds, held): (&[Vec<u32>], &[u32]),
    stream: &Random,
    runner: Runner,
) -> Result<Vec<Trial<'a>>> {
    let brief = |plan: &Plan| {
        let is_free = plan.training.method == Method::Bayes && material.lesson.options.training.epochs.is_none();
        let epochs = if is_free { plan.training.epochs.min(TRIAL_EPOCHS) } else { plan.training.epochs };
        Plan { training: Training { epochs, ..plan.training.clone() }, ..plan.clone() }
    };
    let epochs = plans.iter().map(|plan| brief(plan).training.epochs * plan.restarts * folds.len());
    runner.begin("choosing the size", epochs.sum());
    let is_cheap = |plan: &Plan| cost(&brief(plan), material.len()) * (folds.len() as f64) < CHEAP_TRIAL;
    let mut trials: Vec<Trial> = Vec::new();
    for wave in plans.chunk_by(|a, b| is_cheap(a) && is_cheap(b)) {
        let as_deep = |trial: &&Trial| trial.plan.shape.layers().len() == wave[0].shape.layers().len();
        let fruitless = trials.iter().skip(smallest_of_the_best(&trials) + 1).filter(as_deep).count();
        if !trials.is_empty() && (runner.control.halted().is_some() || (fruitless >= 2 && !is_cheap(&wave[0]))) {
            continue;
        }
        let jobs = wave.iter().flat_map(|plan| folds.iter().map(move |fold| (brief(plan), fold))).collect();
        let results = runner.each(jobs, |(plan, fold): (Plan, &Vec<u32>), runner| {
            let (rest, mut random) = (without(material.len(), fold), stream.clone());
            let inner = stated::validation(material, &plan, &rest, &mut random)?;
            let (train, validation) = (pick(&rest, &without(rest.len(), &inner)), pick(&rest, &inner));
            let fitted = plan.train(material, &train, &validation, random, runner)?;
            Ok((material.outputs(&fitted.network, fold), fitted))
        })?;
        let mut results = results.into_iter();
        for plan in wave {
            let (outputs, fitted): (Vec<_>, _) = results.by_ref().take(folds.len()).unzip();
            let outputs = outputs.concat();
            trials.push(Trial { plan, fitted, losses: row_losses(material, &outputs, held), outputs });
        }
    }
    Ok(trials)
}

/// The first candidate whose rows' losses are within one standard error of the best one's.
fn smallest_of_the_best(trials: &[Trial]) -> usize {
    let losses: Vec<&Vec<f64>> = trials.iter().map(|trial| &trial.losses).collect();
    let means: Vec<f64> = losses.iter().map(|losses| mean(losses)).collect();
    let best = (0..means.len())
        .filter(|&index| !means[index].is_nan())
        .min_by(|&a, &b| means[a].total_cmp(&means[b]))
        .unwrap_or(0);
    let is_equal = |own: &Vec<f64>| {
        let excess: Vec<f64> = own.iter().zip(losses[best]).map(|(own, best)| own - best).collect();
        // The best one's own scatter bounds the margin, or a single wild row would make any candidate its equal.
        let scatter = deviation(&excess).min(deviation(losses[best]));
        mean(&excess) <= (scatter / (excess.len() as f64).sqrt()).max(NEGLIGIBLE * means[best])
    };
    losses.iter().copied().position(is_equal).unwrap_or(best)
}

//! The side that takes the steps: it surveys the partitions, sets a model up on their sample, and trains it on sums.

use std::cell::OnceCell;
use std::time::Instant;

use bpfit_engine::{Method, Network, Parts, Precision, Random, Run, Shape, Stop, Winner};

use super::survey::{Roles, Survey};
use super::task::Assignment;
use super::{Answer, Cluster, Question, decode, encode, garbled};
use crate::error::{Result, refuse};
use crate::fit::Scoring;
use crate::learn::{Fitted, Learned, Plan, calibrate, continued};
use crate::memory::Known;
use crate::runner::Runner;
use crate::{Fit, Hidden, Member, Model, Options, Outcomes, Scale, Watch};

/// A table that needs a cluster has the rows for this many units.
const USUAL_UNITS: usize = 32;
/// Up to this many weights, JᵀJ is under 10 MB and `lm` is the better choice.
const WEIGHTS_FOR_CURVATURE: usize = 1500;

/// Trains on all the rows of a cluster's partitions, which have the same columns. The scores are those of a sample.
///
/// Given the same network, method and `--validation 0`, it takes the steps that [`crate::memory::train`] takes in f64.
pub fn train(cluster: &dyn Cluster, options: &Options, known: &Known, watch: Watch) -> Result<Fit> {
    let began = Instant::now();
    check(&known.settle(options, 1)?)?;
    let Answer::Survey(survey) = ask(cluster, &Question::Survey(Roles::new(options)?))? else {
        return Err(garbled("a survey was asked for"));
    };
    let mut options = known.settle(options, survey.rows)?;
    if options.is_automatic() {
        options.network.hidden = Some(Hidden::Units(vec![USUAL_UNITS]));
    }
    let sample = survey.sample.table()?;
    let prepared = known.prepare(&sample, &options)?;
    let (dataset, lesson) = (&prepared.dataset, prepared.lesson(&prepared.dataset.rows, &options));
    // No epochs on the sample give the encodings and starting weights that one machine would begin with.
    let mut untrained = options.clone();
    untrained.training.epochs = Some(0);
    let mut start = prepared.fit(&untrained, Scoring::Instalment, Watch::default())?.model;
    if known.model.is_none() && matches!(options.network.scale, None | Some(Scale::Standard)) {
        survey.standardise(&mut start.coding, lesson.output_activation());
    }

    let (draws, share) = (survey.sample.draws(), options.validation_share(options.method(), true));
    let by_chance: Vec<u32> = dataset.rows.iter().copied().take(survey.sample.size()).collect();
    let mut held: Vec<u32> = by_chance.iter().copied().filter(|&row| draws[row as usize].lot < share).collect();
    if held.len() == by_chance.len() {
        held.clear();
    }
    let (by_class, row_weights) = (options.data.class_weights.as_ref(), options.data.row_weights.clone());
    let weighted = by_class.is_some() || row_weights.is_some();
    let assignment = Assignment {
        model: String::new(),
        loss: lesson.encode(start.coding.clone())?.loss,
        precision: options.network.precision.unwrap_or(Precision::F64),
        seed: options.training.seed.unwrap_or(0),
        validation_share: if held.is_empty() { 0.0 } else { share },
        weight_factors: weighted.then(|| survey.weight_factors(dataset, by_class)).transpose()?,
        row_weights,
    };
    let mut learned = learn(cluster, &start, &assignment, (&options, &survey), watch)?;
    learned.model.calibration = calibrate(&Outcomes::of(&learned.model, dataset, &held));

    let outcomes = Outcomes::of(&learned.model, dataset, &by_chance);
    let mut fit = Fit::new(learned, &options, outcomes, began);
    fit.summary.goal_met = options.training.goal.map(|_| fit.summary.trained.stop == Stop::Goal);
    fit.summary.notes = prepared.notes.clone();
    if by_chance.len() < survey.rows {
        fit.summary.notes.push(format!("the scores are those of {} of the {} rows", by_chance.len(), survey.rows));
    }
    Ok(fit)
}

fn ask(cluster: &dyn Cluster, question: &Question) -> Result<Answer> {
    decode(&cluster.ask(encode(question)?)?)
}

fn check(options: &Options) -> Result<()> {
    let (splits, training) = (&options.splits, &options.training);
    if let Some(method @ (Method::Bp | Method::Adam)) = options.method() {
        refuse!(Usage, "{method} does not run on partitions; use --method lm, bayes, lbfgs, scg, rprop or adaptive");
    }
    let one_machine = [
        ("--effort", training.effort.is_some()),
        ("--simple", training.simple),
        ("--restarts", training.restarts.is_some()),
        ("--rate auto", training.rate == Some(crate::Rate::Auto)),
        ("--hidden auto", options.network.hidden == Some(Hidden::Auto)),
        ("--split", splits.split.is_some()),
        ("--group", splits.group.is_some()),
        ("--ordered", splits.ordered),
    ];
    match one_machine.iter().find(|(_, given)| *given) {
        Some((flag, _)) => refuse!(Usage, "{flag} needs all the rows on one machine"),
        None => Ok(()),
    }
}

/// Trains the members one after another.
fn learn(
    cluster: &dyn Cluster,
    start: &Model,
    assignment: &Assignment,
    (options, survey): (&Options, &Survey),
    watch: Watch,
) -> Result<Learned> {
    let plans = continued(start, |shape: Shape| {
        let usual = if shape.weight_count() <= WEIGHTS_FOR_CURVATURE { Method::Lm } else { Method::Lbfgs };
        Plan::stated(options, shape, options.method().unwrap_or(usual), survey.rows)
    });
    let alone = crate::TrainingOptions { threads: Some(1), ..options.training.clone() };
    let fitted = Runner::training(&alone, watch, |runner| {
        runner.begin("training", plans.iter().map(|(plan, _)| plan.training.epochs).fold(0, usize::saturating_add));
        let each = |(plan, share)| Ok((train_one(cluster, start, assignment.clone(), plan, runner)?, share));
        plans.into_iter().map(each).collect::<Result<Vec<(Fitted, f64)>>>()
    })?;
    Ok(Learned::of(&start.coding, &fitted, None))
}

fn train_one(cluster: &dyn Cluster, start: &Model, mut task: Assignment, plan: Plan, runner: Runner) -> Result<Fitted> {
    let blank = Network::new(plan.shape.clone(), vec![0.0; plan.shape.weight_count()])?;
    task.model = Model::new(start.coding.clone(), vec![Member { share: 1.0, network: blank }], None).to_json();
    let failure = OnceCell::new();
    let sum = |pass| {
        let error = match failure.get().is_none().then(|| ask(cluster, &Question::Sums(task.clone(), pass)))? {
            Ok(Answer::Sums(sums)) => return Some(sums),
            Ok(Answer::Survey(_)) => garbled("sums were asked for"),
            Err(error) => error,
        };
        failure.get_or_init(|| error);
        None
    };
    let mut run = Run::new(plan.start.clone().unwrap_or_default(), Random::new(task.seed));
    let parts = Parts { sum: &sum, validated: task.validation_share > 0.0 };
    run.finish_summed(parts, task.loss, &plan.training, runner.control)?;
    failure.into_inner().map_or(Ok(()), Err)?;
    let network = Network::new(plan.shape.clone(), run.weights().to_vec())?;
    Ok(Fitted { network, winner: Winner { dropped: 0, work: run.work(), run }, plan })
}

//! Trains what the user has described: one network, or as many as `--members` or `--from` call for.

use bpfit_engine::{Random, Shape};

use super::{Learned, Material, Plan, calibrate, size};
use crate::data::without;
use crate::error::Result;
use crate::runner::Runner;
use crate::{Hidden, Model, Outcomes};

/// With fewer rows, the validation error is mostly chance.
const ROWS_FOR_VALIDATION: usize = 30;

pub(super) fn learn(material: &Material, mut random: Random, runner: Runner) -> Result<Learned> {
    let options = material.lesson.options;
    if options.network.hidden == Some(Hidden::Auto) {
        return size::learn(material, &size::candidates(options), random.fork(), runner);
    }
    let plans = match material.lesson.from {
        Some(model) => continued(model, |shape| plan(material, shape)),
        None => copies(material, plan(material, Plan::shape(material, &Plan::hidden(options))?)),
    };
    train(material, plans, random, runner)
}

pub(super) fn plan(material: &Material, shape: Shape) -> Plan {
    let (options, rows) = (material.lesson.options, material.len());
    let method = Plan::method(options, &shape, rows);
    Plan::stated(options, shape, method, rows)
}

/// A plan and a share for each of a model's members, from where it stands.
pub(crate) fn continued(model: &Model, plan: impl Fn(Shape) -> Plan) -> Vec<(Plan, f64)> {
    let resumed = |network: &bpfit_engine::Network| Plan {
        start: Some(network.weights().to_vec()),
        ..plan(network.shape().clone())
    };
    model.members.iter().map(|member| (resumed(&member.network), member.share)).collect()
}

pub(crate) fn copies(material: &Material, plan: Plan) -> Vec<(Plan, f64)> {
    let count = material.lesson.options.training.members.unwrap_or(1);
    vec![(plan, 1.0 / count as f64); count]
}

/// The places, among `places`, of the rows that choose this plan's best epoch.
pub(super) fn validation(material: &Material, plan: &Plan, places: &[u32], random: &mut Random) -> Result<Vec<u32>> {
    let (splitter, rows) = (material.splitter(), crate::data::pick(material.lesson.rows, places));
    let to_spare = rows.len() >= ROWS_FOR_VALIDATION && splitter.can_divide(&rows);
    splitter.hold_out(&rows, material.lesson.options.validation_share(Some(plan.training.method), to_spare), random)
}

/// Each member has validation rows of its own.
pub(crate) fn train(
    material: &Material,
    plans: Vec<(Plan, f64)>,
    mut random: Random,
    runner: Runner,
) -> Result<Learned> {
    runner.begin(
        "training",
        plans.iter().map(|(plan, _)| plan.training.epochs.saturating_mul(plan.restarts)).fold(0, usize::saturating_add),
    );
    let jobs: Vec<_> = plans.into_iter().map(|plan| (plan, random.fork(), random.fork())).collect();
    let results = runner.each(jobs, |((plan, share), mut splitting, random), runner| {
        let held = validation(material, &plan, &material.all(), &mut splitting)?;
        let fitted = plan.train(material, &without(material.len(), &held), &held, random, runner)?;
        let held_out = material.outcomes(material.outputs(&fitted.network, &held), &held);
        Ok(((fitted, share), held_out))
    })?;
    let (networks, held_out): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    Ok(Learned::of(&material.coding, &networks, Outcomes::joined(held_out).as_ref().and_then(calibrate)))
}

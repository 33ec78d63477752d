//! Finds the flags that would do nothing beside the others.

use bpfit_engine::{Method, Mode};

use super::{Hidden, Job, LossKind, MethodChoice, Options, Start};
use crate::error::{Result, refuse};

/// A flag that would do nothing, and why.
pub(crate) struct Idle {
    pub flag: &'static str,
    pub why: String,
}

impl Idle {
    pub fn refuse<A>(&self) -> Result<A> {
        refuse!(Usage, "--{} would do nothing: {}", self.flag, self.why)
    }
}

impl Options {
    /// Takes out the flags that would do nothing, and says which they were.
    pub(crate) fn remove_idle(&mut self, job: Job) -> Vec<Idle> {
        let (method, mode, automatic) = (self.method(), self.mode(), self.is_automatic());
        let Self { data, splits, network, training } = self;
        let mut idle = Vec::new();
        macro_rules! drop_if {
            ($condition:expr, $why:expr, $($flag:literal: $field:expr),+) => {
                if $condition {
                    $(if std::mem::take(&mut $field) != default_of(&$field) {
                        idle.push(Idle { flag: $flag, why: $why.to_string() });
                    })+
                }
            };
        }
        let is = |methods: &[Method]| method.is_some_and(|method| methods.contains(&method));
        let name = method.map_or("the automatic method", Method::name);
        let (bp, adam, formula) = (is(&[Method::Bp]), is(&[Method::Adam]), job == Job::Formula);
        let alias = matches!(training.method, Some(MethodChoice::BatchDescent { .. }));
        let no_momentum = matches!(training.method, Some(MethodChoice::BatchDescent { momentum: false, .. }));

        drop_if!(formula, "a formula has no columns to choose",
            "target": data.target, "inputs": data.inputs, "ignore": data.ignore, "categorical": data.categorical,
            "task": data.task, "row-weights": data.row_weights, "class-weights": data.class_weights);
        drop_if!(formula, "a formula's points are never split",
            "test": splits.test, "validation": splits.validation, "patience": splits.patience, "folds": splits.folds,
            "split": splits.split, "group": splits.group, "ordered": splits.ordered);
        drop_if!(formula, "a formula always gets one small network", "simple": training.simple);
        drop_if!(!automatic && !formula, "it is for the automatic fit, and other flags fix the network or its training",
            "effort": training.effort, "simple": training.simple);
        let sized = network.from.is_some() || matches!(network.hidden, Some(Hidden::Units(_)));
        drop_if!(formula && sized, "it limits how far the network grows, and its size is fixed", "effort": training.effort);
        drop_if!(network.from.is_some(), "--from keeps the model's networks and scaling",
            "hidden": network.hidden, "activation": network.activation, "output-activation": network.output_activation,
            "scale": network.scale, "init": network.init, "restarts": training.restarts, "members": training.members,
            "inputs": data.inputs, "ignore": data.ignore, "categorical": data.categorical, "task": data.task);
        drop_if!(network.hidden == Some(Hidden::Units(vec![])), "there are no hidden layers", "activation": network.activation);
        drop_if!(!matches!(network.init, Some(Start::Searched(_))), "it is for --init ga, pso and anneal",
            "population": network.population, "generations": network.generations);
        drop_if!(!bp, format!("only bp has modes, and the method is {name}"), "mode": training.mode);
        drop_if!(alias && training.mode != Some(Mode::Batch), "MATLAB's methods always use batch mode", "mode": training.mode);
        drop_if!(!(bp && mode == Mode::Block), "it is for bp with --mode block",
            "block-size": training.block_size, "block-goal": training.block_goal);
        drop_if!(!(adam || (bp && mode == Mode::Minibatch)), "it is for adam, and for bp with --mode minibatch",
            "batch-size": training.batch_size);
        drop_if!(!is(&[Method::Bp, Method::Adaptive, Method::Adam]), format!("{name} works out its own steps"),
            "rate": training.rate, "momentum": training.momentum);
        drop_if!(no_momentum, "traingd and traingda have none; use traingdm or traingdx", "momentum": training.momentum);
        drop_if!(!(bp || adam), format!("{name} works out its own steps"), "schedule": training.schedule);
        drop_if!(is(&[Method::Bayes]), "bayes finds the decay itself; use lm to state one", "weight-decay": training.weight_decay);
        drop_if!(training.loss != Some(LossKind::Huber), "it is for --loss huber", "huber-delta": training.huber_delta);
        drop_if!(training.goal.is_none() && training.block_goal.is_none(), "there is no --goal", "goal-metric": training.goal_metric);
        let unvalidated = splits.validation.map_or(is(&[Method::Bayes]), |share| share == 0.0);
        drop_if!(unvalidated, "there are no validation rows; give --validation 0.15", "patience": splits.patience);
        idle
    }
}

fn default_of<A: Default>(_: &A) -> A {
    A::default()
}

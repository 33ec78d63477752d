//! What follows from the options that are stated, for those that are not.

use bpfit_engine::{Goal, Method, Metric, Mode};

use super::{MethodChoice, Options};

const USUAL_VALIDATION_SHARE: f64 = 0.15;

impl Options {
    /// The method that is named, or that the other flags call for.
    pub(crate) fn method(&self) -> Option<Method> {
        let given = &self.training;
        match given.method {
            Some(MethodChoice::Named(method) | MethodChoice::BatchDescent { method, .. }) => Some(method),
            _ if given.mode.is_some() || given.block_size.is_some() || given.momentum.is_some() => Some(Method::Bp),
            _ if given.rate.is_some() || given.batch_size.is_some() || given.schedule.is_some() => Some(Method::Adam),
            _ => None,
        }
    }

    pub(crate) fn mode(&self) -> Mode {
        let given = &self.training;
        match given.method {
            Some(MethodChoice::BatchDescent { .. }) => Mode::Batch,
            _ if given.block_size.is_some() => given.mode.unwrap_or(Mode::Block),
            _ if given.batch_size.is_some() => given.mode.unwrap_or(Mode::Minibatch),
            _ => given.mode.unwrap_or(Mode::Online),
        }
    }

    /// The share of the training rows that picks the best epoch. Unless it is asked for, that takes rows to spare.
    pub(crate) fn validation_share(&self, method: Option<Method>, rows_to_spare: bool) -> f64 {
        let useful = rows_to_spare && method != Some(Method::Bayes) && self.training.goal.is_none();
        let wanted = self.splits.patience.is_some() || useful;
        self.splits.validation.unwrap_or(if wanted { USUAL_VALIDATION_SHARE } else { 0.0 })
    }

    /// Whether nothing is stated about the network or its trainer, so that the automatic procedure is free to choose.
    pub(crate) fn is_automatic(&self) -> bool {
        let (network, training, splits) = (&self.network, &self.training, &self.splits);
        let stated = [
            self.method().is_some(),
            network.hidden.is_some() || network.activation.is_some() || network.output_activation.is_some(),
            network.init.is_some() || network.from.is_some(),
            training.epochs.is_some() || training.goal.is_some() || training.weight_decay.is_some(),
            training.restarts.is_some() || training.members.is_some(),
            splits.validation.is_some() || splits.patience.is_some(),
        ];
        !stated.contains(&true)
    }

    pub(crate) fn goal(&self) -> Option<Goal> {
        self.training.goal.map(|value| Goal { metric: self.training.goal_metric.unwrap_or(Metric::Max), value })
    }
}

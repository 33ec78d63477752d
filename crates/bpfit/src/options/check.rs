//! Refuses options that are out of range or would do nothing.

use super::idle::Idle;
use super::{ClassWeights, Hidden, Options, Rate, Test};
use crate::error::{Result, check_counts, refuse};
use crate::runner::MOST_THREADS;

const MOST_NETWORKS: usize = 10_000;
const MOST_LAYERS: usize = 100;

/// What the options are for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Job {
    Table,
    Formula,
}

impl Options {
    pub(crate) fn check(&self, job: Job) -> Result<()> {
        self.check_ranges()?;
        self.clone().remove_idle(job).first().map_or(Ok(()), Idle::refuse)
    }

    fn check_ranges(&self) -> Result<()> {
        let (network, training, splits) = (&self.network, &self.training, &self.splits);
        let rate = if let Some(Rate::Fixed(rate)) = training.rate { Some(rate) } else { None };
        let test = if let Some(Test::Fraction(share)) = splits.test { Some(share) } else { None };
        let positive = [("rate", rate), ("huber-delta", training.huber_delta), ("time-limit", training.time_limit)];
        let sizes =
            [("goal", training.goal), ("block-goal", training.block_goal), ("weight-decay", training.weight_decay)];
        let shares = [("test", test), ("validation", splits.validation), ("momentum", training.momentum)];
        for (flags, range, wanted) in [
            (positive, f64::MIN_POSITIVE..f64::INFINITY, "above 0"),
            (sizes, 0.0..f64::INFINITY, "0 or more"),
            (shares, 0.0..1.0, "at least 0 and below 1"),
        ] {
            if let Some((flag, Some(value))) =
                flags.iter().find(|(_, value)| value.is_some_and(|v| !range.contains(&v)))
            {
                refuse!(Usage, "--{flag} must be {wanted}, not {value}");
            }
        }
        let any = u32::MAX as usize;
        check_counts(&[
            ("epochs", training.epochs, 0, any),
            ("patience", splits.patience, 1, any),
            ("batch-size", training.batch_size, 1, any),
            ("block-size", training.block_size, 1, any),
            ("folds", splits.folds, 2, MOST_NETWORKS),
            ("restarts", training.restarts, 1, MOST_NETWORKS),
            ("members", training.members, 1, MOST_NETWORKS),
            ("population", network.population, 2, MOST_NETWORKS),
            ("generations", network.generations, 1, any),
            ("threads", training.threads, 1, MOST_THREADS),
        ])?;
        let activations = network.activation.as_ref().map_or(1, |given| given.0.len());
        match &network.hidden {
            Some(Hidden::Units(units)) if units.contains(&0) || units.len() > MOST_LAYERS => {
                refuse!(Usage, "--hidden takes up to {MOST_LAYERS} layers, each with at least one unit")
            }
            Some(Hidden::Units(units)) if units.len() == activations => {}
            _ if activations != 1 => {
                refuse!(Usage, "--activation names {activations} layers, so --hidden must give as many")
            }
            _ => {}
        }
        if let Some(ClassWeights::Given(weights)) = &self.data.class_weights
            && let Some((label, _)) = weights.iter().find(|(_, weight)| !(weight.is_finite() && *weight > 0.0))
        {
            refuse!(Usage, "--class-weights: the weight of '{label}' must be above 0");
        }
        if usize::from(splits.ordered) + usize::from(splits.split.is_some() || splits.group.is_some()) > 1
            || (splits.split.is_some() && splits.group.is_some())
        {
            refuse!(Usage, "give only one of --split, --group and --ordered");
        }
        Ok(())
    }
}

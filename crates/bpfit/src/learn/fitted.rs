//! A trained network, and the account that is given of it.

use bpfit_engine::{Method, Mode, Network, Schedule, Stop, Training, Winner};

use super::{Learned, Plan};
use crate::model::{Calibration, Coding};
use crate::{Member, Model, Trained, Tried};

/// A trained network.
#[derive(Debug)]
pub(crate) struct Fitted {
    pub network: Network,
    pub winner: Winner,
    /// The plan, with the step that was found.
    pub plan: Plan,
}

impl Fitted {
    pub fn member(&self, share: f64) -> Member {
        Member { share, network: self.network.clone() }
    }

    /// Describes a model that this network leads.
    pub fn leading(&self, model: &Model, work: f64) -> Trained {
        let (run, shape) = (&self.winner.run, &self.plan.shape);
        Trained {
            method: self.plan.training.method.name(),
            settings: self.plan.describe(),
            layers: shape.sizes(),
            activations: shape.layers().iter().map(|layer| layer.activation).collect(),
            weights: model.weight_count(),
            members: model.members.len(),
            epochs: run.epochs(),
            kept_epoch: run.kept().map_or(0, |record| record.epoch),
            stop: run.stop().unwrap_or(Stop::Epochs),
            work,
            dropped_starts: self.winner.dropped,
            effective_weights: run.effective_weights(),
            validation_rows: run.kept().and_then(|record| record.validation).map_or(0, |errors| errors.rows),
            tried: vec![],
            history: run.history().records().to_vec(),
        }
    }
}

impl Learned {
    /// The model of some networks, each with its share.
    pub fn of(coding: &Coding, networks: &[(Fitted, f64)], calibration: Option<Calibration>) -> Self {
        let members = networks.iter().map(|(fitted, share)| fitted.member(*share)).collect();
        let model = Model::new(coding.clone(), members, calibration);
        // One member that ran away spoils the committee, so it is the one to tell about.
        let diverged = networks.iter().find(|(fitted, _)| fitted.winner.run.stop() == Some(Stop::Diverged));
        let work = networks.iter().map(|(fitted, _)| fitted.winner.work).sum();
        Self { trained: diverged.unwrap_or(&networks[0]).0.leading(&model, work), model }
    }
}

impl Tried {
    pub(crate) fn new(plan: &Plan, error: f64, share: f64) -> Self {
        Self {
            method: plan.training.method.name(),
            layers: plan.shape.sizes(),
            weights: plan.shape.weight_count(),
            error,
            share,
        }
    }
}

impl Plan {
    /// The settings that matter to this method, as flags.
    fn describe(&self) -> String {
        let Training { method, mode, batch_size, rate, momentum, schedule, decay, epochs, .. } = self.training;
        let (bp, adam) = (method == Method::Bp, method == Method::Adam);
        let init = self.search.map_or(self.init.name(), |search| search.method.name());
        let flags = [
            (bp, format!("--mode {mode}")),
            (bp && mode == Mode::Block, format!("--block-size {batch_size}")),
            (adam || (bp && mode == Mode::Minibatch), format!("--batch-size {batch_size}")),
            (bp || adam || method == Method::Adaptive, format!("--rate {} --momentum {momentum}", rate as f32)),
            (schedule != Schedule::Constant, format!("--schedule {schedule}")),
            (decay > 0.0, format!("--weight-decay {}", decay as f32)),
            (self.start.is_none(), format!("--init {init}")),
            (self.restarts > 1, format!("--restarts {}", self.restarts)),
            (true, format!("--epochs {epochs}")),
        ];
        flags.into_iter().filter(|(matters, _)| *matters).map(|(_, flag)| flag).collect::<Vec<_>>().join(" ")
    }
}

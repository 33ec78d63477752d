//! The one training loop: goals, validation, best weights, history and stopping.

use std::any::Any;

use crate::curvature::LocalCurvature;
use crate::local::Local;
use crate::simd::Real;
use crate::summed::Summed;
use crate::trainers::{Adam, Adaptive, Bp, Epoch, Lbfgs, Lm, Rprop, Scg, Step, Trainer};
use crate::{
    Control, Error, Errors, History, Loss, Method, Objective, Parts, Precision, Problem, Random, Record, Training,
    choices,
};

/// No useful weight is this large, and outputs stay finite below it.
const LARGEST_WEIGHT: f64 = 1e15;
/// Below this share of the targets' variance, the rounding in an f32 JᵀJ starts to cost accuracy.
const TIGHT_FIT: f64 = 1e-4;
/// Rows times weights below which f32 saves nothing worth having.
const SMALL_JOB: usize = 20_000;

choices! {
    /// Why a run ended.
    Stop {
        /// The goal was met.
        Goal = "goal",
        /// The epoch cap was reached.
        Epochs = "epochs",
        /// The validation loss stopped improving.
        Validation = "validation",
        /// No step lowers the loss any more.
        Converged = "converged",
        /// The weights or the loss ran away.
        Diverged = "diverged",
        /// The budget of work was spent.
        Work = "work",
        /// The time limit passed.
        TimeLimit = "time-limit",
        /// The caller cancelled.
        Interrupted = "interrupted",
    }
}

/// One start's way through training. It can be advanced in stages, so that poor starts can be dropped early.
#[derive(Debug)]
pub struct Run {
    /// Its state while the run is paused. The objective's much larger scratch memory is not kept.
    trainer: Option<Box<dyn Any + Send + Sync>>,
    latest: Vec<f64>,
    kept: Vec<f64>,
    kept_record: Option<Record>,
    kept_score: f64,
    history: History,
    random: Random,
    epochs: usize,
    work: f64,
    needs_f64: bool,
    effective_weights: Option<f64>,
    stop: Option<Stop>,
}

impl Run {
    /// A run from these weights. `random` shuffles the rows.
    pub fn new(weights: Vec<f64>, random: Random) -> Self {
        Self {
            trainer: None,
            kept: weights.clone(),
            latest: weights,
            kept_record: None,
            kept_score: f64::INFINITY,
            history: History::new(),
            random,
            epochs: 0,
            work: 0.0,
            needs_f64: false,
            effective_weights: None,
            stop: None,
        }
    }

    /// Trains to the end.
    pub fn finish(&mut self, problem: Problem, training: &Training, control: Control) -> Result<Stop, Error> {
        self.advance(problem, training, control, training.epochs)?;
        Ok(self.stop.unwrap_or(Stop::Epochs))
    }

    /// Trains to the end on rows that lie elsewhere, by a method that takes one step for all of them.
    pub fn finish_summed(
        &mut self,
        parts: Parts,
        loss: Loss,
        training: &Training,
        control: Control,
    ) -> Result<Stop, Error> {
        let (count, curved) = (self.latest.len(), matches!(training.method, Method::Lm | Method::Bayes));
        let (mut objective, mut validate) = (Summed::new(parts, count, curved)?, |at: &[f64]| parts.validate(at));
        let stage = Stage { training, control, pause: training.epochs, floor: None, validate: &mut validate };
        if curved {
            self.drive(stage, &mut objective, |_, _| Lm::new(training, loss, count));
        } else {
            self.drive_by_gradient(stage, &mut objective)?;
        }
        Ok(self.stop.unwrap_or(Stop::Epochs))
    }

    /// Trains until the end or until epoch `pause`.
    pub fn advance(
        &mut self,
        problem: Problem,
        training: &Training,
        control: Control,
        pause: usize,
    ) -> Result<(), Error> {
        let expected = problem.shape.weight_count();
        if self.latest.len() != expected {
            return Err(Error::WrongWeights { expected, found: self.latest.len() });
        }
        self.needs_f64 |= training.method == Method::Bp || problem.train.len() * expected < SMALL_JOB;
        while self.stop.is_none() && (self.epochs < pause || self.kept_record.is_none()) {
            match training.precision.unwrap_or(if self.needs_f64 { Precision::F64 } else { Precision::F32 }) {
                Precision::F32 => self.train_in::<f32>(problem, training, control, pause)?,
                Precision::F64 => self.train_in::<f64>(problem, training, control, pause)?,
            }
        }
        Ok(())
    }

    fn train_in<T: Real>(
        &mut self,
        problem: Problem,
        training: &Training,
        control: Control,
        pause: usize,
    ) -> Result<(), Error> {
        let local = || Local::<T>::new(problem, control, training.isa, training.threads);
        let mut objective = local()?;
        let mut validator = if problem.validation.is_empty() { None } else { Some(local()?) };
        let mut validate = |weights: &[f64]| {
            validator.as_mut().map(|local| (local.evaluate_rows(weights, problem.validation), local.take_work()))
        };
        let provisional = T::SINGLE && training.precision.is_none();
        // Adam's own noise is far above that of f32.
        let tight = if training.method == Method::Adam { TIGHT_FIT * TIGHT_FIT } else { TIGHT_FIT };
        let floor = provisional.then(|| tight * problem.spread());
        let stage = Stage { training, control, pause, floor, validate: &mut validate };
        let (count, random) = (self.latest.len(), self.random.clone().fork());
        match training.method {
            Method::Bp => self.drive(stage, &mut objective, |local, start| Bp::new(local, training, start, random)),
            Method::Adam => self.drive(stage, &mut objective, |local, _| Adam::new(local, training, random)),
            Method::Lm | Method::Bayes => {
                let mut curved = LocalCurvature::new(objective, training.threads)?;
                self.drive(stage, &mut curved, |_, _| Lm::new(training, problem.loss, count));
            }
            _ => self.drive_by_gradient(stage, &mut objective)?,
        }
        Ok(())
    }

    /// The methods that ask for nothing but the gradient over all rows.
    fn drive_by_gradient(&mut self, stage: Stage, objective: &mut impl Objective) -> Result<(), Error> {
        let (training, count) = (stage.training, self.latest.len());
        match training.method {
            Method::Adaptive => self.drive(stage, objective, |_, _| Adaptive::new(training, count)),
            Method::Rprop => self.drive(stage, objective, |_, _| Rprop::new(training, count)),
            Method::Scg => self.drive(stage, objective, |_, _| Scg::new(training, count)),
            Method::Lbfgs => self.drive(stage, objective, |_, _| Lbfgs::new(training, count)),
            _ => return Err(Error::WrongSamples("this method needs them in memory")),
        }
        Ok(())
    }

    fn drive<O: Objective, R: Trainer<O>>(
        &mut self,
        mut stage: Stage,
        objective: &mut O,
        new: impl FnOnce(&O, &[f64]) -> R,
    ) {
        let paused = self.trainer.take().and_then(|trainer| trainer.downcast::<R>().ok());
        let mut trainer = paused.unwrap_or_else(|| Box::new(new(objective, &self.latest)));
        let Stage { training, control, .. } = stage;
        if self.kept_record.is_none() {
            let errors = objective.evaluate(&self.latest);
            self.stop = self.review(&mut stage, errors);
        }
        while self.stop.is_none() && self.epochs < stage.pause {
            let epoch = Epoch { index: self.epochs, of: training.epochs };
            let errors = match trainer.epoch(objective, &mut self.latest, epoch) {
                Step::Exact(errors) => Some(errors),
                Step::Running(_) if training.goal.is_some() => Some(objective.evaluate(&self.latest)),
                Step::Running(errors) => Some(errors),
                Step::Stalled => None,
            };
            self.work += objective.take_work();
            self.effective_weights = trainer.effective_weights();
            self.stop = match errors {
                Some(errors) => {
                    self.epochs += 1;
                    self.review(&mut stage, errors)
                }
                None => control.halted().or(stage.floor.is_none().then_some(Stop::Converged)),
            };
            if stage.floor.is_some_and(|floor| errors.is_none_or(|errors| errors.loss() < floor)) {
                self.needs_f64 = true;
                trainer.forget_costs();
                break;
            }
        }
        self.trainer = self.stop.is_none().then_some(trainer);
    }

    /// Records the latest weights' errors, keeps those weights if they are the best, and decides whether to stop.
    fn review(&mut self, stage: &mut Stage, train: Errors) -> Option<Stop> {
        let Stage { training, control, .. } = *stage;
        let validation = (stage.validate)(&self.latest).map(|(errors, work)| {
            self.work += work;
            errors
        });
        let record = Record { epoch: self.epochs, train, validation };
        let bounded = self.latest.iter().fold(true, |all, weight| all & (weight.abs() < LARGEST_WEIGHT));
        if !(bounded && train.total_loss.is_finite()) {
            self.kept_record.get_or_insert(record);
            return control.halted().or(Some(Stop::Diverged));
        }
        self.history.push(record);
        if let Some(progress) = control.progress {
            progress(&record);
        }
        let met = training.goal.is_some_and(|goal| goal.is_met(&train));
        let score = validation.map(|errors| errors.loss()).or(training.goal.map(|goal| train.measure(goal.metric)));
        if met || self.kept_record.is_none() || score.is_none_or(|score| score < self.kept_score) {
            self.kept.copy_from_slice(&self.latest);
            (self.kept_record, self.kept_score) = (Some(record), score.unwrap_or(train.loss()));
        }
        let waited = self.epochs - self.kept_record.map_or(0, |kept| kept.epoch);
        let reasons = [
            (met, Stop::Goal),
            (self.epochs >= training.epochs, Stop::Epochs),
            (validation.is_some() && waited >= training.patience.max(1), Stop::Validation),
            (self.work >= training.work_limit, Stop::Work),
        ];
        reasons.into_iter().find_map(|(holds, stop)| holds.then_some(stop)).or_else(|| control.halted())
    }

    /// The weights that met the goal; or else the best by validation loss, or by the goal's measure, or the last.
    pub fn weights(&self) -> &[f64] {
        &self.kept
    }

    /// The epoch that [`Run::weights`] come from, with its errors.
    pub fn kept(&self) -> Option<&Record> {
        self.kept_record.as_ref()
    }

    /// What those weights were chosen by; lower is better.
    pub fn score(&self) -> f64 {
        self.kept_score
    }

    /// The learning curve.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The epochs run so far.
    pub fn epochs(&self) -> usize {
        self.epochs
    }

    /// The multiply-adds done so far.
    pub fn work(&self) -> f64 {
        self.work
    }

    /// γ, the number of weights that the data determines, if the method is `bayes`.
    pub fn effective_weights(&self) -> Option<f64> {
        self.effective_weights
    }

    /// Why it ended, if it has.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }
}

/// What stays the same while one trainer runs.
struct Stage<'a> {
    training: &'a Training,
    control: Control<'a>,
    pause: usize,
    /// While f32 is on trial: the loss below which f64 takes over. It also takes over from a stall.
    floor: Option<f64>,
    validate: &'a mut dyn FnMut(&[f64]) -> Validated,
}

/// The validation errors, and the work that they took.
type Validated = Option<(Errors, f64)>;

//! Adds points where the error is worst, and units where points are not enough, until the goal holds.

use bpfit_engine::{Activation, Goal, Method, Metric, Random, Stop};

use super::Approximation;
use super::pool::Pool;
use super::{single, starts};
use crate::data::Dataset;
use crate::error::Result;
use crate::learn::{self, Learned, Material, Plan};
use crate::model::Coding;
use crate::runner::Runner;
use crate::statistics::{extremes, largest_at};
use crate::{Effort, Model, Outcomes, Scale, Tried};

/// The first training points.
const FIRST_POINTS: (usize, usize) = (65, 400);
/// About the error of an activation in f32. As a ridge, it weighs an output weight's rounding against its gain.
const F32_RIDGE: f64 = 1e-6;
/// However much of the goal rounding takes up, training aims no lower than this share of it.
const LEAST_AIM: f64 = 0.1;
const POINTS_PER_WEIGHT: usize = 4;
/// Training and the pool aim this far under the goal, so that it holds between their points too.
const MARGINS: (f64, f64) = (0.9, 0.97);
/// Without a goal, the largest error may be this share of the function's range.
const USUAL_GOAL: f64 = 1e-3;
/// New points of the pool around each new training point.
const NEIGHBOURS: usize = 4;
const MOST_ROUNDS: usize = 12;
/// More units do not help once this many sizes have failed by rounding alone.
const MOST_BLURRED: usize = 3;
const MOST_UNITS: usize = 400;
/// Multiply-adds after which the network stops growing: some seconds.
const NORMAL_WORK: f64 = 2e11;
const EPOCHS_PER_START: usize = 300;

/// A measure over many points. A sum is brought to the number of training points, which is what its goal refers to.
pub(super) fn measure(metric: Metric, outcomes: &Outcomes, training_points: usize) -> f64 {
    let errors = outcomes.errors();
    let value = if metric == Metric::Sse {
        errors.measure(Metric::Mse) * training_points as f64
    } else {
        errors.measure(metric)
    };
    value.min(f64::INFINITY)
}

struct Attempt {
    learned: Learned,
    error: f64,
    holds: bool,
    /// How many of the points it was trained on; later ones are only ever appended.
    points: usize,
}

struct Refiner<'a> {
    task: Approximation<'a>,
    goal: Goal,
    coding: Coding,
    /// Absent if the grid is stated.
    pool: Option<Pool>,
    points: Vec<f64>,
    random: Random,
    work: f64,
    /// The allowance for f32 that the network in hand needs, if that is asked for.
    rounding: f64,
    tried: Vec<Tried>,
}

/// The model, its training points, and the dense points that were searched for errors unless the grid is stated.
pub(super) fn learn(
    task: Approximation,
    mut random: Random,
    runner: Runner,
) -> Result<(Learned, Dataset<'static>, Option<Dataset<'static>>)> {
    let (sampling, given) = (task.sampling, &task.options.training);
    let points = sampling
        .samples
        .map_or_else(|| sampling.grid_within(task.by_variables(FIRST_POINTS)), |side| sampling.grid(side));
    let pool = sampling.samples.is_none().then(|| Pool::new(task, &points, &mut random)).transpose()?;
    let first = task.sample(&points)?;
    let known = pool.as_ref().map_or(&first, |pool| &pool.known);
    let [low, high] = extremes(&known.targets[0].values);
    let goal = task.options.goal().unwrap_or(Goal { metric: Metric::Max, value: USUAL_GOAL * (high - low) });
    let coding = task.lesson(known).coding(Some(Scale::MinMax))?;
    let mut refiner = Refiner { task, goal, coding, pool, points, random, work: 0.0, rounding: 0.0, tried: vec![] };
    let budget = NORMAL_WORK * given.effort.unwrap_or(Effort::Normal).factor();
    let best = if task.may_grow() {
        refiner.grow(budget, runner)?
    } else {
        refiner.attempt(&Plan::hidden(task.options), None, runner)?
    };

    let Attempt { mut learned, holds, points, .. } = best;
    let trained = &mut learned.trained;
    trained.work = refiner.work;
    trained.stop = match runner.control.halted() {
        _ if holds => Stop::Goal,
        Some(stop) => stop,
        None if task.may_grow() || trained.stop == Stop::Goal => Stop::Work,
        None => trained.stop,
    };
    if task.may_grow() {
        refiner.tried.reverse();
        refiner.tried.sort_by_key(|tried| tried.weights);
        refiner.tried.dedup_by_key(|tried| tried.weights);
        refiner.tried.iter_mut().for_each(|tried| tried.share = f64::from(tried.layers == trained.layers));
        trained.tried = refiner.tried;
    }
    Ok((learned, task.sample(&refiner.points[..points * sampling.ranges.len()])?, refiner.pool.map(|pool| pool.known)))
}

impl Refiner<'_> {
    /// Grows by a quarter at a time, and then takes units away for as long as the goal still holds.
    fn grow(&mut self, budget: f64, runner: Runner) -> Result<Attempt> {
        let (mut too_few, mut units) = (0, 1);
        let mut best = self.attempt(&[units], None, runner)?;
        let may_go_on = |work: f64| work < budget && runner.control.halted().is_none();
        let mut blurred = 0;
        while !best.holds && units < MOST_UNITS && blurred < MOST_BLURRED && may_go_on(self.work) {
            (too_few, units) = (units, (units + 1).max(units * 5 / 4));
            let next = self.attempt(&[units], Some(&best.learned.model), runner)?;
            blurred += usize::from(next.learned.trained.stop == Stop::Goal && self.rounding > self.goal.value);
            if next.holds || next.error < best.error {
                best = next;
            }
        }
        // A size that failed from scratch often succeeds from a larger network that is known to be good.
        let mut step = units - too_few;
        while best.holds && step > units / 20 && step < units && may_go_on(self.work) {
            match self.attempt(&[units - step], Some(&best.learned.model), runner)? {
                next if next.holds => (best, units) = (next, units - step),
                _ => step /= 2,
            }
        }
        Ok(best)
    }

    /// Trains one size of network, adding points for as long as they are what it lacks.
    fn attempt(&mut self, hidden: &[usize], neighbour: Option<&Model>, runner: Runner) -> Result<Attempt> {
        let variables = self.task.sampling.ranges.len();
        if self.pool.is_some() {
            let weights: usize =
                [variables].iter().chain(hidden).zip(hidden).map(|(below, units)| (below + 2) * units).sum();
            let lacking = (POINTS_PER_WEIGHT * weights.min(100_000)).saturating_sub(self.points.len() / variables);
            self.points.extend(self.task.sampling.scattered(lacking, &mut self.random));
        }
        self.rounding = 0.0;
        let mut last: Option<Attempt> = None;
        for round in 1.. {
            let dataset = self.task.sample(&self.points)?;
            let material = self.task.lesson(&dataset).encode(self.coding.clone())?;
            let earlier = last.as_ref().map(|last| &last.learned.model);
            let learned = self.train(&material, hidden, earlier, neighbour, runner)?;
            if let Some(pool) = self.pool.as_mut().filter(|_| learned.trained.stop == Stop::Goal) {
                // Each network that might be the answer meets some points that none before it has.
                pool.surround(self.task, &self.points, 1, &mut self.random)?;
            }
            let judged = self.pool.as_ref().map_or(&dataset, |pool| &pool.known);
            let outcomes = Outcomes::of(&learned.model, judged, &judged.rows);
            if self.task.in_f32 && learned.trained.stop == Stop::Goal {
                self.rounding = single::allowance(&learned.model, &dataset);
            }
            let error = measure(
                self.goal.metric,
                &self.task.judged(&learned.model, outcomes.clone(), &dataset),
                material.len(),
            );
            let holds = error <= self.goal.value * if self.pool.is_some() { MARGINS.1 } else { 1.0 }
                && learned.trained.stop == Stop::Goal;
            let go_on =
                !holds && learned.trained.stop == Stop::Goal && round < MOST_ROUNDS && self.add_worst(&outcomes)?;
            last = Some(Attempt { learned, error, holds, points: material.len() });
            if !go_on {
                break;
            }
        }
        let last = last.ok_or(crate::Error::Interrupted)?;
        let crate::Trained { method, layers, weights, .. } = last.learned.trained.clone();
        self.tried.push(Tried { method, layers, weights, error: last.error, share: 0.0 });
        Ok(last)
    }

    /// Adds the worst point of the pool, and others picked at random from those that are nearly as bad.
    fn add_worst(&mut self, outcomes: &Outcomes) -> Result<bool> {
        let aim = self.aim();
        let Some(pool) = &mut self.pool else { return Ok(false) };
        let variables = self.task.sampling.ranges.len();
        let misses: Vec<f64> = outcomes.predicted.iter().zip(&outcomes.actual).map(|(a, b)| (a - b).abs()).collect();
        let worst = largest_at(&misses);
        let bad = if self.goal.metric == Metric::Max { aim } else { 0.3 * misses[worst] };
        let mut others: Vec<usize> = (0..misses.len()).filter(|&point| misses[point] > bad).collect();
        self.random.shuffle(&mut others);
        others.truncate(self.points.len() / variables / 8);
        let added: Vec<f64> = [worst].into_iter().chain(others).flat_map(|row| pool.point(row)).copied().collect();
        pool.surround(self.task, &added, NEIGHBOURS, &mut self.random)?;
        self.points.extend(added);
        Ok(true)
    }

    /// The goal on the training points.
    fn aim(&self) -> f64 {
        let margin = if self.pool.is_some() { MARGINS.0 } else { 1.0 };
        let room = if let Metric::Max | Metric::Rmse = self.goal.metric { self.rounding } else { 0.0 };
        margin * (self.goal.value - room).max(LEAST_AIM * self.goal.value)
    }

    /// Keeps output weights from growing huge for gains far below the goal.
    fn ridge(&self) -> f64 {
        let Goal { metric, value } = self.goal;
        let tolerance = if let Metric::Max | Metric::Rmse = metric { value } else { value.sqrt() };
        (1e-3 * tolerance * self.coding.outputs.first_scaling().factor())
            .clamp(if self.task.in_f32 { F32_RIDGE } else { 1e-14 }, 1e-4)
    }

    fn train(
        &mut self,
        material: &Material,
        hidden: &[usize],
        earlier: Option<&Model>,
        neighbour: Option<&Model>,
        runner: Runner,
    ) -> Result<Learned> {
        let task = self.task;
        let mut plans = match earlier {
            Some(model) => learn::continued(model, |shape| Plan { restarts: 1, ..task.plan(shape, material.len()) }),
            None => task.plans(material, hidden)?,
        };
        let goal = Goal { value: self.aim(), ..self.goal };
        for (plan, _) in &mut plans {
            plan.training.goal = Some(goal);
            if task.may_grow() && plan.training.method == Method::Lm {
                plan.training.epochs = task.options.training.epochs.unwrap_or(EPOCHS_PER_START);
            }
        }
        let mut rivals = vec![plans.clone()];
        let free = task.may_grow() && task.options.network.init.is_none() && plans.len() == 1;
        let plan = Plan { restarts: 1, ..plans.swap_remove(0).0 };
        if free && plan.training.method == Method::Lm && material.lesson.output_activation() == Activation::Linear {
            let (known, ridge) = (earlier.or(neighbour), self.ridge());
            let (starts, work) =
                starts::designed(material, &plan.shape, known, earlier.is_none(), ridge, &mut self.random)?;
            self.work += work;
            rivals.extend(starts.into_iter().map(|start| vec![(Plan { start: Some(start), ..plan.clone() }, 1.0)]));
        }
        runner.begin("growing", rivals.len() * plan.training.epochs);
        let jobs = rivals.into_iter().map(|plans| (plans, self.random.fork())).collect();
        let mut results = runner.each(jobs, |(plans, random), runner| learn::train(material, plans, random, runner))?;
        self.work += results.iter().map(|learned| learned.trained.work).sum::<f64>();
        let closeness = |learned: &Learned| {
            let dataset = material.lesson.dataset;
            -measure(
                goal.metric,
                &task.judged(&learned.model, Outcomes::of(&learned.model, dataset, &dataset.rows), dataset),
                material.len(),
            )
        };
        Ok(results.swap_remove(largest_at(&results.iter().map(closeness).collect::<Vec<_>>())))
    }
}

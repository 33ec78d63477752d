//! Approximates a function on a box, to a stated error.

mod domain;
mod pool;
mod refine;
mod single;
mod starts;

use std::time::Instant;

use bpfit_engine::{Method, Metric, Precision, Random, Shape};

use crate::data::{Dataset, TableLayout, Variable};
use crate::error::{Result, listed, refuse};
use crate::learn::{self, Lesson, Plan};
use crate::options::Job;
use crate::runner::Runner;
use crate::statistics::strided;
use crate::{Accuracy, Encoding, Fit, Formula, Hidden, MethodChoice, Model, Options, Outcomes, Scale, Watch};
pub use domain::{Sampling, VariableRange};

/// Points in the final check for one variable, and for several.
const CHECK_POINTS: (usize, usize) = (4000, 100_000);

/// Something to approximate.
pub trait Function: Sync {
    /// Its value at each point. A point is one value for each variable, and the points follow one another.
    fn values(&self, points: &[f64]) -> Result<Vec<f64>>;

    /// The formula that it is, if it is one, for the model to name.
    fn formula(&self) -> Option<&Formula> {
        None
    }
}

impl Function for Formula {
    fn values(&self, points: &[f64]) -> Result<Vec<f64>> {
        Ok(self.evaluate(points))
    }

    fn formula(&self) -> Option<&Formula> {
        Some(self)
    }
}

impl<F: Fn(&[f64]) -> Result<Vec<f64>> + Sync> Function for F {
    fn values(&self, points: &[f64]) -> Result<Vec<f64>> {
        self(points)
    }
}

impl Sampling {
    /// Reads a formula of these variables, all of which it must use.
    pub fn formula(&self, text: &str) -> Result<Formula> {
        let names: Vec<&str> = self.ranges.iter().map(|range| range.name.as_str()).collect();
        self.check()?;
        let formula = Formula::parse(text, &names)?;
        match (0..names.len()).find(|&index| !formula.uses(index) && names.len() > 1) {
            Some(index) => refuse!(Usage, "--range {0} would do nothing: the formula has no '{0}'", names[index]),
            None => Ok(formula),
        }
    }
}

/// Trains a network on a function. The error is checked on dense points, which is evidence and not proof.
///
/// ```
/// use bpfit::{Options, Sampling, VariableRange, Watch};
///
/// let sampling = Sampling { ranges: vec![VariableRange { name: "x".into(), low: -3.0, high: 3.0 }], samples: None };
/// let bell = sampling.formula("exp(-x^2)")?;
/// let fit = bpfit::approx(&bell, &sampling, &Options::parse(["--goal", "1e-4"])?, Watch::default())?;
/// assert!(fit.model.accuracy().is_some_and(|accuracy| accuracy.error <= 1e-4));
/// # Ok::<(), bpfit::Error>(())
/// ```
pub fn approx(function: &dyn Function, sampling: &Sampling, options: &Options, watch: Watch) -> Result<Fit> {
    options.check(Job::Formula)?;
    Runner::training(&options.training, watch, |runner| approx_with(function, sampling, options, runner))
}

pub(crate) fn approx_with(
    function: &dyn Function,
    sampling: &Sampling,
    options: &Options,
    runner: Runner,
) -> Result<Fit> {
    sampling.check()?;
    let began = Instant::now();
    let from = options.network.from.as_deref().map(Model::load).transpose()?;
    let mut options = options.clone();
    options.splits.validation = Some(0.0);
    // To hold a goal in f32, `lm` needs all the digits that it can get while it trains.
    let in_f32 = options.network.precision == Some(Precision::F32) && sampling.samples.is_none();
    options
        .network
        .precision
        .take_if(|_| in_f32 && options.training.method.is_none_or(|one| one == MethodChoice::Named(Method::Lm)));
    options.network.precision.get_or_insert(Precision::F64);
    let task = Approximation { function, sampling, options: &options, from: from.as_ref(), in_f32 };
    let mut random = Random::new(options.training.seed.unwrap_or(0));
    let check = task.sample(&sampling.scattered(task.by_variables(CHECK_POINTS), &mut random.fork()))?;
    let (mut learned, points, pool) = match sampling.samples {
        Some(side) if !task.may_grow() => {
            let points = task.sample(&sampling.grid(side))?;
            let lesson = task.lesson(&points);
            let material = lesson.encode(lesson.coding(Some(Scale::MinMax))?)?;
            let plans = task.plans(&material, &Plan::hidden(&options))?;
            (learn::train(&material, plans, random, runner)?, points, None)
        }
        _ => refine::learn(task, random, runner)?,
    };
    // After --from, the ranges would also cover the earlier model's, where nothing has been checked.
    for (input, VariableRange { low, high, .. }) in learned.model.coding.inputs.iter_mut().zip(&sampling.ranges) {
        if let Encoding::Number { range, .. } = &mut input.encoding {
            *range = [*low, *high];
        }
    }
    let [train, checked] = [&points, &check].map(|set| Outcomes::of(&learned.model, set, &set.rows));
    let pooled = pool.map(|pool| Outcomes::of(&learned.model, &pool, &pool.rows));
    let all = || [&train, &checked].into_iter().chain(&pooled);
    let largest = all().map(|outcomes| refine::measure(Metric::Max, outcomes, 0)).fold(0.0, f64::max);
    learned.model.accuracy = task.accuracy(&learned.model, largest, &points);
    let holds = options.goal().filter(|_| pooled.is_some()).map(|goal| {
        let mut judged = all().map(|outcomes| task.judged(&learned.model, outcomes.clone(), &points));
        judged.all(|outcomes| refine::measure(goal.metric, &outcomes, points.rows.len()) <= goal.value)
    });
    let mut fit = Fit::new(learned, &options, train, began);
    fit.summary.goal_met = holds.or(fit.summary.goal_met);
    (fit.summary.check, fit.test) = (Some(checked.scores()), Some(checked));
    fit.points = Some([&points, &check].map(columns));
    Ok(fit)
}

fn columns(dataset: &Dataset) -> Vec<Vec<f64>> {
    dataset.inputs.iter().map(|input| input.values.to_vec()).collect()
}

#[derive(Clone, Copy)]
struct Approximation<'a> {
    function: &'a dyn Function,
    sampling: &'a Sampling,
    options: &'a Options,
    from: Option<&'a Model>,
    /// Whether the goal must hold when the model is computed in f32.
    in_f32: bool,
}

impl<'a> Approximation<'a> {
    fn by_variables<A>(self, (one, several): (A, A)) -> A {
        if self.sampling.ranges.len() == 1 { one } else { several }
    }

    fn may_grow(self) -> bool {
        self.from.is_none() && matches!(self.options.network.hidden, None | Some(Hidden::Auto))
    }

    /// The outcomes that the goal is judged by. The training points crowd where the function is hardest.
    fn judged(self, model: &Model, outcomes: Outcomes, training: &Dataset) -> Outcomes {
        if self.in_f32 { single::worsened(outcomes, single::allowance(model, training)) } else { outcomes }
    }

    /// From the largest error on any points. `None` if that is not finite.
    fn accuracy(self, model: &Model, error: f64, training: &Dataset) -> Option<Accuracy> {
        let error_f32 = error + single::allowance(model, training);
        let goal = self.options.goal().filter(|goal| goal.metric == Metric::Max && error <= goal.value);
        let formula = self.function.formula().map(|formula| formula.text.clone());
        let accuracy =
            Accuracy { formula, goal: goal.map(|goal| goal.value), error, error_f32: error_f32.min(f64::MAX) };
        error.is_finite().then_some(accuracy)
    }

    fn lesson(self, dataset: &'a Dataset) -> Lesson<'a> {
        Lesson { dataset, rows: &dataset.rows, options: self.options, from: self.from }
    }

    /// A function has no noise to guard against, so plain `lm` is the usual method.
    fn plan(self, shape: Shape, rows: usize) -> Plan {
        let mut plan = Plan::stated(self.options, shape, self.options.method().unwrap_or(Method::Lm), rows);
        plan.training.epochs = self.options.training.epochs.unwrap_or(1000);
        plan
    }

    fn plans(self, material: &learn::Material, hidden: &[usize]) -> Result<Vec<(Plan, f64)>> {
        Ok(match self.from {
            Some(model) => learn::continued(model, |shape| self.plan(shape, material.len())),
            None => learn::copies(material, self.plan(Plan::shape(material, hidden)?, material.len())),
        })
    }

    /// The function's values at some points, as a table.
    fn sample(self, points: &[f64]) -> Result<Dataset<'static>> {
        let (ranges, values) = (&self.sampling.ranges, self.function.values(points)?);
        let (count, names) = (ranges.len(), || ranges.iter().map(|range| &range.name));
        if values.len() * count != points.len() {
            refuse!(Data, "the function gave {} values for {} points", values.len(), points.len() / count);
        }
        if let Some(at) = values.iter().position(|value| !value.is_finite()) {
            let point: Vec<String> =
                names().zip(&points[at * count..]).map(|(name, value)| format!("{name} = {value}")).collect();
            refuse!(
                Data,
                "the formula is not finite at {}: it gives {}; narrow the --range",
                point.join(", "),
                values[at]
            );
        }
        if let Some(model) = self.from
            && !(model.inputs().iter().map(|input| (&input.name, input.width())).eq(names().zip(std::iter::repeat(1)))
                && model.outputs().count() == 1)
        {
            refuse!(Data, "--from: the model is not one function of {}, in that order", listed(names()));
        }
        let column = |(at, name): (usize, &String)| Variable::numbers(name, at, strided(points, at, count));
        let stated = self.function.formula().and_then(|formula| formula.result.as_deref());
        let mut target = stated.unwrap_or(if names().any(|name| name == "y") { "f" } else { "y" }).to_owned();
        while names().any(|name| *name == target) {
            target.push('_');
        }
        Ok(Dataset {
            source: "the formula".into(),
            inputs: names().enumerate().map(column).collect(),
            rows: (0..values.len() as u32).collect(),
            targets: vec![Variable::numbers(&target, count, values)],
            layout: TableLayout { columns: count + 1, has_header: true, ..TableLayout::default() },
            ..Dataset::default()
        })
    }
}

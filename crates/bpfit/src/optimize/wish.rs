//! What is wanted of the outputs: one to improve, and limits on any.

use serde::Serialize;

use super::OptimizeOptions;
use crate::clauses::{Names, finite};
use crate::error::{Result, refuse};
use crate::statistics::{deviation, strided};

/// What to do with an output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase", tag = "goal", content = "value")]
pub enum Goal {
    /// As large as possible.
    Maximize,
    /// As small as possible.
    Minimize,
    /// As near to this as possible.
    Hit(f64),
}

/// One side of a bound on an output.
pub(super) struct Limit {
    pub output: usize,
    pub bound: f64,
    /// 1 for an upper bound and −1 for a lower one.
    pub side: f64,
    pub typed: String,
}

pub(super) struct Wish {
    pub goal: Goal,
    pub output: usize,
    pub limits: Vec<Limit>,
    /// How much each output varies, which makes them comparable.
    pub units: Vec<f64>,
}

impl Wish {
    pub fn stated(options: &OptimizeOptions, outputs: &[String]) -> Result<Self> {
        let names = |flag| Names { flag, known: outputs };
        let output =
            |flag, name: &str| if name.is_empty() && outputs.len() == 1 { Ok(0) } else { names(flag).find(name) };
        let (goal, output) = match (&options.maximize, &options.minimize, &options.hit) {
            (Some(name), None, None) => (Goal::Maximize, output("maximize", name)?),
            (None, Some(name), None) => (Goal::Minimize, output("minimize", name)?),
            (None, None, Some(text)) => match &names("hit").clauses(std::slice::from_ref(text))?[..] {
                [clause] => (Goal::Hit(clause.number(finite)?), clause.at),
                _ => refuse!(Usage, "--hit takes one output; hold the others with --limit"),
            },
            _ => refuse!(Usage, "give one of --maximize, --minimize and --hit"),
        };
        let mut limits = Vec::new();
        for clause in names("limit").clauses(&options.limit)? {
            for (end, side) in clause.ends(finite)?.into_iter().zip([-1.0, 1.0]) {
                limits.extend(end.map(|bound| Limit { output: clause.at, bound, side, typed: clause.typed.clone() }));
            }
        }
        Ok(Self { goal, output, limits, units: vec![1.0; outputs.len()] })
    }

    /// Takes the units from the predictions for many points, row by row.
    pub fn measure(&mut self, predictions: &[f64]) {
        let count = self.units.len();
        for (output, unit) in self.units.iter_mut().enumerate() {
            *unit =
                Some(deviation(&strided(predictions, output, count))).filter(|unit| unit.is_normal()).unwrap_or(1.0);
        }
    }

    /// What is minimised, and its derivative by the goal's output.
    pub fn cost(&self, outputs: &[f64]) -> (f64, f64) {
        let (value, unit) = (outputs[self.output], self.units[self.output]);
        match self.goal {
            Goal::Maximize => (-value / unit, -1.0 / unit),
            Goal::Minimize => (value / unit, 1.0 / unit),
            Goal::Hit(wanted) => (((value - wanted) / unit).powi(2), 2.0 * (value - wanted) / unit / unit),
        }
    }

    /// Positive if the limit is broken.
    pub fn excess(&self, limit: &Limit, outputs: &[f64]) -> f64 {
        limit.side * (outputs[limit.output] - limit.bound) / self.units[limit.output]
    }

    /// 0 if every limit is met.
    pub fn violation(&self, outputs: &[f64]) -> f64 {
        self.limits.iter().fold(0.0, |sum, limit| sum + self.excess(limit, outputs).max(0.0))
    }
}

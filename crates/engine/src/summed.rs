//! The objective over rows that lie in several places. Each place gives sums, and the sums add up.

use faer::MatMut;
use serde::{Deserialize, Serialize};

use crate::curvature::{System, check_memory, lower_triangle};
use crate::local::Local;
use crate::simd::Real;
use crate::{Control, Curved, Error, Errors, Isa, Objective, Precision, Problem};

/// What one pass over the rows sums. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(crate) enum Depth {
    /// The errors.
    Errors,
    /// The gradient.
    Gradient,
    /// JᵀJ.
    Curvature,
}

/// One pass over the rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pass {
    /// Where to take the sums.
    weights: Vec<f64>,
    /// Which sums.
    depth: Depth,
    /// Over the validation rows, and not the training rows.
    pub validation: bool,
}

/// What a pass gives. The default is that of no rows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sums {
    errors: Errors,
    gradient: Vec<f64>,
    /// The lower triangle, column by column.
    curvature: Vec<f64>,
    work: f64,
}

impl Sums {
    /// Takes in the same pass over other rows.
    pub fn add(&mut self, other: &Self) {
        self.errors.add(other.errors);
        self.work += other.work;
        for (ours, theirs) in [(&mut self.gradient, &other.gradient), (&mut self.curvature, &other.curvature)] {
            ours.resize(ours.len().max(theirs.len()), 0.0);
            ours.iter_mut().zip(theirs).for_each(|(total, part)| *total += part);
        }
    }
}

impl Problem<'_> {
    /// This problem's share of a pass, on one thread.
    pub fn sums(self, pass: &Pass, precision: Precision, isa: Isa) -> Result<Sums, Error> {
        let (expected, found) = (self.shape.weight_count(), pass.weights.len());
        let part = Self { train: if pass.validation { self.validation } else { self.train }, ..self };
        match precision {
            _ if found != expected => Err(Error::WrongWeights { expected, found }),
            _ if part.train.is_empty() => Ok(Sums::default()),
            Precision::F32 => part.sums_in::<f32>(pass, isa),
            Precision::F64 => part.sums_in::<f64>(pass, isa),
        }
    }

    fn sums_in<T: Real>(self, Pass { weights, depth, .. }: &Pass, isa: Isa) -> Result<Sums, Error> {
        let (mut local, mut sums) = (Local::<T>::new(self, Control::default(), isa, 1)?, Sums::default());
        if *depth == Depth::Errors {
            sums.errors = local.evaluate(weights);
        } else {
            local.weights.set(weights);
            sums.errors = local.sum_gradients(self.train);
            sums.gradient = local.gradient.iter().map(|sum| sum.wide()).collect();
        }
        if *depth == Depth::Curvature {
            sums.curvature = lower_triangle(&mut local)?;
        }
        Ok(Sums { work: local.take_work(), ..sums })
    }
}

/// Rows that only their sums are known of.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    /// Makes a pass over all of them, or gives `None` if that fails. The run then ends soon.
    pub sum: &'a dyn Fn(Pass) -> Option<Sums>,
    /// Whether some are validation rows.
    pub validated: bool,
}

impl Parts<'_> {
    fn pass(self, weights: &[f64], depth: Depth, validation: bool) -> Sums {
        let failed = || Sums { errors: Errors::UNKNOWN, ..Sums::default() };
        (self.sum)(Pass { weights: weights.to_vec(), depth, validation }).unwrap_or_else(failed)
    }

    /// The validation errors, and the work that they took.
    pub(crate) fn validate(self, weights: &[f64]) -> Option<(Errors, f64)> {
        self.validated.then(|| self.pass(weights, Depth::Errors, true)).map(|sums| (sums.errors, sums.work))
    }
}

pub(crate) struct Summed<'a> {
    parts: Parts<'a>,
    /// With curvature, JᵀJ comes along with each gradient, which saves a pass.
    depth: Depth,
    system: System,
    /// Where the system was summed.
    linearised_at: Vec<f64>,
    work: f64,
}

impl<'a> Summed<'a> {
    pub fn new(parts: Parts<'a>, weights: usize, curved: bool) -> Result<Self, Error> {
        let (depth, order) = if curved { (Depth::Curvature, weights) } else { (Depth::Gradient, 0) };
        check_memory(weights, order)?;
        Ok(Self { parts, depth, system: System::new(order), linearised_at: vec![], work: 0.0 })
    }

    fn pass(&mut self, weights: &[f64], depth: Depth) -> Sums {
        let sums = self.parts.pass(weights, depth, false);
        self.work += sums.work;
        if depth == Depth::Curvature {
            self.system.fill(&sums.curvature);
            weights.clone_into(&mut self.linearised_at);
        }
        sums
    }
}

impl Objective for Summed<'_> {
    fn evaluate(&mut self, weights: &[f64]) -> Errors {
        self.pass(weights, Depth::Errors).errors
    }

    fn gradient(&mut self, weights: &[f64], gradient: &mut [f64]) -> Errors {
        let sums = self.pass(weights, self.depth);
        gradient.iter_mut().zip(sums.gradient).for_each(|(mean, sum)| *mean = sum / sums.errors.rows as f64);
        sums.errors
    }

    fn take_work(&mut self) -> f64 {
        std::mem::take(&mut self.work)
    }
}

impl Curved for Summed<'_> {
    fn linearise(&mut self, weights: &[f64]) {
        if self.linearised_at != weights {
            self.pass(weights, Depth::Curvature);
        }
    }

    fn solve(&mut self, damping: f64, vector: &mut [f64]) -> bool {
        let (solvable, count) = (self.system.factorise(damping), vector.len());
        if solvable {
            self.system.solve(MatMut::from_column_major_slice_mut(vector, count, 1));
        }
        solvable
    }

    fn effective_weights(&mut self, damping: f64) -> Option<f64> {
        self.system.factorise(damping).then(|| self.system.effective_weights(damping))
    }
}

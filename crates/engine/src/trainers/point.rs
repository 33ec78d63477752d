//! What the full-batch trainers share: a point with its cost and gradient, and a little vector arithmetic.

pub(super) use crate::simd::math::dot;
use crate::{Errors, Objective};

pub(super) struct Point {
    pub weights: Vec<f64>,
    /// Of the cost.
    pub gradient: Vec<f64>,
    /// The mean loss plus the weight decay's penalty.
    pub cost: f64,
    pub errors: Errors,
    decay: f64,
}

impl Point {
    pub fn new(count: usize, decay: f64) -> Self {
        Self { weights: vec![0.0; count], gradient: vec![0.0; count], cost: 0.0, errors: Errors::default(), decay }
    }

    /// Moves to `weights` unless it already knows its cost, and says whether it did.
    pub fn start(&mut self, objective: &mut impl Objective, weights: &[f64]) -> bool {
        let first = self.errors.rows == 0;
        if first {
            self.move_to(objective, weights, 0.0, weights);
        }
        first
    }

    pub fn forget(&mut self) {
        self.errors = Errors::default();
    }

    /// Moves to `from + length · direction`.
    pub fn move_to(&mut self, objective: &mut impl Objective, from: &[f64], length: f64, direction: &[f64]) {
        self.weights.copy_from_slice(from);
        add_scaled(&mut self.weights, length, direction);
        self.errors = objective.gradient(&self.weights, &mut self.gradient);
        self.cost = self.errors.loss();
        if self.decay > 0.0 {
            self.cost += 0.5 * self.decay * dot(&self.weights, &self.weights);
            add_scaled(&mut self.gradient, self.decay, &self.weights);
        }
    }
}

pub(super) fn add_scaled(to: &mut [f64], factor: f64, from: &[f64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += factor * from);
}

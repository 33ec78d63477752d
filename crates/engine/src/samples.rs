//! The rows that a network learns from, and the task that they set.

use crate::{Activation, Error, Loss, Shape};

/// What follows the inputs in each row.
#[derive(Clone, Debug)]
pub enum Targets {
    /// One value for each output. An error times this output's number is that error in the target's own units.
    Values(Vec<f64>),
    /// One value: the index of the row's class, out of this many.
    Classes(usize),
}

/// Rows of encoded inputs, then targets, then a weight if the rows are weighted.
#[derive(Clone, Debug)]
pub struct Samples {
    pub(crate) values: Vec<f64>,
    pub(crate) inputs: usize,
    pub(crate) targets: Targets,
    pub(crate) weighted: bool,
}

impl Samples {
    /// `values` holds the rows one after another. Weights should average 1.
    pub fn new(values: Vec<f64>, inputs: usize, targets: Targets, weighted: bool) -> Result<Self, Error> {
        let samples = Self { values, inputs, targets, weighted };
        if inputs == 0 || !samples.values.len().is_multiple_of(samples.columns()) || samples.len() > u32::MAX as usize {
            return Err(Error::WrongSamples("the values do not make whole rows"));
        }
        Ok(samples)
    }

    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.values.len() / self.columns()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// How many inputs each row has.
    pub fn input_count(&self) -> usize {
        self.inputs
    }

    /// How many outputs a network needs for them.
    pub fn output_count(&self) -> usize {
        match &self.targets {
            Targets::Values(units) => units.len(),
            Targets::Classes(count) => *count,
        }
    }

    /// One row's inputs.
    #[inline]
    pub fn inputs(&self, row: u32) -> &[f64] {
        &self.row(row)[..self.inputs]
    }

    /// What an output should be: for classes, 1 for the row's own and 0 for the others.
    #[inline]
    pub fn target(&self, row: u32, output: usize) -> f64 {
        match self.targets {
            Targets::Values(_) => self.row(row)[self.inputs + output],
            Targets::Classes(_) => f64::from(self.row(row)[self.inputs] == output as f64),
        }
    }

    /// One row's weight.
    #[inline]
    pub fn weight(&self, row: u32) -> f64 {
        if self.weighted { self.row(row)[self.weight_column()] } else { 1.0 }
    }

    /// Brings rows into the cache. Asked for together, their misses overlap.
    pub(crate) fn fetch(&self, rows: &[u32]) {
        const CACHE_LINE: usize = 64 / size_of::<f64>();
        let mut seen = 0;
        for row in rows.iter().map(|&row| self.row(row)) {
            seen = row.iter().rev().step_by(CACHE_LINE).fold(seen ^ row[0].to_bits(), |seen, v| seen ^ v.to_bits());
        }
        std::hint::black_box(seen);
    }

    #[inline]
    fn row(&self, row: u32) -> &[f64] {
        &self.values[row as usize * self.columns()..][..self.columns()]
    }

    #[inline]
    pub(crate) fn weight_column(&self) -> usize {
        self.inputs + if let Targets::Values(units) = &self.targets { units.len() } else { 1 }
    }

    #[inline]
    pub(crate) fn columns(&self) -> usize {
        self.weight_column() + usize::from(self.weighted)
    }

    pub(crate) fn units(&self) -> Vec<f64> {
        match &self.targets {
            Targets::Values(units) => units.clone(),
            Targets::Classes(count) => vec![1.0; *count],
        }
    }
}

/// What to learn: a shape, a loss, and which of the samples play which part.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    /// The network to find weights for.
    pub shape: &'a Shape,
    /// What to minimise.
    pub loss: Loss,
    /// The rows.
    pub samples: &'a Samples,
    /// The rows to learn from.
    pub train: &'a [u32],
    /// The rows that choose the best epoch; may be empty.
    pub validation: &'a [u32],
}

impl Problem<'_> {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let (shape, samples) = (self.shape, self.samples);
        let fault = if (shape.inputs(), shape.outputs()) != (samples.inputs, samples.output_count()) {
            "the numbers of inputs and outputs differ"
        } else if self.train.is_empty() {
            "there are no training rows"
        } else if self.train.iter().chain(self.validation).any(|&row| row as usize >= samples.len()) {
            "a row's index is out of range"
        } else if self.loss == Loss::CrossEntropy && shape.last().activation != Activation::Linear {
            "cross-entropy needs linear output units"
        } else {
            return Ok(());
        };
        Err(Error::WrongSamples(fault))
    }

    /// The squared-error loss of always answering with the mean: the size against which a fit counts as tight.
    pub(crate) fn spread(&self) -> f64 {
        let rows = self.train.len() as f64;
        let half_variance = |output| {
            let targets = || self.train.iter().map(|&row| self.samples.target(row, output));
            let mean = targets().sum::<f64>() / rows;
            targets().map(|target| (target - mean).powi(2)).sum::<f64>() / (2.0 * rows)
        };
        (0..self.shape.outputs()).map(half_variance).sum()
    }
}

//! How a column becomes a network's inputs, and how its outputs become answers.

use serde::{Deserialize, Serialize};

use crate::statistics::softmax;

/// The least probability that a class gets from units that were trained on squared error.
pub(crate) const LEAST_PROBABILITY: f64 = 1e-12;
/// How far past its training range an input may lie, as a share of that range, before it counts as outside.
const RANGE_MARGIN: f64 = 0.05;

/// The network works with `(value − center) / scale`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scaling {
    /// The value that becomes zero.
    pub center: f64,
    /// The difference that becomes one. A constant target has 0, so that it is predicted exactly.
    pub scale: f64,
}

impl Scaling {
    pub(crate) const NONE: Self = Self { center: 0.0, scale: 1.0 };

    #[inline]
    pub(crate) fn factor(self) -> f64 {
        if self.scale == 0.0 { 0.0 } else { self.scale.recip() }
    }

    #[inline]
    pub(crate) fn encode(self, value: f64) -> f64 {
        (value - self.center) * self.factor()
    }
}

/// A column that a model reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// Its name.
    pub name: String,
    /// Its place in the training table, from 0.
    pub position: usize,
    /// What the networks see of it.
    pub encoding: Encoding,
}

/// What the networks see of a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Encoding {
    /// The scaled number; then, if gaps are flagged, 1 for a gap and 0 otherwise.
    Number {
        /// Whether the numbers are dates, as days since 1970-01-01.
        date: bool,
        /// What stands in for a gap, before scaling.
        fill: f64,
        /// Whether the training rows had gaps.
        flag_gaps: bool,
        /// Its scaling.
        scaling: Scaling,
        /// The least and the greatest value in the training rows.
        range: [f64; 2],
    },
    /// One input for each level: 1 for the row's own and 0 for the others. A gap is all zeros.
    Category {
        /// The labels, as typed.
        levels: Vec<String>,
    },
}

impl Input {
    /// How many of the networks' inputs it fills.
    pub fn width(&self) -> usize {
        match &self.encoding {
            Encoding::Number { flag_gaps, .. } => 1 + usize::from(*flag_gaps),
            Encoding::Category { levels } => levels.len(),
        }
    }

    /// A name for each of those: `name`, `name is missing` or `name=level`.
    pub fn encoded_names(&self) -> Vec<String> {
        match self.levels() {
            Some(levels) => levels.iter().map(|level| format!("{}={level}", self.name)).collect(),
            None => [self.name.clone(), format!("{} is missing", self.name)][..self.width()].to_vec(),
        }
    }

    /// Its labels, if it is a category.
    pub fn levels(&self) -> Option<&[String]> {
        if let Encoding::Category { levels } = &self.encoding { Some(levels) } else { None }
    }

    /// Whether its numbers are days since 1970-01-01.
    pub fn is_date(&self) -> bool {
        matches!(self.encoding, Encoding::Number { date: true, .. })
    }

    /// Whether a number lies clearly beyond those that the model was trained on.
    pub(crate) fn is_outside(&self, value: f64) -> bool {
        let Encoding::Number { range: [low, high], .. } = self.encoding else { return false };
        let margin = RANGE_MARGIN * (high - low);
        value < low - margin || value > high + margin
    }
}

/// A column of numbers that a model predicts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// Its name.
    pub name: String,
    /// Its place in the training table, from 0.
    pub position: usize,
    /// The prediction is `center + scale · output`.
    pub scaling: Scaling,
}

/// What a model predicts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Outputs {
    /// One number for each target.
    Values {
        /// The targets.
        targets: Vec<Target>,
    },
    /// One probability for each class.
    Classes {
        /// The target's name.
        name: String,
        /// Its place in the training table, from 0.
        position: usize,
        /// The classes, as typed.
        labels: Vec<String>,
        /// Softmax of the outputs; or else each output, raised to at least 1e-12, over their sum.
        softmax: bool,
    },
}

impl Outputs {
    /// How many numbers a prediction has.
    pub fn count(&self) -> usize {
        match self {
            Self::Values { targets } => targets.len(),
            Self::Classes { labels, .. } => labels.len(),
        }
    }

    /// The names of the target columns.
    pub fn names(&self) -> Vec<&str> {
        self.columns().into_iter().map(|(name, _)| name).collect()
    }

    /// What each number of a prediction stands for: a target, or a class.
    pub fn meanings(&self) -> Vec<String> {
        self.labels().map_or_else(|| self.names().into_iter().map(String::from).collect(), <[String]>::to_vec)
    }

    /// The classes, if there are any.
    pub fn labels(&self) -> Option<&[String]> {
        if let Self::Classes { labels, .. } = self { Some(labels) } else { None }
    }

    /// That of the first target; classes have none.
    pub(crate) fn first_scaling(&self) -> Scaling {
        if let Self::Values { targets } = self { targets[0].scaling } else { Scaling::NONE }
    }

    pub(crate) fn columns(&self) -> Vec<(&str, usize)> {
        match self {
            Self::Values { targets } => targets.iter().map(|target| (target.name.as_str(), target.position)).collect(),
            Self::Classes { name, position, .. } => vec![(name, *position)],
        }
    }

    /// Turns rows of the committee's sums into answers.
    #[inline]
    pub(crate) fn decode(&self, rows: &mut [f64]) {
        match self {
            Self::Values { targets } => {
                for (value, target) in rows.iter_mut().zip(targets.iter().cycle()) {
                    *value = target.scaling.center + target.scaling.scale * *value;
                }
            }
            Self::Classes { labels, softmax: true, .. } => rows.chunks_exact_mut(labels.len()).for_each(softmax),
            Self::Classes { labels, .. } => {
                for row in rows.chunks_exact_mut(labels.len()) {
                    row.iter_mut().for_each(|value| *value = value.clamp(LEAST_PROBABILITY, f64::INFINITY));
                    let total: f64 = row.iter().sum();
                    row.iter_mut().for_each(|value| *value /= total);
                }
            }
        }
    }
}

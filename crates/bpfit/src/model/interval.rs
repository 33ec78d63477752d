//! Conformal prediction intervals, from errors on rows that the networks were not trained on.

use serde::{Deserialize, Serialize};

use super::Model;
use crate::error::{Result, refuse};

/// More errors than this are thinned evenly, which moves a level by a thousandth at most.
const MOST_ERRORS: usize = 999;

/// For each target, the sizes of held-out errors in ascending order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Calibration(Vec<Vec<f64>>);

impl Calibration {
    /// The level of intervals that come without being asked for.
    pub const USUAL_LEVEL: f64 = 0.9;

    /// `None` if there are no errors, or some are not finite.
    pub fn new(mut errors: Vec<Vec<f64>>) -> Option<Self> {
        for sizes in &mut errors {
            sizes.iter_mut().for_each(|size| *size = size.abs());
            sizes.sort_unstable_by(f64::total_cmp);
            if sizes.len() > MOST_ERRORS {
                let rank = |kept: usize| (kept * (sizes.len() + 1)).div_ceil(MOST_ERRORS + 1);
                *sizes = (1..=MOST_ERRORS).map(|kept| sizes[rank(kept) - 1]).collect();
            }
        }
        let count = errors.len();
        Some(Self(errors)).filter(|calibration| calibration.suits(count))
    }

    pub fn suits(&self, targets: usize) -> bool {
        let is_sound = |sizes: &Vec<f64>| {
            sizes.is_sorted()
                && sizes.first().is_some_and(|least| *least >= 0.0)
                && sizes.last().is_some_and(|most| most.is_finite())
        };
        self.0.len() == targets && self.0.iter().all(is_sound)
    }

    pub fn lists(&self) -> usize {
        self.0.len()
    }

    /// The highest level that a list has enough errors for.
    pub fn highest_level(&self, list: usize) -> f64 {
        let count = self.0[list].len();
        (1000 * count / (count + 1)) as f64 / 1000.0
    }

    /// The size that this share of new errors is expected to stay within.
    pub fn half_width(&self, list: usize, level: f64) -> Result<f64> {
        let sizes = &self.0[list];
        // A new error is equally likely to take any of the n + 1 ranks among the old ones.
        let rank = ((sizes.len() + 1) as f64 * level - 1e-9).ceil().max(1.0) as usize;
        match sizes.get(rank - 1) {
            Some(&size) => Ok(size),
            None => refuse!(
                Data,
                "the model holds {} held-out errors, so --interval can be at most {}",
                sizes.len(),
                self.highest_level(list)
            ),
        }
    }

    pub fn check_level(level: f64) -> Result<()> {
        if !(level > 0.0 && level < 1.0) {
            refuse!(Usage, "--interval must be between 0 and 1, such as 0.9, not {level}");
        }
        Ok(())
    }
}

impl Model {
    /// For each target, the distance from a prediction within which this share of new rows is expected to lie.
    pub fn half_widths(&self, level: f64) -> Result<Vec<f64>> {
        Calibration::check_level(level)?;
        if self.outputs().labels().is_some() {
            refuse!(Usage, "--interval would do nothing: this model predicts classes, and gives their probabilities");
        }
        let Some(errors) = &self.calibration else {
            refuse!(
                Data,
                "this model has no intervals, since it was trained without validation rows; fit it again with the automatic method or with --validation 0.15"
            )
        };
        (0..errors.lists()).map(|target| errors.half_width(target, level)).collect()
    }
}

//! What computing in f32 may add to an approximation's errors.

use bpfit_engine::Precision;

use crate::data::Dataset;
use crate::export::with_f32_scalings;
use crate::{Model, Outcomes};

/// Another compiler or device rounds otherwise, and the worst rounding may fall between the points.
const DRIFT_MARGIN: f64 = 1.5;

/// The model's outcomes, each made worse by the most that f32 moves any of them.
pub(super) fn worsened(model: &Model, points: &Dataset, mut outcomes: Outcomes) -> Outcomes {
    let single = with_f32_scalings(model).predictor(Precision::F32).predict_rows(&points.inputs, &outcomes.rows);
    let moved = single.iter().zip(&outcomes.predicted).map(|(single, exact)| (single - exact).abs().min(f64::MAX));
    let allowance = DRIFT_MARGIN * moved.fold(0.0, f64::max);
    for (predicted, actual) in outcomes.predicted.iter_mut().zip(&outcomes.actual) {
        *predicted += (allowance + f64::from(f32::EPSILON) * actual.abs()).copysign(*predicted - actual);
    }
    outcomes
}

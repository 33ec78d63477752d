//! What computing in f32 may add to an approximation's errors.
//!
//! Each compiler and device rounds in its own way, so the allowance comes from the sizes of the numbers that are
//! rounded, and not from one run in f32.

use bpfit_engine::Slopes;

use crate::data::Dataset;
use crate::export::too_fine_for_f32;
use crate::{Encoding, Model, Outcomes};

/// The deviation of one rounding's relative error, where that is largest: half a last place, over √3.
const ROUNDING: f64 = 0.577 * f32::EPSILON as f64 / 2.0;
const DEVIATIONS: f64 = 3.5;
/// The noise changes smoothly from point to point, so this many find its peak.
const MOST_POINTS: usize = 400;

/// The most that f32 is likely to move the model's answers near these points.
pub(super) fn allowance(model: &Model, points: &Dataset) -> f64 {
    let mut members: Vec<_> =
        model.members().iter().map(|member| (member.share, Slopes::new(&member.network))).collect();
    let (target, edges) = (model.outputs().first_scaling(), f64::from(too_fine_for_f32(model).is_none()));
    let noise = |&row: &u32| {
        let scaled = model.inputs().iter().zip(&points.inputs).filter_map(|(input, variable)| {
            let Encoding::Number { scaling, .. } = input.encoding else { return None };
            let value = scaling.encode(variable.at(row));
            // The centre, the scale, the difference and the quotient are each rounded.
            Some((value, (3f64.sqrt() * value).hypot(edges * scaling.center * scaling.factor())))
        });
        let (inputs, noise): (Vec<f64>, Vec<f64>) = scaled.unzip();
        let inner = members.iter_mut().map(|(share, slopes)| share.abs() * slopes.rounding_noise(&inputs, &noise));
        let outer = edges * points.targets[0].at(row).hypot(target.center).hypot(target.scale);
        (inner.sum::<f64>() * target.scale).hypot(outer)
    };
    let sample = points.rows.iter().step_by(points.rows.len().div_ceil(MOST_POINTS));
    DEVIATIONS * ROUNDING * sample.map(noise).fold(0.0, f64::max)
}

/// The outcomes with each error larger by the allowance.
pub(super) fn worsened(mut outcomes: Outcomes, allowance: f64) -> Outcomes {
    for (predicted, actual) in outcomes.predicted.iter_mut().zip(&outcomes.actual) {
        *predicted += allowance.copysign(*predicted - actual);
    }
    outcomes
}

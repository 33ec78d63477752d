//! How far fewer digits move a model's answers, and what a user should be told of that.

use bpfit_engine::Precision;

use super::Settings;
use super::arithmetic::too_fine_for_f32;
use super::probes::{Probes, tolerance};
use super::text::roughly;
use crate::Model;
use crate::error::Result;

/// What a user should know about an export with these settings, such as how far they move its answers.
pub fn notes(model: &Model, settings: &Settings) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    if model.series.is_some() {
        notes.push("the export predicts one step of the series from its lags; feed each answer back to go on".into());
    }
    if let Some(digits) = settings.digits {
        let probes = Probes::new(model);
        let drift = probes.drift(&model.rounded(digits)?, Precision::F64);
        notes.push(format!("--digits {digits} moves {}", probes.describe(drift)));
    }
    if settings.precision() == Precision::F32 {
        let probes = Probes::new(model);
        match (model.accuracy(), probes.drift(model, Precision::F32)) {
            (Some(accuracy), _) => {
                notes.push(format!("in f32 the largest error is up to {}", roughly(accuracy.error_f32)))
            }
            (None, drift) if drift > tolerance(Precision::F32) => {
                notes.push(format!("--precision f32 moves {}", probes.describe(drift)));
            }
            _ => {}
        }
        if let Some(column) = too_fine_for_f32(model) {
            notes
                .push(format!("inputs and outputs stay in f64, since f32 would blur '{column}'; the networks use f32"));
        }
    }
    Ok(notes)
}

/// Says so if these settings cost a model of a function the goal that it meets without them.
pub fn missed_goal(model: &Model, settings: &Settings) -> Result<Option<String>> {
    let goal = model.accuracy().and_then(|accuracy| accuracy.goal);
    let remedy = if settings.digits.is_some() { "give more --digits" } else { "run approx with --precision f32" };
    let missed = goal.zip(largest_error(model, settings)?).filter(|(goal, error)| error > goal);
    Ok(missed.map(|(goal, error)| {
        format!("the export's error may reach {}, and the goal is {goal:?}; {remedy}", roughly(error))
    }))
}

/// The export's largest error against the function, if the model approximates one.
pub(super) fn largest_error(model: &Model, settings: &Settings) -> Result<Option<f64>> {
    let Some(accuracy) = model.accuracy() else { return Ok(None) };
    Ok(Some(match (settings.digits, settings.precision()) {
        (Some(digits), _) => {
            let probes = Probes::new(model);
            accuracy.error + probes.drift(&model.rounded(digits)?, Precision::F64) * probes.spreads[0]
        }
        (None, Precision::F32) => accuracy.error_f32,
        (None, Precision::F64) => accuracy.error,
    }))
}

//! Response curves: the mean answer as one input moves and the others keep each row's own values.

use serde::Serialize;

use super::probe::Probe;
use crate::Encoding;
use crate::statistics::{mean, quantile, strided};

const POINTS: usize = 33;
/// The least and the most rows. Within those, all curves together take this many multiply-adds.
const ROWS: (usize, usize) = (40, 150);
const WORK: f64 = 1e10;
/// The share of the values that is left out at each end, so that one wild value does not stretch the curve.
const TAIL: f64 = 0.01;
/// The share of the rows that lie beyond each edge of the band.
const BEYOND_BAND: f64 = 0.1;

/// The values that an input was given.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Values {
    /// In the input's own units.
    Numbers(Vec<f64>),
    /// As days since 1970-01-01.
    Dates(Vec<f64>),
    /// Each level of a category.
    Levels(Vec<String>),
}

/// One output at each of an input's values.
///
/// The band holds 80% of the rows' own curves, once each is shifted to the same mean. So it has no width for an input
/// whose effect simply adds to the others'.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Curve {
    /// The mean over the rows: the partial dependence.
    pub mean: Vec<f64>,
    /// The band's lower edge.
    pub low: Vec<f64>,
    /// Its upper edge.
    pub high: Vec<f64>,
}

/// An input's values, and each output's curve over them.
pub(super) fn curves(probe: &Probe, input: usize) -> (Values, Vec<Curve>) {
    let (values, at) = match &probe.model.inputs()[input].encoding {
        Encoding::Category { levels } => {
            ((0..levels.len()).map(|level| level as f64).collect(), Values::Levels(levels.clone()))
        }
        &Encoding::Number { date, range, .. } => {
            let present = probe.dataset.inputs[input].present(&probe.dataset.rows);
            let values = spaced(if present.is_empty() { range.to_vec() } else { present });
            (values.clone(), if date { Values::Dates(values) } else { Values::Numbers(values) })
        }
    };
    let affordable = (WORK / (POINTS * probe.model.weight_count()) as f64) as usize / probe.model.inputs().len();
    let (rows, count) = (probe.dataset.rows.len().min(affordable.clamp(ROWS.0, ROWS.1)), probe.model.outputs().count());
    let mut predict = probe.replacing(input);
    let answers: Vec<f64> = values.iter().flat_map(|&value| predict(&vec![value; rows])).collect();
    let mut curves: Vec<Curve> = (0..count).map(|output| curve(&strided(&answers, output, count), rows)).collect();
    if probe.dataset.classes().is_some() {
        let edges = curves.iter_mut().flat_map(|curve| curve.low.iter_mut().chain(&mut curve.high));
        edges.for_each(|probability| *probability = probability.clamp(0.0, 1.0));
    }
    (at, curves)
}

/// The values themselves if they are few; or else even steps across them.
fn spaced(mut present: Vec<f64>) -> Vec<f64> {
    let [low, high] = [TAIL, 1.0 - TAIL].map(|share| quantile(&mut present, share));
    present.sort_unstable_by(f64::total_cmp);
    present.dedup();
    if present.len() <= POINTS / 3 {
        return present;
    }
    let [low, high] = if low < high { [low, high] } else { [present[0], present[present.len() - 1]] };
    (0..POINTS).map(|step| low + (high - low) * step as f64 / (POINTS - 1) as f64).collect()
}

/// `answers` holds every row's answer at the first value, then at the second, and so on.
fn curve(answers: &[f64], rows: usize) -> Curve {
    let overall = mean(answers);
    let shifts: Vec<f64> = (0..rows).map(|row| overall - mean(&strided(answers, row, rows))).collect();
    let mut curve = Curve::default();
    for at_value in answers.chunks_exact(rows) {
        let mut shifted: Vec<f64> = at_value.iter().zip(&shifts).map(|(answer, shift)| answer + shift).collect();
        curve.mean.push(mean(at_value));
        curve.low.push(quantile(&mut shifted, BEYOND_BAND));
        curve.high.push(quantile(&mut shifted, 1.0 - BEYOND_BAND));
    }
    curve
}

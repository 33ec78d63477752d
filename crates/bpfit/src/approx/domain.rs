//! The box that a function is approximated on, and sets of points in it.

use std::str::FromStr;

use bpfit_engine::Random;
use clap::Args;

use crate::Formula;
use crate::error::{Result, refuse};

const MOST_VARIABLES: usize = 12;
const MOST_GRID_POINTS: usize = 10_000_000;

/// One variable, and the values that it takes.
#[derive(Clone, Debug, PartialEq)]
pub struct VariableRange {
    /// Its name.
    pub name: String,
    /// Its least value.
    pub low: f64,
    /// Its greatest value.
    pub high: f64,
}

impl FromStr for VariableRange {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let parts = text.split_once('=').and_then(|(name, ends)| Some((name.trim(), ends.split_once(':')?)));
        let (name, (low, high)) = parts.ok_or("give NAME=LOW:HIGH, such as x=-3:3")?;
        let end = |text: &str| {
            Formula::parse(text, &[]).map(|end| end.evaluate(&[0.0])[0]).map_err(|_| match text.contains('=') {
                true => "give one --range for each variable".into(),
                false => format!("'{text}' is not a number"),
            })
        };
        Ok(Self { name: name.into(), low: end(low)?, high: end(high)? })
    }
}

/// Where a function is sampled.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Points")]
pub struct Sampling {
    /// A variable and its range, such as x=-3:3 or t=0:2*pi; once for each variable
    #[arg(long = "range", id = "range", value_name = "NAME=LOW:HIGH")]
    pub ranges: Vec<VariableRange>,
    /// Train on an even grid with this many values of each variable (default: add points where they are needed)
    #[arg(long, value_name = "N")]
    pub samples: Option<usize>,
}

impl Sampling {
    pub(super) fn check(&self) -> Result<()> {
        let count = self.ranges.len();
        if !(1..=MOST_VARIABLES).contains(&count) {
            refuse!(
                Usage,
                "give a --range for each variable, such as --range x=-3:3; there may be 1 to {MOST_VARIABLES}"
            );
        }
        for (index, VariableRange { name, low, high }) in self.ranges.iter().enumerate() {
            if !(low < high && (high - low).is_finite()) {
                refuse!(Usage, "--range {name}: {low} must be below {high}, and both finite");
            } else if name.is_empty() || self.ranges[..index].iter().any(|earlier| earlier.name == *name) {
                refuse!(Usage, "--range: each variable needs a name of its own, and '{name}' is not");
            }
        }
        match self.samples.map(|samples| (samples, samples.saturating_pow(count as u32))) {
            Some((0 | 1, _)) => refuse!(Usage, "--samples must be at least 2"),
            Some((samples, all)) if all > MOST_GRID_POINTS => {
                refuse!(
                    Usage,
                    "--samples {samples} for each of {count} variables passes the limit of {MOST_GRID_POINTS} points"
                )
            }
            _ => Ok(()),
        }
    }

    fn at(&self, variable: usize, share: f64) -> f64 {
        let VariableRange { low, high, .. } = self.ranges[variable];
        // This form hits both ends exactly, and zero in the middle of a symmetric range.
        (low * (1.0 - share) + high * share).clamp(low, high)
    }

    /// An even grid, ends included.
    pub(super) fn grid(&self, side: usize) -> Vec<f64> {
        let count = self.ranges.len();
        let coordinate = |index: usize| {
            let (point, variable) = (index / count, index % count);
            self.at(variable, (point / side.pow((count - 1 - variable) as u32) % side) as f64 / (side - 1) as f64)
        };
        (0..side.pow(count as u32) * count).map(coordinate).collect()
    }

    /// The largest grid of up to about this many points with an odd side, so that it holds the middle; or the corners.
    pub(super) fn grid_within(&self, points: usize) -> Vec<f64> {
        let side = (points as f64).powf(1.0 / self.ranges.len() as f64) as usize;
        self.grid(if side < 3 { 2 } else { side - 1 + side % 2 })
    }

    /// Points that fill the box evenly and lie on no grid. With several variables some are on the faces, where
    /// errors are largest.
    pub(super) fn scattered(&self, points: usize, random: &mut Random) -> Vec<f64> {
        let count = self.ranges.len();
        // Steps that are powers of the root of xᵈ⁺¹ = x + 1, which generalises the golden ratio.
        let root = (0..60).fold(2.0, |x: f64, _| (1.0 + x).powf(1.0 / (count + 1) as f64));
        let axes: Vec<(f64, f64)> =
            (1..=count as i32).map(|power| (random.uniform(0.0, 1.0), root.powi(-power))).collect();
        let overhang = if count > 1 { 0.02 } else { 0.0 };
        let coordinate = |index: usize| {
            let (offset, step) = axes[index % count];
            self.at(index % count, (offset + (index / count) as f64 * step).fract() * (1.0 + 2.0 * overhang) - overhang)
        };
        (0..points * count).map(coordinate).collect()
    }
}

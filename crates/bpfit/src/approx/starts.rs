//! Good starts for one hidden layer: units placed by design, under an output layer that is solved by least squares.
//!
//! The QR solution works with the units' outputs themselves and not their squares, so it reaches errors that are
//! far below where Levenberg-Marquardt stalls.

use bpfit_engine::{Network, Random, Shape};

use crate::Model;
use crate::error::Result;
use crate::learn::Material;
use crate::statistics::{extremes, least_squares};

const DESIGNED_STARTS: usize = 12;
const TRAINED_STARTS: usize = 2;

/// The best of several even spreads of units, and of several ways of resizing a network that is known to be good.
/// Also gives the work that they took.
pub(super) fn designed(
    material: &Material,
    shape: &Shape,
    known: Option<&Model>,
    anew: bool,
    ridge: f64,
    random: &mut Random,
) -> Result<(Vec<Vec<f64>>, f64)> {
    let (placer, count) = (Placer::new(material), shape.sizes()[1]);
    let mut families = vec![];
    if anew {
        families.push(((0..DESIGNED_STARTS).map(|_| placer.spread(count, random)).collect::<Vec<_>>(), TRAINED_STARTS));
    }
    if let Some(network) = known.map(|model| &model.members[0].network) {
        let outputs = material.outputs(network, &material.all());
        let misses: Vec<f64> =
            (0..).zip(outputs).map(|(row, output)| (output - material.samples.target(row, 0)).abs()).collect();
        let resized = |_| {
            let mut units = units_of(network);
            random.shuffle(&mut units);
            units.truncate(count);
            while units.len() < count {
                let row = (0..8).map(|_| random.below(misses.len())).max_by(|&a, &b| misses[a].total_cmp(&misses[b]));
                // Where a function is far steeper than elsewhere, each new unit has to be steeper than the last.
                let steepest = units.iter().map(|unit| placer.steepness_of(unit)).fold(0.0, f64::max);
                let usual = placer.steepness(count, random);
                let steepness = usual * random.uniform(0.0, 1.5 + (steepest / usual).ln().max(0.0)).exp();
                units.push(placer.unit(material.samples.inputs(row.unwrap_or(0) as u32), steepness, random));
            }
            units
        };
        families.push(((0..if anew { DESIGNED_STARTS } else { 1 }).map(resized).collect(), 1));
    }
    let (mut starts, mut work) = (Vec::new(), 0.0);
    for (family, kept) in families {
        work += (family.len() * material.len() * count * count) as f64;
        let mut solved =
            family.iter().map(|units| solve_output(material, shape, units, ridge)).collect::<Result<Vec<_>>>()?;
        solved.sort_by(|a, b| a.1.total_cmp(&b.1));
        starts.extend(solved.into_iter().take(kept).map(|(weights, _)| weights));
    }
    Ok((starts, work))
}

/// Each hidden unit as its −θ and then its weights.
type Units = Vec<Vec<f64>>;

fn units_of(network: &Network) -> Units {
    let Some((layer, biases, weights)) = network.layers().next() else { return vec![] };
    let unit = |unit: usize| {
        [biases[unit]].into_iter().chain(weights.iter().skip(unit).step_by(layer.units).copied()).collect()
    };
    (0..layer.units).map(unit).collect()
}

/// Places units in the box that the encoded inputs fill.
struct Placer {
    bounds: Vec<[f64; 2]>,
}

impl Placer {
    fn new(material: &Material) -> Self {
        let column = |input| material.all().iter().map(|&row| material.samples.inputs(row)[input]).collect::<Vec<_>>();
        Self { bounds: (0..material.samples.input_count()).map(|input| extremes(&column(input))).collect() }
    }

    /// A unit that turns at `center`, in a random direction, by `steepness` over half of the box.
    fn unit(&self, center: &[f64], steepness: f64, random: &mut Random) -> Vec<f64> {
        let direction: Vec<f64> = self.bounds.iter().map(|_| random.normal()).collect();
        let length = direction.iter().map(|part| part * part).sum::<f64>().sqrt().max(1e-12);
        let scaled = |(part, [low, high]): (&f64, &[f64; 2])| 2.0 * steepness * part / (length * (high - low));
        let weights: Vec<f64> = direction.iter().zip(&self.bounds).map(scaled).collect();
        [-weights.iter().zip(center).map(|(weight, at)| weight * at).sum::<f64>()].into_iter().chain(weights).collect()
    }

    fn steepness_of(&self, unit: &[f64]) -> f64 {
        let parts = unit[1..].iter().zip(&self.bounds).map(|(weight, [low, high])| 0.5 * weight * (high - low));
        parts.fold(0.0, f64::hypot)
    }

    /// About as steep as lets this many units overlap smoothly.
    fn steepness(&self, units: usize, random: &mut Random) -> f64 {
        (0.5 + 0.25 * (units as f64).powf(1.0 / self.bounds.len() as f64)) * random.uniform(-0.9, 0.9).exp()
    }

    /// Equally steep units, evenly spaced along the first variable and at random along the others.
    fn spread(&self, units: usize, random: &mut Random) -> Units {
        let (steepness, overhang) = (self.steepness(units, random), random.uniform(-0.05, 0.15));
        let unit = |unit: usize| {
            let place = |(input, [low, high]): (usize, &[f64; 2])| {
                let share = if input == 0 { (unit as f64 + 0.5) / units as f64 } else { random.uniform(0.0, 1.0) };
                low + (high - low) * (share * (1.0 + 2.0 * overhang) - overhang)
            };
            let center: Vec<f64> = self.bounds.iter().enumerate().map(place).collect();
            self.unit(&center, steepness, random)
        };
        (0..units).map(unit).collect()
    }
}

/// All the weights of a network with these hidden units, and its sum of squared errors plus the ridge's penalty.
fn solve_output(material: &Material, shape: &Shape, units: &Units, ridge: f64) -> Result<(Vec<f64>, f64)> {
    let count = units.len();
    let mut weights: Vec<f64> =
        (0..=shape.inputs()).flat_map(|input| units.iter().map(move |unit| unit[input])).collect();
    let hidden = Network::new(Shape::new(shape.inputs(), &shape.layers()[..1])?, weights.clone())?;
    let outputs = material.outputs(&hidden, &material.all());
    let unit = |row: usize, unit: usize| outputs[row * count + unit];
    let (solution, loss) = least_squares(count, unit, &material.first_target(), ridge);
    weights.extend(solution.into_iter().map(|weight| if weight.is_finite() { weight } else { 0.0 }));
    Ok((weights, loss))
}

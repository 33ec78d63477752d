//! Applies networks to rows, without allocating.

use fearless_simd::dispatch;

use crate::row::{RowInputs, RowLayer, forward};
use crate::simd::{Buffer, Isa, Real};
use crate::tile::Tile;
use crate::{Network, Precision};

/// Few enough that the repeated scalers leave room in the cache for the rows.
const SCALER_VALUES: usize = 576;

/// Brings an input to the size that a network expects. This happens in f64, whatever the precision.
#[derive(Clone, Copy, Debug)]
pub struct Scaler {
    /// Stands in for NaN.
    pub fill: f64,
    /// Is subtracted.
    pub center: f64,
    /// Multiplies the rest.
    pub factor: f64,
}

impl Scaler {
    /// Leaves a value as it is.
    pub const NONE: Self = Self { fill: f64::NAN, center: 0.0, factor: 1.0 };

    /// The scaled value.
    #[inline(always)]
    pub fn apply(self, value: f64) -> f64 {
        (if value.is_nan() { self.fill } else { value } - self.center) * self.factor
    }
}

/// Networks laid out for speed, with their scratch memory. A row gives the same bits alone as among others.
pub struct Predictor(Typed);

enum Typed {
    Single(Committee<f32>),
    Double(Committee<f64>),
}

impl Predictor {
    /// One network as it is.
    pub fn new(network: &Network, precision: Precision, isa: Isa) -> Self {
        let (inputs, outputs) = (network.shape().inputs(), network.shape().outputs());
        Self::committee(&vec![Scaler::NONE; inputs], &[(1.0, network)], &vec![(0.0, 1.0); outputs], precision, isa)
    }

    /// Gives `center + scale · Σ share · network(scaled inputs)`, for each output's (center, scale). Every network
    /// must have that many inputs and outputs.
    pub fn committee(
        inputs: &[Scaler],
        members: &[(f64, &Network)],
        outputs: &[(f64, f64)],
        precision: Precision,
        isa: Isa,
    ) -> Self {
        Self(match precision {
            Precision::F32 => Typed::Single(Committee::new(inputs, members, outputs, isa)),
            Precision::F64 => Typed::Double(Committee::new(inputs, members, outputs, isa)),
        })
    }

    /// Writes the outputs for as many whole rows as both row-major slices hold.
    pub fn predict(&mut self, inputs: &[f64], outputs: &mut [f64]) {
        match &mut self.0 {
            Typed::Single(committee) => committee.predict(inputs, outputs),
            Typed::Double(committee) => committee.predict(inputs, outputs),
        }
    }
}

struct Member<T> {
    /// Its share times each output's scale.
    factors: Vec<f64>,
    weights: Buffer<T>,
    tile: Tile<T>,
    row: RowInputs<T>,
    layers: Vec<RowLayer<T>>,
}

struct Committee<T> {
    isa: Isa,
    inputs: usize,
    /// The scalers' fields, repeated for several rows so that rows of any length fill whole vectors.
    scalers: [Buffer<f64>; 3],
    centers: Vec<f64>,
    members: Vec<Member<T>>,
    scaled: Buffer<f64>,
    in_order: Vec<u32>,
}

impl<T: Real> Committee<T> {
    fn new(inputs: &[Scaler], members: &[(f64, &Network)], outputs: &[(f64, f64)], isa: Isa) -> Self {
        let capacity =
            members.iter().map(|(_, network)| Tile::<T>::rows_in_cache(network.shape(), false)).min().unwrap_or(1);
        let member = |&(share, network): &(f64, &Network)| Member {
            factors: outputs.iter().map(|(_, scale)| share * scale).collect(),
            weights: Buffer::from_wide(network.weights()),
            tile: Tile::with_capacity(isa, network.shape(), capacity),
            row: RowInputs::new(isa, network.shape()),
            layers: RowLayer::all(isa, network.shape(), network.weights()),
        };
        let times = (SCALER_VALUES / inputs.len()).clamp(1, 32);
        let repeated =
            |field: fn(&Scaler) -> f64| Buffer::from_wide(&inputs.iter().map(field).collect::<Vec<_>>().repeat(times));
        Self {
            isa,
            inputs: inputs.len(),
            scalers: [repeated(|one| one.fill), repeated(|one| one.center), repeated(|one| one.factor)],
            centers: outputs.iter().map(|&(center, _)| center).collect(),
            members: members.iter().map(member).collect(),
            scaled: Buffer::zeros(capacity * inputs.len()),
            in_order: (0..capacity as u32).collect(),
        }
    }

    #[inline(always)]
    fn predict(&mut self, inputs: &[f64], outputs: &mut [f64]) {
        // A tile of one row would be nearly all padding.
        let Some(out) = outputs.get_mut(..self.centers.len()).filter(|_| inputs.len() == self.inputs) else {
            return self.predict_tiles(inputs, outputs);
        };
        dispatch!(self.isa.0, simd => {
            for (index, member) in self.members.iter_mut().enumerate() {
                member.row.set(scaled(&self.scalers, inputs));
                let results = forward::<_, T, false>(simd, &mut member.layers, &member.row.seen);
                let mut add = |unit: usize| {
                    let before = if index == 0 { self.centers[unit] } else { out[unit] };
                    out[unit] = before + member.factors[unit] * results[unit].wide();
                };
                // Setting up a vector loop costs more than the usual single output does.
                add(0);
                (1..results.len()).for_each(add);
            }
        });
    }

    #[inline(never)]
    fn predict_tiles(&mut self, inputs: &[f64], outputs: &mut [f64]) {
        let (input_count, output_count, capacity) = (self.inputs, self.centers.len(), self.in_order.len());
        let rows = (inputs.len() / input_count).min(outputs.len() / output_count);
        let tiles = inputs[..rows * input_count]
            .chunks(capacity * input_count)
            .zip(outputs.chunks_mut(capacity * output_count));
        for (raw, out) in tiles {
            let (rows, span) = (&self.in_order[..raw.len() / input_count], self.scalers[0].len());
            dispatch!(self.isa.0, _ => {
                for (raw, out) in raw.chunks(span).zip(self.scaled.chunks_mut(span)) {
                    out.iter_mut().zip(scaled(&self.scalers, raw)).for_each(|(to, from)| *to = from);
                }
            });
            for (index, Member { factors, weights, tile, .. }) in self.members.iter_mut().enumerate() {
                tile.load(self.scaled.padded(), input_count, rows);
                tile.forward(weights, false);
                dispatch!(self.isa.0, _ => {
                    for (unit, line) in tile.outputs().chunks(tile.width()).take(output_count).enumerate() {
                        let (center, factor) = (self.centers[unit], factors[unit]);
                        let add = |(sum, result): (&mut f64, &T)| *sum = if index == 0 { center } else { *sum } + factor * result.wide();
                        // Only without a stride can the compiler use vectors.
                        match output_count {
                            1 => out.iter_mut().zip(&line[..rows.len()]).for_each(add),
                            _ => out[unit..].iter_mut().step_by(output_count).zip(&line[..rows.len()]).for_each(add),
                        }
                    }
                });
            }
        }
    }
}

#[inline(always)]
fn scaled<'a>([fills, centers, factors]: &'a [Buffer<f64>; 3], raw: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
    let scalers = fills.iter().zip(centers.iter()).zip(factors.iter());
    raw.iter().zip(scalers).map(|(&value, ((&fill, &center), &factor))| Scaler { fill, center, factor }.apply(value))
}

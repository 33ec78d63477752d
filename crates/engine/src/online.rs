//! The textbook's update after every row.
//!
//! Each row waits for the one before, so latency is the limit. The backward pass therefore keeps its own transposed
//! copy of the weights, which gets the same updates, and never has to sum across lanes. Padding lanes take on
//! values too, but no sum reads them.

use fearless_simd::{Simd, SimdBase, dispatch};

use crate::loss::{Judged, Tally, Units};
use crate::row::{Panels, RowInputs, RowLayer, combine, forward};
use crate::simd::{Isa, Lanes, Real, Vector, math};
use crate::{Errors, Loss, Problem, Samples};

/// Rows between two flushes of the momentum terms; also few enough to sum their errors in f32.
const FLUSH_ROWS: usize = 128;

/// The constants in `Δw(t+1) = −η·(∂e/∂w + decay·w) + α·Δw(t)`.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub rate: f64,
    pub momentum: f64,
    pub decay: f64,
}

impl Rule {
    /// The new Δw, where the slope is `a · b`.
    #[inline(always)]
    pub fn change<S: Simd, V: Lanes<S>>(self, previous: V, weight: V, a: V, b: V) -> V {
        let carried = weight.mul_add(a.like(-self.rate * self.decay), previous * a.like(self.momentum));
        (a * b).mul_add(a.like(-self.rate), carried)
    }
}

struct Memory<T> {
    changes: Panels<T>,
    transposed: Panels<T>,
    transposed_changes: Panels<T>,
}

pub(crate) struct Online<T> {
    isa: Isa,
    inputs: RowInputs<T>,
    layers: Vec<RowLayer<T>>,
    memories: Vec<Memory<T>>,
    units: Units<T>,
}

impl<T: Real> Online<T> {
    pub fn new(isa: Isa, problem: &Problem, weights: &[f64]) -> Self {
        let mut layers = RowLayer::all(isa, problem.shape, weights);
        let memory = |(index, RowLayer { span, weights, .. }): (usize, &mut RowLayer<T>)| {
            // Nothing passes down from the first layer.
            let inputs = if index == 0 { 0 } else { span.inputs };
            let mut transposed = Panels::zeros(isa, span.units, inputs);
            for (input, unit) in (0..inputs).flat_map(|input| (0..span.units).map(move |unit| (input, unit))) {
                *transposed.at(unit, input) = *weights.at(input + 1, unit);
            }
            let changes = Panels::zeros(isa, span.inputs + 1, span.units);
            Memory { changes, transposed, transposed_changes: Panels::zeros(isa, span.units, inputs) }
        };
        let memories = layers.iter_mut().enumerate().map(memory).collect();
        let (inputs, units) = (RowInputs::new(isa, problem.shape), Units::new(&problem.samples.units()));
        Self { isa, inputs, layers, memories, units }
    }

    pub fn copy_weights(&mut self, flat: &mut [f64]) {
        for RowLayer { span, weights, .. } in &mut self.layers {
            for (line, values) in flat[span.range()].chunks_exact_mut(span.units).enumerate() {
                values.iter_mut().enumerate().for_each(|(unit, value)| *value = weights.at(line, unit).wide());
            }
        }
    }

    /// Learns the rows in turn. Each row's error is the one that it had just before its update.
    pub fn learn(&mut self, loss: Loss, samples: &Samples, rows: &[u32], rule: Rule) -> Errors {
        let mut errors = Errors::default();
        for rows in rows.chunks(FLUSH_ROWS) {
            samples.fetch(rows);
            errors.add(dispatch!(self.isa.0, simd => self.learn_lanes(simd, loss, samples, rows, rule)));
        }
        errors
    }

    #[inline(always)]
    fn learn_lanes<S: Simd>(&mut self, simd: S, loss: Loss, samples: &Samples, rows: &[u32], rule: Rule) -> Errors {
        let lanes = Vector::<T, S>::LEN;
        let mut tally = Tally::new(simd);
        for &row in rows {
            self.inputs.set(samples.inputs(row).iter().copied());
            forward::<S, T, true>(simd, &mut self.layers, &self.inputs.seen);
            let last = self.layers.len() - 1;
            let RowLayer { outputs, slopes, .. } = &mut self.layers[last];
            let mut judged = OneRow { simd, samples, row, outputs, slopes };
            loss.judge::<S, Vector<T, S>>(&mut judged, &self.units, &mut tally);
            for layer in (1..=last).rev() {
                let (below, above) = self.layers.split_at_mut(layer);
                let (slopes, above) = (below[layer - 1].slopes.padded_mut(), &above[0].slopes);
                let (mut panels, mut at) = (&self.memories[layer].transposed.values[..], 0);
                while let Some((panel, rest)) = panels.split_at_checked(above.len() * lanes) {
                    let first = Vector::<T, S>::load(simd, panel, 0) * above[0];
                    let sums = combine(first, &panel[lanes..], &above[1..]);
                    (sums * Vector::<T, S>::load(simd, slopes, at)).store(slopes, at);
                    (panels, at) = (rest, at + lanes);
                }
            }
            let mut seen = &self.inputs.seen;
            for (RowLayer { weights, outputs, slopes, .. }, memory) in self.layers.iter_mut().zip(&mut self.memories) {
                update::<S, T, true>(simd, rule, weights, &mut memory.changes, seen, slopes.padded());
                let Memory { transposed, transposed_changes, .. } = memory;
                update::<S, T, false>(simd, rule, transposed, transposed_changes, slopes, seen.padded());
                seen = outputs;
            }
        }
        for memory in &mut self.memories {
            for changes in [&mut memory.changes, &mut memory.transposed_changes] {
                for place in changes.values.chunks_exact_mut(lanes) {
                    math::flush(Vector::<T, S>::from_slice(simd, place)).store_slice(place);
                }
            }
        }
        tally.errors(rows.len(), lanes, &self.units)
    }
}

/// Applies the rule with the slopes `by_line[line] · by_column[column]`, after a line for the thresholds if asked.
#[inline(always)]
fn update<S: Simd, T: Real, const THRESHOLDS: bool>(
    simd: S,
    rule: Rule,
    weights: &mut Panels<T>,
    changes: &mut Panels<T>,
    by_line: &[T],
    by_column: &[T],
) {
    let lanes = Vector::<T, S>::LEN;
    let (mut weights, mut changes) = (&mut weights.values[..], &mut changes.values[..]);
    let mut at = 0;
    while !weights.is_empty() {
        let across = Vector::<T, S>::load(simd, by_column, at);
        let size = (by_line.len() + usize::from(THRESHOLDS)) * lanes;
        let (panel, panel_changes);
        ((panel, weights), (panel_changes, changes)) = (weights.split_at_mut(size), changes.split_at_mut(size));
        let first = if THRESHOLDS { lanes } else { 0 };
        if THRESHOLDS {
            nudge(rule, &mut panel[..lanes], &mut panel_changes[..lanes], across, T::of(1.0));
        }
        let lines = panel[first..].chunks_exact_mut(lanes).zip(panel_changes[first..].chunks_exact_mut(lanes));
        for ((weight, change), &factor) in lines.zip(by_line) {
            nudge(rule, weight, change, across, factor);
        }
        at += lanes;
    }
}

/// Applies the rule to one vector of weights.
#[inline(always)]
pub(crate) fn nudge<S: Simd, V: Lanes<S>>(
    rule: Rule,
    weights: &mut [V::Element],
    changes: &mut [V::Element],
    across: V,
    factor: V::Element,
) {
    let simd = across.token();
    let weight = V::from_slice(simd, weights);
    let change = rule.change(V::from_slice(simd, changes), weight, across, V::splat(simd, factor));
    change.store_slice(changes);
    (weight + change).store_slice(weights);
}

/// One row, repeated in every lane.
struct OneRow<'a, S, T> {
    simd: S,
    samples: &'a Samples,
    row: u32,
    outputs: &'a [T],
    slopes: &'a mut [T],
}

impl<S: Simd, V: Lanes<S>> Judged<V> for OneRow<'_, S, V::Element> {
    #[inline(always)]
    fn weight(&self) -> V {
        V::all(self.simd, self.samples.weight(self.row))
    }

    #[inline(always)]
    fn output(&self, unit: usize) -> V {
        V::splat(self.simd, self.outputs[unit])
    }

    #[inline(always)]
    fn target(&self, unit: usize) -> V {
        V::all(self.simd, self.samples.target(self.row, unit))
    }

    #[inline(always)]
    fn pull(&mut self, unit: usize, pull: V) {
        self.slopes[unit] *= pull[0];
    }
}

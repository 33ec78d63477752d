//! Passes over a single row, with a layer's units in the lanes.

use fearless_simd::{Simd, SimdBase};

use crate::network::Span;
use crate::simd::{Buffer, Isa, Lanes, Real, Vector};
use crate::{Embedding, Shape};

/// A matrix whose lines are padded to whole vectors and laid out vector by vector, so each sum reads straight on.
pub(crate) struct Panels<T> {
    pub values: Buffer<T>,
    pub lines: usize,
    lanes: usize,
}

impl<T: Real> Panels<T> {
    pub fn zeros(isa: Isa, lines: usize, columns: usize) -> Self {
        let lanes = isa.lanes::<T>();
        Self { values: Buffer::zeros(lines * columns.next_multiple_of(lanes)), lines, lanes }
    }

    /// A layer's weights, the thresholds' line first.
    pub fn of_layer(isa: Isa, span: &Span, weights: &[f64]) -> Self {
        let mut panels = Self::zeros(isa, span.inputs + 1, span.units);
        for (line, weights) in weights[span.range()].chunks_exact(span.units).enumerate() {
            for (panel, weights) in weights.chunks(panels.lanes).enumerate() {
                let start = (panel * panels.lines + line) * panels.lanes;
                panels.values[start..].iter_mut().zip(weights).for_each(|(to, &from)| *to = T::of(from));
            }
        }
        panels
    }

    pub fn at(&mut self, line: usize, column: usize) -> &mut T {
        let (panel, lane) = (column >> self.lanes.trailing_zeros(), column & (self.lanes - 1));
        &mut self.values[(panel * self.lines + line) * self.lanes + lane]
    }
}

/// `start + Σ factors[line] · panel[line]`, in the same order as a tile sums it.
#[inline(always)]
pub(crate) fn combine<S: Simd, V: Lanes<S>>(start: V, panel: &[V::Element], factors: &[V::Element]) -> V {
    let mut sum = start;
    for (line, &factor) in panel.chunks_exact(V::LEN).zip(factors) {
        sum = V::from_slice(start.token(), line).fused(factor, sum);
    }
    sum
}

/// What the first layer sees of one row.
pub(crate) struct RowInputs<T> {
    isa: Isa,
    embedding: Embedding,
    inputs: Buffer<T>,
    pub seen: Buffer<T>,
}

impl<T: Real> RowInputs<T> {
    pub fn new(isa: Isa, shape: &Shape) -> Self {
        let (inputs, seen) = (Buffer::zeros(shape.inputs()), Buffer::zeros(shape.spans()[0].inputs));
        Self { isa, embedding: shape.embedding().clone(), inputs, seen }
    }

    #[inline(always)]
    pub fn set(&mut self, row: impl Iterator<Item = f64>) {
        let embedded = !self.embedding.is_empty();
        let inputs = if embedded { &mut self.inputs } else { &mut self.seen };
        inputs.iter_mut().zip(row).for_each(|(to, from)| *to = T::of(from));
        if embedded {
            self.embed();
        }
    }

    #[inline(never)]
    fn embed(&mut self) {
        self.embedding.apply(self.isa, &self.inputs, 1, self.seen.padded_mut());
        self.seen[self.embedding.len()..].copy_from_slice(&self.inputs);
    }
}

/// One layer's weights, and its state for the current row.
pub(crate) struct RowLayer<T> {
    pub span: Span,
    pub weights: Panels<T>,
    pub outputs: Buffer<T>,
    /// f′, which the backward pass turns into d.
    pub slopes: Buffer<T>,
}

impl<T: Real> RowLayer<T> {
    pub fn all(isa: Isa, shape: &Shape, weights: &[f64]) -> Vec<Self> {
        let layer = |span: &Span| Self {
            span: *span,
            weights: Panels::of_layer(isa, span, weights),
            outputs: Buffer::zeros(span.units),
            slopes: Buffer::zeros(span.units),
        };
        shape.spans().iter().map(layer).collect()
    }
}

/// Takes one row through the layers and returns the outputs.
#[inline(always)]
pub(crate) fn forward<'a, S: Simd, T: Real, const SLOPES: bool>(
    simd: S,
    layers: &'a mut [RowLayer<T>],
    inputs: &'a [T],
) -> &'a [T] {
    let lanes = Vector::<T, S>::LEN;
    let mut below = inputs;
    for RowLayer { span, weights, outputs, slopes } in layers {
        let (mut panels, mut at) = (&weights.values[..], 0);
        while let Some((panel, rest)) = panels.split_at_checked(weights.lines * lanes) {
            let sums = combine(Vector::<T, S>::load(simd, panel, 0), &panel[lanes..], below);
            let (value, slope) = span.activation.rule(sums);
            value.store(outputs.padded_mut(), at);
            if SLOPES {
                slope.store(slopes.padded_mut(), at);
            }
            (panels, at) = (rest, at + lanes);
        }
        below = outputs;
    }
    below
}

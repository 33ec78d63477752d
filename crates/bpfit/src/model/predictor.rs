//! Applies a model to rows of raw values, without allocating.

use bpfit_engine::{Isa, Precision};

use super::encoder::Encoder;
use super::{Model, Outputs};
use crate::data::{Variable, gather};

/// Few enough that the encoded rows stay in cache.
const CHUNK_ROWS: usize = 256;

/// A model laid out for speed, with its scratch memory.
pub struct Predictor {
    /// Absent if each column is one of the networks' inputs.
    spreader: Option<Encoder>,
    networks: bpfit_engine::Predictor,
    /// Absent for numbers, which the networks scale themselves.
    classes: Option<Outputs>,
    input_count: usize,
    output_count: usize,
    spread: Vec<f64>,
}

impl Predictor {
    pub(super) fn new(model: &Model, precision: Precision) -> Self {
        let (mut encoder, output_count) = (Encoder::new(model.inputs()), model.outputs().count());
        if !model.takes_gaps() {
            encoder.scalers.iter_mut().for_each(|scaler| scaler.fill = f64::NAN);
        }
        let members: Vec<_> = model.members.iter().map(|member| (member.share, &member.network)).collect();
        let (scalings, classes) = match model.outputs() {
            Outputs::Values { targets } => {
                (targets.iter().map(|one| (one.scaling.center, one.scaling.scale)).collect(), None)
            }
            classes => (vec![(0.0, 1.0); output_count], Some(classes.clone())),
        };
        Self {
            networks: bpfit_engine::Predictor::committee(&encoder.scalers, &members, &scalings, precision, Isa::best()),
            spread: vec![0.0; CHUNK_ROWS * encoder.scalers.len()],
            spreader: Some(encoder).filter(|encoder| !encoder.is_plain),
            classes,
            input_count: model.inputs().len(),
            output_count,
        }
    }

    /// Writes the targets' values, or the classes' probabilities, for as many whole rows as both slices hold.
    ///
    /// Both are row-major. A row has one value for each of [`Model::inputs`], in its own units: a category is the
    /// index of its level, a date is days since 1970-01-01, and a gap is NaN. A model of a function has no
    /// answer for a gap.
    #[inline]
    pub fn predict(&mut self, inputs: &[f64], outputs: &mut [f64]) {
        match &self.spreader {
            None => self.networks.predict(inputs, outputs),
            Some(encoder) => {
                let width = encoder.scalers.len();
                for (raw, outputs) in
                    inputs.chunks(CHUNK_ROWS * self.input_count).zip(outputs.chunks_mut(CHUNK_ROWS * self.output_count))
                {
                    let spread = &mut self.spread[..raw.len() / self.input_count * width];
                    raw.chunks(self.input_count)
                        .zip(spread.chunks_mut(width))
                        .for_each(|(raw, to)| encoder.spread(raw, to));
                    self.networks.predict(spread, outputs);
                }
            }
        }
        if let Some(classes) = &self.classes {
            let written = outputs.len().min(inputs.len() / self.input_count * self.output_count);
            classes.decode(&mut outputs[..written]);
        }
    }

    /// The same for some rows of columns.
    pub(crate) fn predict_rows(&mut self, columns: &[Variable], rows: &[u32]) -> Vec<f64> {
        let (mut outputs, mut raw) = (vec![0.0; rows.len() * self.output_count], Vec::new());
        for (rows, outputs) in rows.chunks(CHUNK_ROWS).zip(outputs.chunks_mut(CHUNK_ROWS * self.output_count)) {
            raw.resize(rows.len() * columns.len(), 0.0);
            gather(columns, rows.iter().copied(), &mut raw);
            self.predict(&raw, outputs);
        }
        outputs
    }
}

//! Turns a row of raw values into the networks' inputs.

use bpfit_engine::Scaler;

use super::{Encoding, Input};

/// Works in two steps: spreading, and scaling.
pub(super) struct Encoder {
    /// One for each of the networks' inputs.
    pub scalers: Vec<Scaler>,
    /// Each column's width, and whether it is a category.
    layout: Vec<(usize, bool)>,
    /// Whether there is nothing to spread.
    pub is_plain: bool,
}

impl Encoder {
    pub fn new(inputs: &[Input]) -> Self {
        let mut scalers = Vec::new();
        for input in inputs {
            let first = scalers.len();
            scalers.resize(first + input.width(), Scaler::NONE);
            if let Encoding::Number { fill, scaling, .. } = input.encoding {
                scalers[first] = Scaler { fill, center: scaling.center, factor: scaling.factor() };
            }
        }
        let layout: Vec<_> = inputs.iter().map(|input| (input.width(), input.levels().is_some())).collect();
        Self { scalers, is_plain: layout.iter().all(|&entry| entry == (1, false)), layout }
    }

    /// Gives each level and each flag for gaps its own place.
    pub fn spread(&self, raw: &[f64], mut out: &mut [f64]) {
        for (&(width, is_category), &value) in self.layout.iter().zip(raw) {
            let own;
            (own, out) = out.split_at_mut(width);
            match own {
                _ if is_category => {
                    own.iter_mut().enumerate().for_each(|(level, to)| *to = f64::from(value == level as f64))
                }
                [number, flag] => (*number, *flag) = (value, f64::from(value.is_nan())),
                _ => own[0] = value,
            }
        }
    }

    pub fn encode(&self, raw: &[f64], out: &mut [f64]) {
        if self.is_plain {
            out.copy_from_slice(raw)
        } else {
            self.spread(raw, out)
        }
        out.iter_mut().zip(&self.scalers).for_each(|(value, scaler)| *value = scaler.apply(*value));
    }
}

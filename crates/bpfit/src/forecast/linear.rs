//! The least-squares autoregression that the networks correct, and that they are compared with.

use std::ops::Range;

use bpfit_engine::Network;

use super::series::Series;
use crate::data::Dataset;
use crate::error::Result;
use crate::learn::{Lesson, Plan};
use crate::model::{Design, Trend};
use crate::statistics::least_squares;
use crate::{Encoding, Input, Member, Model, Options, Outcomes, Scale};

/// Only settles inputs that repeat each other, as the lags of a pure wave do.
const RIDGE: f64 = 1e-6;
/// Differences that vary by less than this share of their size are constant.
const ROUNDING: f64 = 1e-9;

/// A linear one-step model, with the table that it was fitted to.
pub(super) struct Linear {
    pub model: Model,
    pub dataset: Dataset<'static>,
    /// What it leaves unexplained in each row.
    pub residuals: Vec<f64>,
}

impl Linear {
    pub fn fit(design: &Design, series: &Series, rows: Range<usize>) -> Result<Self> {
        let (dataset, options) = (design.dataset(series, rows), Options::default());
        let lesson = Lesson { dataset: &dataset, rows: &dataset.rows, options: &options, from: None };
        let mut coding = lesson.coding(Some(Scale::Standard))?;
        if design.trend != Trend::None {
            ignore_rounding(&mut coding.inputs[..design.lags.len()]);
        }
        let material = lesson.encode(coding)?;
        let input = |row: usize, column: usize| material.samples.inputs(row as u32)[column];
        let (weights, _) = least_squares(material.samples.input_count(), input, &material.first_target(), RIDGE);
        let network = Network::new(Plan::shape(&material, &[])?, weights)?;
        let model = Model::new(material.coding.clone(), vec![Member { share: 1.0, network }], None);
        let fitted = Outcomes::of(&model, &dataset, &dataset.rows);
        let residuals = fitted.actual.iter().zip(&fitted.predicted).map(|(actual, fitted)| actual - fitted).collect();
        Ok(Self { model, dataset, residuals })
    }
}

/// A difference over a whole season can be constant but for rounding, which scaling would blow up to a signal.
fn ignore_rounding(differences: &mut [Input]) {
    let scalings = differences.iter_mut().filter_map(|input| match &mut input.encoding {
        Encoding::Number { scaling, range: [low, high], .. } if *low < *high => Some(scaling),
        _ => None,
    });
    let scalings: Vec<_> = scalings.collect();
    let size = scalings.iter().fold(0.0, |most, scaling| f64::max(most, scaling.center.abs() + scaling.scale));
    scalings.into_iter().filter(|scaling| scaling.scale < ROUNDING * size).for_each(|scaling| scaling.scale = size);
}

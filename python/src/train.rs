//! Training on a table or on a function. Options come as the command's flags, so they are defined once.

use bpfit::memory::{self, Known};
use bpfit::{ClassWeights, Options, Sampling, VariableRange};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::error::{exception, to_json};
use crate::job;
use crate::model::Model;
use crate::table::Table;

/// Python's `_parameters.Request`.
#[derive(FromPyObject)]
pub(crate) struct Request {
    flags: Vec<String>,
    /// Not a flag, since a label may hold any character.
    class_weights: Option<Vec<(String, f64)>>,
    model: Option<Py<Model>>,
    classes: Option<Vec<String>>,
    dates: Vec<String>,
    unnamed: bool,
    helpers: usize,
    decay_is_total: bool,
    instalment: bool,
    pub progress: Option<Py<PyAny>>,
}

impl Request {
    pub fn options(&self) -> PyResult<Options> {
        let mut options = Options::parse(&self.flags).map_err(exception)?;
        if let Some(weights) = &self.class_weights {
            options.data.class_weights = Some(ClassWeights::Given(weights.clone()));
        }
        Ok(options)
    }

    pub fn known(&self) -> Known<'_> {
        Known {
            model: self.model.as_ref().map(|model| &model.get().inner),
            classes: self.classes.clone(),
            dates: self.dates.clone(),
            unnamed: self.unnamed,
            helpers: self.helpers,
            decay_is_total: self.decay_is_total,
            instalment: self.instalment,
        }
    }
}

/// A model, and how it came about.
#[pyclass(frozen, module = "bpfit._native")]
pub(crate) struct Fit(pub bpfit::Fit);

#[pymethods]
impl Fit {
    fn model(&self) -> Model {
        self.0.model.clone().into()
    }

    /// What the command prints with `--json`.
    fn summary(&self) -> PyResult<String> {
        to_json(&self.0.summary)
    }

    /// The training loss and the validation loss after each recorded epoch.
    fn curve(&self) -> Vec<(f64, Option<f64>)> {
        let epochs = self.0.summary.trained.history.iter().filter(|record| record.epoch > 0);
        epochs.map(|record| (record.train.loss(), record.validation.map(|errors| errors.loss()))).collect()
    }
}

#[pyfunction]
pub(crate) fn train(py: Python, table: &Table, request: Request) -> PyResult<Fit> {
    let (options, known) = (request.options()?, request.known());
    job::run(py, request.progress.as_ref(), |watch, _| memory::train(&table.0, &options, &known, watch)).map(Fit)
}

#[derive(FromPyObject)]
pub(crate) enum Subject {
    Formula(String),
    /// Takes points, one after another, and gives their values.
    Function(Py<PyAny>),
}

#[pyfunction]
pub(crate) fn approx(
    py: Python,
    subject: Subject,
    ranges: Vec<(String, f64, f64)>,
    samples: Option<usize>,
    request: Request,
) -> PyResult<Fit> {
    let ranges = ranges.into_iter().map(|(name, low, high)| VariableRange { name, low, high }).collect();
    let (sampling, options, subject) = (Sampling { ranges, samples }, request.options()?, &subject);
    let fit = job::run(py, request.progress.as_ref(), |watch, caller| match subject {
        Subject::Formula(text) => bpfit::approx(&sampling.formula(text)?, &sampling, &options, watch),
        Subject::Function(function) => {
            let values = |points: &[f64]| {
                let points = points.to_vec();
                caller.call(move |py| {
                    let values = function.bind(py).call1((PyArray1::from_vec(py, points),))?;
                    Ok(values.extract::<PyReadonlyArray1<f64>>()?.as_array().to_vec())
                })
            };
            bpfit::approx(&values, &sampling, &options, watch)
        }
    });
    fit.map(Fit)
}

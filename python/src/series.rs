//! Forecasts, and searches for the best inputs. Options come as the command's flags.

use std::path::PathBuf;

use bpfit::forecast::{self as series, ForecastOptions};
use bpfit::optimize::OptimizeOptions;
use bpfit::{Column, ReadOptions, Table};
use bpfit_report::Report;
use pyo3::prelude::*;

use crate::error::{exception, to_json};
use crate::job;
use crate::model::Model;

/// A frame comes as CSV, so that its times are read just as a file's are.
#[derive(FromPyObject)]
pub(crate) enum Source {
    Csv(String, String),
    File(PathBuf),
}

impl Source {
    fn read(&self, model: Option<&bpfit::Model>) -> Result<Table, bpfit::Error> {
        let (usual, csv) =
            (ReadOptions::default(), ReadOptions { delimiter: Some(b','), header: Some(true), ..Default::default() });
        match (self, model) {
            (Self::Csv(name, text), _) => Ok(Table::from_bytes(name, text.as_bytes(), &csv)?),
            (Self::File(path), Some(model)) => series::read_series(model, path, &usual),
            (Self::File(path), None) => Ok(Table::read(path, &usual)?),
        }
    }
}

#[derive(IntoPyObject)]
enum Cells {
    Numbers(Vec<f64>),
    Labels(Vec<Option<String>>),
}

/// A few rows of results, with their summary and their report.
#[pyclass(frozen, module = "bpfit._native")]
pub(crate) struct Finding {
    columns: Vec<Column>,
    report: Report,
    /// What the command prints with `--json`, less the rows.
    #[pyo3(get)]
    summary: String,
}

#[pymethods]
impl Finding {
    fn columns(&self) -> Vec<(&str, Cells)> {
        let cells = |column: &Column| match column.numbers() {
            Ok(numbers) => Cells::Numbers(numbers.to_vec()),
            Err(_) => Cells::Labels(column.labels().iter().map(|label| label.map(String::from)).collect()),
        };
        self.columns.iter().map(|column| (column.name(), cells(column))).collect()
    }

    fn report(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.report.save(&path)).map_err(exception)
    }
}

/// The rows, the model and the intervals' level.
#[pyfunction]
pub(crate) fn forecast(
    py: Python,
    data: Source,
    future: Option<Source>,
    model: Option<Py<Model>>,
    flags: Vec<String>,
) -> PyResult<(Finding, Model, f64)> {
    let (options, model) =
        (ForecastOptions::parse(&flags).map_err(exception)?, model.as_ref().map(|model| &model.get().inner));
    let result = job::run(py, None, |watch, _| {
        let (table, future) = (data.read(model)?, future.map(|future| future.read(None)).transpose()?);
        match model {
            Some(model) => series::forecast_with(model, &table, future.as_ref(), options.ahead),
            None => series::forecast(&table, future.as_ref(), &options, watch),
        }
    })?;
    let (summary, report) = (to_json(&result)?, Report::of_forecast(&result));
    Ok((Finding { columns: result.future.columns, report, summary }, result.model.into(), result.future.interval))
}

#[pyfunction]
pub(crate) fn optimize(py: Python, model: &Model, flags: Vec<String>) -> PyResult<Finding> {
    let options = OptimizeOptions::parse(&flags).map_err(exception)?;
    let result = job::run(py, None, |watch, _| bpfit::optimize::optimize(&model.inner, &options, watch))?;
    Ok(Finding { summary: to_json(&result)?, report: Report::of_optimum(&result), columns: result.columns })
}

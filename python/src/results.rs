//! What is made from a fitted model: explanations, reports and exports.

use std::path::{Path, PathBuf};

use bpfit::explain::ExplainOptions;
use bpfit::export::{self, Format, Settings};
use bpfit::{AtomicFile, Precision};
use bpfit_report::Report;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::{exception, to_json};
use crate::job;
use crate::model::Model;
use crate::table::Table;

/// Returns what the command prints with `--json`.
#[pyfunction]
pub(crate) fn explain(
    py: Python,
    model: &Model,
    table: &Table,
    flags: Vec<String>,
    report: Option<PathBuf>,
) -> PyResult<String> {
    let options = ExplainOptions::parse(&flags).map_err(exception)?;
    let explanation = job::run(py, None, |watch, _| {
        report.as_deref().map(AtomicFile::create).transpose()?;
        let explanation = bpfit::explain::explain(&model.inner, &table.0, &options, watch)?;
        report.map(|path| Report::of_explanation(&explanation).save(&path)).transpose()?;
        Ok(explanation)
    })?;
    to_json(&explanation)
}

/// Writes the page of `bpfit evaluate --report`.
#[pyfunction]
pub(crate) fn report(py: Python, model: &Model, table: &Table, path: PathBuf) -> PyResult<()> {
    job::run(py, None, |_, _| {
        let (outcomes, notes) = bpfit::evaluate(&model.inner, &table.0, Precision::F64)?;
        Report::of_evaluation(&outcomes, &notes).save(&path)
    })
}

/// Returns the file's bytes, whether they are text, and notes. It is written too if there is a path.
#[pyfunction(name = "export")]
pub(crate) fn export_model(
    py: Python,
    model: &Model,
    path: Option<PathBuf>,
    to: Option<&str>,
    precision: Option<&str>,
    digits: Option<usize>,
) -> PyResult<(Vec<u8>, bool, Vec<String>)> {
    let implied = || {
        path.as_deref().and_then(Format::of_path).ok_or("give `to`, or a path whose extension names a format".into())
    };
    let format = to.map_or_else(implied, str::parse).map_err(PyValueError::new_err::<String>)?;
    let settings = Settings {
        name: path.as_deref().and_then(Path::file_stem).map(|stem| stem.to_string_lossy().into()),
        precision: precision.map(str::parse).transpose().map_err(PyValueError::new_err::<String>)?,
        digits,
    };
    py.detach(|| {
        let bytes = export::export(&model.inner, format, &settings).map_err(exception)?;
        path.map(|path| AtomicFile::write_whole(&path, &bytes)).transpose().map_err(exception)?;
        let mut notes = export::notes(&model.inner, &settings).map_err(exception)?;
        notes.extend(export::missed_goal(&model.inner, &settings).map_err(exception)?);
        Ok((bytes, format.is_text(), notes))
    })
}

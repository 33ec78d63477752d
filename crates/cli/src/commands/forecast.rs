//! `forecast`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bpfit::forecast::{ForecastOptions, forecast, forecast_with, read_series};
use bpfit::{Model, Table};
use bpfit_report::Report;
use clap::{Arg, Args};
use serde::Serialize;
use serde_json::{Map, Value};

use super::rows::Rows;
use super::usage;
use crate::destination::{ModelPath, stem};
use crate::reading::Reading;
use crate::{Exit, show};

#[derive(Args)]
#[command(mut_args = reworded)]
pub(crate) struct Forecast {
    /// The series, oldest row first; - for standard input
    data: PathBuf,
    /// Forecast with this saved model, without training
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["save", "Structure", "DataOptions", "SplitOptions", "NetworkOptions", "TrainingOptions"])]
    model: Option<PathBuf>,
    /// The future values of outside inputs (default: rows below the series, whose target is empty)
    #[arg(long, value_name = "FILE")]
    future: Option<PathBuf>,
    #[command(flatten)]
    options: ForecastOptions,
    #[command(flatten)]
    reading: Reading,
    /// Where to save the model (default: NAME.forecast.model.json in the current folder)
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rows: Rows,
}

#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    summary: &'a bpfit::forecast::Forecast,
    interval: f64,
    forecast: Vec<Map<String, Value>>,
    model: Option<String>,
}

/// The flags of a fit, as they apply to a series.
fn reworded(flag: Arg) -> Arg {
    match flag.get_long().unwrap_or_default() {
        "target" => flag.value_name("COLUMN").help("The column to forecast (default: the last with numbers)"),
        "inputs" => flag.help("Outside inputs, whose future values are known (default: all columns that have some)"),
        "test" => flag
            .value_name("FRACTION")
            .help("The last rows, for the backtest; 0 fits again on all rows after it (default: 0.2)"),
        "hidden" => flag.help("Units in each hidden layer of the networks that correct the linear model, such as 6,4"),
        name if ForecastOptions::default().idle_flags().iter().any(|(idle, ..)| *idle == name) => flag.hide(true),
        _ => flag,
    }
}

impl Forecast {
    pub fn run(self, words: &[OsString]) -> Result<Exit> {
        if self.rows.out.as_deref().and_then(Path::extension).is_some_and(|extension| extension == "json") {
            return usage("--out is for the forecast's rows; the model goes to --save, and --json prints JSON");
        }
        if self.save.is_some() && self.save == self.rows.out {
            return usage("--out and --save name the same file");
        }
        let mut files: Vec<&Path> =
            [Some(&*self.data), self.future.as_deref(), self.model.as_deref()].into_iter().flatten().collect();
        let name = stem(&self.data);
        let saving = || ModelPath::new(self.save.clone(), &format!("{name}.forecast"), files.iter().copied());
        let saving = self.model.is_none().then(saving).transpose()?;
        let saved = saving.as_ref().map(ModelPath::finished);
        files.extend(saved);
        let report = self.rows.plan(words, &files)?;

        let model = self.model.as_deref().map(Model::load).transpose()?;
        let table = match &model {
            Some(model) => read_series(model, &self.data, &self.reading.options())?,
            None => Table::read(&self.data, &self.reading.options())?,
        };
        let read_future = |path: &Path| {
            let options = self.reading.options_beside(&self.data, path);
            Table::read(
                path,
                &bpfit::ReadOptions { conventions: options.conventions.or(table.conventions()), ..options },
            )
        };
        let future = self.future.as_deref().map(read_future).transpose()?;
        let result = match &model {
            Some(model) => forecast_with(model, &table, future.as_ref(), self.options.ahead)?,
            None => self.rows.console.watching(|watch| forecast(&table, future.as_ref(), &self.options, watch))?,
        };
        saved.map(|path| result.model.save(path)).transpose()?;
        self.rows.console.notes(&result.notes);
        let (columns, model) = (&result.future.columns, saved.map(|path| path.display().to_string()));
        let printed =
            Printed { summary: &result, interval: result.future.interval, forecast: show::records(columns), model };
        self.rows.write(columns, &printed, || show::forecast(&result, saved))?;
        report.write(self.rows.console, || Report::of_forecast(&result))?;
        Ok(Exit::Done)
    }
}

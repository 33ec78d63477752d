//! `predict` and `evaluate`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use bpfit::{Precision, Request, Selection, Watch, Writer};
use bpfit_report::{Report, tables};
use clap::Args;

use super::load_before;
use crate::console::Console;
use crate::reading::Reading;
use crate::reporting::Reporting;
use crate::{Exit, destination, interrupt, show};

#[derive(Args)]
pub(crate) struct Predict {
    /// A saved model
    model: PathBuf,
    /// The new rows; - for standard input
    #[arg(required_unless_present = "at")]
    data: Option<PathBuf>,
    /// Predict one point instead, such as x=1.5,y=2
    #[arg(long, value_name = "NAME=VALUE,…", conflicts_with_all = ["data", "Reading", "Selection"])]
    at: Vec<String>,
    #[command(flatten)]
    selection: Selection,
    /// Add bounds that should hold this share of the true values, such as 0.9
    #[arg(long, value_name = "SHARE")]
    interval: Option<f64>,
    /// f64, or f32, which is faster and agrees to 1e-4 of the target's spread (default: f64)
    #[arg(long, value_name = "TYPE")]
    precision: Option<Precision>,
    /// Threads to use; the result does not depend on it (default: all cores)
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// A .csv, .tsv, .xlsx or .parquet file (default: CSV on standard output)
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print no notes
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
pub(crate) struct Evaluate {
    /// A saved model
    model: PathBuf,
    /// Rows with their targets; only those that it was not trained on give an honest score (see fit --test-out)
    data: PathBuf,
    /// f64, or f32, which is faster and agrees to 1e-4 of the target's spread
    #[arg(long, value_name = "TYPE", default_value = "f64")]
    precision: Precision,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    console: Console,
}

impl Predict {
    pub fn run(self) -> Result<Exit> {
        let model = load_before(&self.model, self.data.as_deref())?;
        let (request, out) = (
            Request { interval: self.interval, precision: self.precision, threads: self.threads },
            self.out.as_deref(),
        );
        if let Some(out) = out {
            destination::check(out, self.data.as_deref().into_iter().chain([self.model.as_path()]))?;
        }
        let Some(data) = &self.data else {
            Writer::write_columns(out, &bpfit::predict_point(&model, &self.at, request)?)?;
            return Ok(Exit::Done);
        };
        // Only a file that is half written needs tidying up.
        let watch = Watch { cancel: out.map(|_| interrupt::catch()), progress: None };
        let applied =
            bpfit::predict_file(&model, data, &self.reading.options(), (&self.selection, out), request, watch)?;
        Console { json: false, quiet: self.quiet }.notes(&applied.notes);
        Ok(Exit::Done)
    }
}

impl Evaluate {
    pub fn run(self, words: &[OsString]) -> Result<Exit> {
        let report = self.reporting.plan(words, [self.model.as_path(), &self.data])?;
        let model = load_before(&self.model, Some(&self.data))?;
        let table = model.read_table(&self.data, &self.reading.options())?;
        let (outcomes, notes) = bpfit::evaluate(&model, &table, self.precision)?;
        let scores = outcomes.scores();
        self.console.notes(&notes);
        self.console.result(&scores, || show::lined(&tables::scores(&[(outcomes.targets.join(", "), &scores)])))?;
        report.write(self.console, || Report::of_evaluation(&outcomes, &notes))?;
        Ok(Exit::Done)
    }
}

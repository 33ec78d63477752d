//! `explain`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use bpfit::explain::{ExplainOptions, explain};
use bpfit_report::Report;
use clap::Args;

use super::load_before;
use crate::console::Console;
use crate::reading::Reading;
use crate::reporting::Reporting;
use crate::{Exit, show};

#[derive(Args)]
pub(crate) struct Explain {
    /// A saved model
    model: PathBuf,
    /// Rows with their targets, best of all ones that the model was not trained on (see fit --test-out)
    data: PathBuf,
    #[command(flatten)]
    options: ExplainOptions,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    console: Console,
}

impl Explain {
    pub fn run(self, words: &[OsString]) -> Result<Exit> {
        let report = self.reporting.plan(words, [self.model.as_path(), &self.data])?;
        let model = load_before(&self.model, Some(&self.data))?;
        let table = model.read_table(&self.data, &self.reading.options())?;
        let explanation = explain(&model, &table, &self.options, bpfit::Watch::default())?;
        self.console.notes(&explanation.notes);
        self.console.result(&explanation, || show::explanation(&explanation))?;
        report.write(self.console, || Report::of_explanation(&explanation))?;
        Ok(Exit::Done)
    }
}

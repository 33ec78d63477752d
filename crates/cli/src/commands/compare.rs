//! `compare`.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use bpfit::{Options, Sampling, Subject, Vary};
use bpfit_report::Report;
use clap::Args;

use super::rows::Rows;
use super::usage;
use crate::reading::TrainingTable;
use crate::{Exit, show};

#[derive(Args)]
pub(crate) struct Compare {
    /// A table, or a formula if there is a --range
    #[arg(value_name = "DATA|FORMULA", allow_hyphen_values = true)]
    subject: String,
    /// A flag and its values, such as momentum=0,0.5,0.9 or hidden=10,4-6-4; several give every combination
    #[arg(long, value_name = "FLAG=VALUES")]
    vary: Vec<Vary>,
    /// Runs for each setting, with seeds counting up from --seed
    #[arg(long, value_name = "N", default_value_t = 10)]
    repeats: usize,
    #[command(flatten)]
    sampling: Sampling,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    table: TrainingTable,
    #[command(flatten)]
    rows: Rows,
}

impl Compare {
    pub fn run(mut self, words: &[OsString]) -> Result<Exit> {
        let data = Path::new(&self.subject);
        let report = self.rows.plan(words, &self.table.files(data, &self.options).collect::<Vec<_>>())?;
        let (table, formula);
        let subject = match (self.sampling.ranges.is_empty(), self.sampling.samples) {
            (true, Some(_)) => return usage("--samples would do nothing without a formula and its --range"),
            (true, None) => {
                table = self.table.read(data, &mut self.options)?;
                Subject::Table(&table)
            }
            (false, _) if self.table != TrainingTable::default() => {
                return usage("the flags for reading tables would do nothing with a formula");
            }
            (false, _) => {
                formula = self.sampling.formula(&self.subject)?;
                Subject::Function(&formula, &self.sampling)
            }
        };
        let comparison = self
            .rows
            .console
            .watching(|watch| bpfit::compare(subject, &self.options, &self.vary, self.repeats, watch))?;
        self.rows.console.notes(&comparison.notes);
        self.rows.write(&comparison.columns(), &comparison, || show::comparison(&comparison))?;
        report.write(self.rows.console, || Report::of_comparison(&comparison))?;
        Ok(Exit::Done)
    }
}

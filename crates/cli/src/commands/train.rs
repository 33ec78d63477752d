//! `fit` and `approx`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use bpfit::{Options, Sampling, Stop, Summary};
use bpfit_report::Report;
use clap::Args;
use serde::Serialize;

use crate::console::{Console, tell};
use crate::destination::{ModelPath, stem};
use crate::reading::TrainingTable;
use crate::reporting::{Planned, Reporting};
use crate::{Exit, interrupt, show};

#[derive(Args)]
pub(crate) struct Fit {
    /// The table: CSV or other text, xlsx, xls, ods, MAT, npy or Parquet; - for standard input
    data: PathBuf,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    table: TrainingTable,
    #[command(flatten)]
    saving: Saving,
}

#[derive(Args)]
#[command(mut_args = |flag| {
    let for_tables = matches!(flag.get_help_heading(), Some("Columns" | "Splits")) || flag.get_id() == "simple";
    flag.hide(for_tables)
})]
pub(crate) struct Approx {
    /// Such as "exp(-x^2)"
    #[arg(allow_hyphen_values = true)]
    formula: String,
    #[command(flatten)]
    sampling: Sampling,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    saving: Saving,
}

#[derive(Args)]
struct Saving {
    /// Where to save the model (default: NAME.model.json in the current folder)
    #[arg(long, short, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    console: Console,
}

#[derive(Serialize)]
struct Saved<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    model: String,
}

impl Fit {
    pub fn run(mut self, words: &[OsString]) -> Result<Exit> {
        let name = stem(&self.data);
        let path = ModelPath::new(self.saving.out.take(), &name, self.table.files(&self.data, &self.options))?;
        let others = self.table.files(&self.data, &self.options).chain([path.finished()]);
        let report = self.saving.reporting.plan(words, others)?;
        let table = self.table.read(&self.data, &mut self.options)?;
        let fit = self.saving.console.watching(|watch| bpfit::fit(&table, &self.options, watch))?;
        self.saving.finish(&fit, &self.options, &path, &report, || Report::of_fit(&fit, &self.options))
    }
}

impl Approx {
    pub fn run(mut self, words: &[OsString]) -> Result<Exit> {
        let formula = self.sampling.formula(&self.formula)?;
        let path = ModelPath::new(self.saving.out.take(), "approx", self.options.network.from.as_deref())?;
        let others = self.options.network.from.as_deref().into_iter().chain([path.finished()]);
        let report = self.saving.reporting.plan(words, others)?;
        let fit =
            self.saving.console.watching(|watch| bpfit::approx(&formula, &self.sampling, &self.options, watch))?;
        let page =
            || Report { title: format!("Approximation of {}", self.formula), ..Report::of_fit(&fit, &self.options) };
        self.saving.finish(&fit, &self.options, &path, &report, page)
    }
}

impl Saving {
    fn finish(
        &self,
        fit: &bpfit::Fit,
        options: &Options,
        path: &ModelPath,
        report: &Planned,
        page: impl FnOnce() -> Report,
    ) -> Result<Exit> {
        let summary = &fit.summary;
        let path = match summary.trained.stop {
            stop @ (Stop::Interrupted | Stop::Diverged) => path.unfinished(stop.name()),
            _ if interrupt::happened() => path.unfinished(Stop::Interrupted.name()),
            _ => path.finished().into(),
        };
        fit.model.save(&path)?;
        let model = path.display().to_string();
        self.console.notes(&summary.notes);
        self.console.result(&Saved { summary, model: model.clone() }, || show::fit(fit, options, &model))?;
        // Whoever pressed Ctrl-C wants neither to wait nor to lose an earlier report.
        if !interrupt::happened() {
            report.write(self.console, page)?;
        }
        let (exit, kind, message) = match summary.trained.stop {
            _ if interrupt::happened() => {
                (Exit::Interrupted, "interrupted", format!("the best model so far is in {model}"))
            }
            Stop::Diverged => {
                let remedy = "try a smaller --rate, --rate auto, or scaled inputs";
                (Exit::Failed, "error", format!("training diverged; {remedy}. The last finite weights are in {model}"))
            }
            _ if summary.goal_met == Some(false) => {
                let remedy = "more --epochs, --restarts, more --hidden units or another --method may help";
                (Exit::GoalMissed, "goal not met", format!("the best model is in {model}; {remedy}"))
            }
            _ => return Ok(Exit::Done),
        };
        tell(kind, &message);
        Ok(exit)
    }
}

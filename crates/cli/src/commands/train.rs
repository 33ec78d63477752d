//! `fit` and `approx`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bpfit::{Held, Options, Sampling, Stop, Summary, Test, Writer};
use bpfit_report::Report;
use clap::Args;
use serde::Serialize;

use super::usage;
use crate::console::{Console, tell};
use crate::destination::{ModelPath, check_rows, stem};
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
    /// Save the test rows as a table, for evaluate and explain
    #[arg(long, value_name = "FILE", help_heading = "Splits")]
    test_out: Option<PathBuf>,
    #[command(flatten)]
    saving: Saving,
}

#[derive(Args)]
#[command(mut_args = |flag| {
    let for_tables = matches!(flag.get_help_heading(), Some("Columns" | "Splits")) || flag.get_id() == "simple";
    match flag.get_id().as_str() {
        "goal" => flag.help("The error to reach, in the function's units; exit with 3 if it is not met"),
        "precision" => flag.help("f32 makes the goal hold in single precision, as export --precision f32 computes"),
        "hidden" => flag.help("Units in each hidden layer: 4,6,4 for a 1-4-6-4-1 network (default: as few as meet the goal)"),
        _ => flag.hide(for_tables),
    }
})]
pub(crate) struct Approx {
    /// Such as "exp(-x^2)" or "z = sin(x)*cos(y)"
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
        if !self.data.exists() && self.data.to_string_lossy().contains(['^', '=', '*']) {
            return usage(&format!(
                "there is no file {}; a formula goes to approx, with a --range",
                self.data.display()
            ));
        }
        if self.test_out.is_some() {
            let test = self.options.splits.test.get_or_insert(Test::USUAL);
            if !matches!(test, Test::Fraction(share) if *share > 0.0) {
                return usage("--test-out would do nothing: --test splits no rows off");
            }
        }
        let name = stem(&self.data);
        let path = ModelPath::new(self.saving.out.take(), &name, self.table.files(&self.data, &self.options))?;
        let mut others: Vec<&Path> = self.table.files(&self.data, &self.options).chain([path.finished()]).collect();
        if let Some(out) = &self.test_out {
            check_rows("--test-out", out, &others)?;
            others.push(out);
        }
        let report = self.saving.reporting.plan(words, others)?;
        let table = self.table.read(&self.data, &mut self.options)?;
        let fit = self.saving.console.watching(|watch| bpfit::fit(&table, &self.options, watch))?;
        let exit = self.saving.finish(&fit, &self.options, &path, &report, || Report::of_fit(&fit, &self.options))?;
        if let Some((out, test)) =
            self.test_out.as_deref().zip(fit.test.filter(|_| fit.summary.test_kind == Some(Held::Split)))
        {
            let rows: Vec<usize> = test.rows.iter().map(|&row| row as usize).collect();
            Writer::write_columns(Some(out), table.pick(&rows).columns())?;
        }
        Ok(exit)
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
                let step = if summary.trained.settings.contains("--rate") { "another --rate, " } else { "" };
                let remedy = match fit.model.accuracy() {
                    Some(accuracy) if accuracy.goal.is_some() => {
                        format!("it holds in f64, but in f32 the error may reach {}", show::number(accuracy.error_f32))
                    }
                    _ if summary.check.is_some() && !summary.trained.tried.is_empty() => {
                        "--effort thorough, a narrower --range or another --seed may help".into()
                    }
                    _ => format!("{step}more --epochs, --restarts, more --hidden units or another --method may help"),
                };
                (Exit::GoalMissed, "goal not met", format!("the best model is in {model}; {remedy}"))
            }
            _ => return Ok(Exit::Done),
        };
        tell(kind, &message);
        Ok(exit)
    }
}

//! The flags that ask for a report, or for its charts as files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use bpfit_report::Report;
use clap::Args;

use crate::console::Console;
use crate::destination::{self, keep_apart};

#[derive(Args)]
pub(crate) struct Reporting {
    /// Write a page with the scores and charts, which needs no other file
    #[arg(long, value_name = "FILE.html", value_parser = page_path, help_heading = "Output")]
    report: Option<PathBuf>,
    /// Save each chart as SVG and PNG, with its numbers as CSV
    #[arg(long, value_name = "FOLDER", help_heading = "Output")]
    plots: Option<PathBuf>,
}

/// A report whose destinations have been checked.
pub(crate) struct Planned<'a> {
    flags: &'a Reporting,
    words: &'a [OsString],
    others: Vec<PathBuf>,
}

fn page_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_html = |ending: &std::ffi::OsStr| ending.eq_ignore_ascii_case("html") || ending.eq_ignore_ascii_case("htm");
    if text == "-" || !Path::new(text).extension().is_none_or(is_html) {
        return Err("a report is a web page, so give a name that ends in .html; a browser can print it to PDF");
    }
    Ok(text.into())
}

impl Reporting {
    /// Checks the destinations before any work. `words` are the command's own, and `others` are all the other files
    /// that it reads or writes.
    pub fn plan<'a, 'b>(
        &'a self,
        words: &'a [OsString],
        others: impl IntoIterator<Item = &'b Path>,
    ) -> Result<Planned<'a>> {
        let mut planned = Planned { flags: self, words, others: others.into_iter().map(Path::to_owned).collect() };
        if let Some(page) = &self.report {
            keep_apart("--report", page, &planned.others)?;
            // The page may go into the folder of plots, which is yet to be made.
            if self.plots.as_deref().is_none_or(|folder| folder.exists() || page.parent() != Some(folder)) {
                destination::check(page, planned.others.iter().map(PathBuf::as_path))?;
            }
            planned.others.push(page.clone());
        }
        if let Some(folder) = &self.plots {
            keep_apart("--plots", folder, &planned.others)?;
            let found = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
            if !found.is_dir() {
                bail!("--plots: {} is not a folder", found.display());
            }
            destination::check(&found.join(".bpfit-plots"), [])
                .map_err(|_| anyhow!("--plots: cannot write in {}", found.display()))?;
        }
        Ok(planned)
    }
}

impl Planned<'_> {
    /// Makes the report only if it was asked for.
    pub fn write(&self, console: Console, make: impl FnOnce() -> Report) -> Result<()> {
        let Reporting { report: page, plots } = self.flags;
        if page.is_none() && plots.is_none() {
            return Ok(());
        }
        let report = Report { command: Some(self.command()), ..make() };
        if let Some(folder) = plots {
            report
                .plot_files(folder)
                .iter()
                .flatten()
                .try_for_each(|file| keep_apart("--plots", file, &self.others))?;
            console.notes(&report.save_plots(folder)?);
            console.notes(&[format!("saved {} charts in {}", report.figures().count(), folder.display())]);
        }
        if let Some(page) = page {
            report.save(page)?;
            console.notes(&[format!("saved the report as {}", page.display())]);
        }
        Ok(())
    }

    /// As a POSIX shell would take it.
    fn command(&self) -> String {
        let quoted = |word: &OsString| {
            let word = word.to_string_lossy();
            let is_bare = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:,+".contains(c));
            if is_bare { format!(" {word}") } else { format!(" '{}'", word.replace('\'', r"'\''")) }
        };
        format!("bpfit{}", self.words.iter().skip(1).map(quoted).collect::<String>())
    }
}

//! The output flags of commands whose result is a few rows.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bpfit::{Column, Writer};
use clap::Args;
use serde::Serialize;

use crate::console::Console;
use crate::destination::check_rows;
use crate::reporting::{Planned, Reporting};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Rows {
    /// Save the rows as a .csv, .tsv, .xlsx or .parquet file
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Print the rows as CSV, in place of the summary
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    pub console: Console,
}

impl Rows {
    /// Checks every destination before any work. `others` are the other files that the command reads or writes.
    pub fn plan<'a>(&'a self, words: &'a [OsString], others: &[&Path]) -> Result<Planned<'a>> {
        self.file().map(|out| check_rows("--out", out, others)).transpose()?;
        self.reporting.plan(words, others.iter().copied().chain(self.file()))
    }

    fn file(&self) -> Option<&Path> {
        self.out.as_deref().filter(|out| *out != Path::new("-"))
    }

    pub fn write(&self, columns: &[Column], json: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        if let Some(out) = self.file() {
            Writer::write_columns(Some(out), columns)?;
        }
        if self.csv || self.out.as_deref() != self.file() {
            return Ok(Writer::write_columns(None, columns)?);
        }
        self.console.result(json, text)
    }
}

//! `inspect`.

use std::path::PathBuf;

use anyhow::Result;
use bpfit::{Model, Table, TableSummary};
use clap::Args;

use super::usage;
use crate::console::Console;
use crate::reading::Reading;
use crate::{Exit, show};

#[derive(Args)]
pub(crate) struct Inspect {
    /// A table or a saved model
    file: PathBuf,
    /// Print each layer's weights and thresholds
    #[arg(long)]
    weights: bool,
    /// Round a model's numbers to this many significant digits (default: keep all)
    #[arg(long, value_name = "N")]
    digits: Option<usize>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    console: Console,
}

impl Inspect {
    pub fn run(self) -> Result<Exit> {
        if self.weights || self.digits.is_some() || Model::is_model_file(&self.file) {
            if self.reading != Reading::default() {
                return usage("the flags for reading tables would do nothing: this is a model");
            }
            let model = Model::load(&self.file)?;
            let model = self.digits.map(|digits| model.rounded(digits)).transpose()?.unwrap_or(model);
            self.console.result(&show::model_json(&model, self.weights), || show::model(&model, self.weights))?;
        } else {
            let summary = TableSummary::of(&Table::read(&self.file, &self.reading.options())?);
            self.console.notes(&summary.notes);
            self.console.result(&summary, || show::table(&summary))?;
        }
        Ok(Exit::Done)
    }
}

//! What a user may state about an explanation.

use std::ffi::OsString;

use bpfit_engine::choices;
use clap::Args;

use crate::Model;
use crate::error::{Result, check_counts};
use crate::options::parse_flags;

const USUAL_REPEATS: usize = 10;
/// The multiply-adds that shuffling may take, unless the rows are stated.
const USUAL_WORK: f64 = 3e10;
const USUAL_ROWS: (usize, usize) = (300, 10_000);

choices! {
    /// A measure from the literature, which is given when it is asked for by name.
    Measure {
        /// Each input's share of the absolute weights of a network with one hidden layer.
        Garson = "garson",
        /// The products of the weights along each path from an input to an output, summed.
        Olden = "olden",
        /// The mean impact value: the mean change in the output from an input at 90% to it at 110%.
        Miv = "miv" | "mean-impact-value",
    }
}

/// The options of an explanation, named as the command's flags are.
#[derive(Args, Clone, Debug, Default)]
pub struct ExplainOptions {
    /// Measures to add: garson, olden or miv (mean impact value)
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub method: Vec<Measure>,
    /// How often each input is shuffled (default: 10)
    #[arg(long, value_name = "N")]
    pub repeats: Option<usize>,
    /// The most rows to use (default: 300 to 10000, by the model's size)
    #[arg(long, value_name = "N")]
    pub rows: Option<usize>,
    /// Picks the rows and the shuffles (default: 0)
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads to use; the result does not depend on it (default: all cores)
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

impl ExplainOptions {
    /// Reads flags as the command does, such as `["--method", "garson"]`.
    pub fn parse<S: Into<OsString> + Clone>(flags: impl IntoIterator<Item = S>) -> Result<Self> {
        parse_flags(flags)
    }

    pub(super) fn check(&self) -> Result<()> {
        check_counts(&[("repeats", self.repeats, 2, 10_000), ("rows", self.rows, 2, u32::MAX as usize)])
    }

    pub(super) fn asks_for(&self, measure: Measure) -> bool {
        self.method.contains(&measure)
    }

    pub(super) fn shuffles(&self) -> usize {
        self.repeats.unwrap_or(USUAL_REPEATS)
    }

    pub(super) fn most_rows(&self, model: &Model) -> usize {
        let work_per_row = (model.weight_count() * model.inputs().len() * USUAL_REPEATS) as f64;
        self.rows.unwrap_or(((USUAL_WORK / work_per_row) as usize).clamp(USUAL_ROWS.0, USUAL_ROWS.1))
    }
}

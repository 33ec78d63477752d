//! What a user may state about a search.

use std::ffi::OsString;

use clap::Args;

use crate::error::Result;
use crate::options::parse_flags;

/// The options of a search, named as the command's flags are. One of `maximize`, `minimize` and `hit` is needed.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Search")]
pub struct OptimizeOptions {
    /// Make this target, or this class's probability, as large as possible; the only target needs no name
    #[arg(long, alias = "maximise", num_args = 0..=1, default_missing_value = "", value_name = "OUTPUT")]
    pub maximize: Option<String>,
    /// Make it as small as possible
    #[arg(long, alias = "minimise", num_args = 0..=1, default_missing_value = "", value_name = "OUTPUT")]
    pub minimize: Option<String>,
    /// Bring it to a value, such as y=42
    #[arg(long, value_name = "OUTPUT=VALUE")]
    pub hit: Option<String>,
    /// Bounds on inputs, such as x=0:5, x=:5 or 'x<=5', or levels such as 'kind=a|b' (default: the training range)
    #[arg(long, alias = "bounds", value_name = "INPUT=LOW:HIGH,…")]
    pub range: Vec<String>,
    /// Inputs to hold still, such as age=28,kind=a
    #[arg(long, value_name = "INPUT=VALUE,…")]
    pub fix: Vec<String>,
    /// Inputs that take whole numbers (default: those that were always 0 or 1)
    #[arg(long, value_name = "INPUTS")]
    pub integer: Vec<String>,
    /// Bounds on predicted outputs, such as cost=:100 or 'cost<=100'
    #[arg(long, value_name = "OUTPUT=LOW:HIGH,…")]
    pub limit: Vec<String>,
    /// Search also where no training rows support the model
    #[arg(long)]
    pub extrapolate: bool,
    /// The most settings to give (default: 5)
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
    /// The share of true values that the bounds should hold (default: 0.9)
    #[arg(long, value_name = "SHARE")]
    pub interval: Option<f64>,
    /// How many points to descend from (default: 64)
    #[arg(long, value_name = "N")]
    pub starts: Option<usize>,
    /// The same seed gives the same settings (default: 0)
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads to use; the result does not depend on it (default: all cores)
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

impl OptimizeOptions {
    /// Reads flags as the command does, such as `["--maximize", "yield"]`.
    pub fn parse<S: Into<OsString> + Clone>(flags: impl IntoIterator<Item = S>) -> Result<Self> {
        parse_flags(flags)
    }
}

//! What a user may state about a fit. This is the one definition of the flags; whatever is left out is chosen later.

mod check;
mod flags;
mod idle;
mod implied;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;

use bpfit_engine::{Activation, Metric, Mode, Precision, Schedule};
use bpfit_table::ReadOptions;
use clap::Args;

use crate::error::Result;
pub(crate) use check::Job;
pub(crate) use flags::{apply_flags, parse_flags};
pub use values::*;

/// The options of a fit, named as the command's flags are.
#[derive(Args, Clone, Debug, Default)]
pub struct Options {
    /// Which columns play which part.
    #[command(flatten)]
    pub data: DataOptions,
    /// Which rows play which part.
    #[command(flatten)]
    pub splits: SplitOptions,
    /// The network.
    #[command(flatten)]
    pub network: NetworkOptions,
    /// How it is trained.
    #[command(flatten)]
    pub training: TrainingOptions,
}

/// Which columns play which part. A column is given by name, by position from 1, or as a range such as `2-5`.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Columns")]
pub struct DataOptions {
    /// The columns to predict: names, positions from 1, or ranges such as 2-5 (default: the last with values)
    #[arg(long, value_name = "COLUMNS")]
    pub target: Vec<String>,
    /// The columns to predict from (default: all others, less IDs and constants)
    #[arg(long, value_name = "COLUMNS")]
    pub inputs: Vec<String>,
    /// Columns to leave out
    #[arg(long, value_name = "COLUMNS")]
    pub ignore: Vec<String>,
    /// Numeric columns whose values are labels
    #[arg(long, value_name = "COLUMNS")]
    pub categorical: Vec<String>,
    /// regression or classification (default: from the target)
    #[arg(long)]
    pub task: Option<Task>,
    /// A column that says how much each row counts
    #[arg(long, value_name = "COLUMN")]
    pub row_weights: Option<String>,
    /// balanced, or a weight for each class, such as rare=5,common=1
    #[arg(long, value_name = "WEIGHTS")]
    pub class_weights: Option<ClassWeights>,
    /// How to read a `--test` file.
    #[arg(skip)]
    pub test_reading: ReadOptions,
}

/// Which rows play which part.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Splits")]
pub struct SplitOptions {
    /// Rows kept apart for the score; 0 for none (default: 0.2, or cross-validation under 100 rows)
    #[arg(long, value_name = "FRACTION|FILE")]
    pub test: Option<Test>,
    /// The share of the other rows that picks the best epoch; 0 for none (default: 0.15; 0 with bayes or --goal)
    #[arg(long, value_name = "FRACTION")]
    pub validation: Option<f64>,
    /// Stop after this many epochs without a better validation error (default: 6; 30 for bp, lbfgs and adam)
    #[arg(long, value_name = "EPOCHS")]
    pub patience: Option<usize>,
    /// Score by cross-validation with this many folds
    #[arg(long, value_name = "K")]
    pub folds: Option<usize>,
    /// random, stratified or kennard-stone (default: stratified for classes, else random)
    #[arg(long, value_name = "KIND")]
    pub split: Option<SplitKind>,
    /// Keep rows with the same value in this column on one side of every split
    #[arg(long, value_name = "COLUMN")]
    pub group: Option<String>,
    /// Hold out the last rows, for data in time order
    #[arg(long)]
    pub ordered: bool,
}

/// The network.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Network")]
pub struct NetworkOptions {
    /// Units in each hidden layer: 4,6,4 for a 1-4-6-4-1 network; 0 for none; auto to choose by cross-validation
    #[arg(long, alias = "layers", value_name = "UNITS")]
    pub hidden: Option<Hidden>,
    /// For all hidden layers, or one each: sigmoid, tanh, relu, linear, leaky-relu, selu, silu, softplus, gaussian,
    /// sine (default: tanh; silu for adam)
    #[arg(long, value_name = "NAMES")]
    pub activation: Option<Activations>,
    /// For the output layer (default: linear, with softmax for classes)
    #[arg(long, value_name = "NAME")]
    pub output_activation: Option<Activation>,
    /// How columns are scaled: standard, minmax, robust or none (default: standard; minmax for a formula)
    #[arg(long, value_name = "KIND")]
    pub scale: Option<Scale>,
    /// Starting weights: uniform (±0.5), nguyen-widrow, glorot, he; or a search: ga, pso, anneal (default: by the
    /// activation and the number of inputs)
    #[arg(long, value_name = "KIND")]
    pub init: Option<Start>,
    /// Candidates in a search for starting weights (default: 40)
    #[arg(long, value_name = "N")]
    pub population: Option<usize>,
    /// Rounds of that search (default: 50)
    #[arg(long, value_name = "N")]
    pub generations: Option<usize>,
    /// Continue from this model's weights, keeping its columns and scaling
    #[arg(long, value_name = "MODEL")]
    pub from: Option<PathBuf>,
    /// Train in f32 or f64 (default: f32 while it makes no difference)
    #[arg(long, value_name = "TYPE")]
    pub precision: Option<Precision>,
}

/// How the network is trained.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Training")]
pub struct TrainingOptions {
    /// auto, bp, adaptive, rprop, scg, lbfgs, adam, lm or bayes; MATLAB's names such as trainlm work too
    #[arg(long, value_name = "NAME")]
    pub method: Option<MethodChoice>,
    /// How much work the automatic fit may do: quick, normal or thorough
    #[arg(long, value_name = "LEVEL")]
    pub effort: Option<Effort>,
    /// One small plain network in place of the automatic committee
    #[arg(long)]
    pub simple: bool,
    /// Which rows one update of bp uses: online, batch, block or minibatch (default: online)
    #[arg(long)]
    pub mode: Option<Mode>,
    /// Rows in a minibatch
    #[arg(long, value_name = "ROWS")]
    pub batch_size: Option<usize>,
    /// Rows in a block (default: 10)
    #[arg(long, value_name = "ROWS")]
    pub block_size: Option<usize>,
    /// The error at which a block is learned (default: --goal)
    #[arg(long, value_name = "ERROR")]
    pub block_goal: Option<f64>,
    /// The step η of bp, adaptive and adam; auto finds one by a short test (default: 0.01; 0.5 for bp if every layer
    /// is sigmoid; 0.003 for adam)
    #[arg(long, aliases = ["lr", "learning-rate", "eta"], value_name = "STEP")]
    pub rate: Option<Rate>,
    /// How the step of bp and adam falls: constant, cosine, linear or exponential
    #[arg(long, value_name = "KIND")]
    pub schedule: Option<Schedule>,
    /// The momentum α of bp and adaptive, or adam's β₁ (default: 0.9)
    #[arg(long, value_name = "ALPHA")]
    pub momentum: Option<f64>,
    /// Adds half of this times the sum of squared weights to the mean loss
    #[arg(long, value_name = "DECAY")]
    pub weight_decay: Option<f64>,
    /// squared, huber or cross-entropy (default: from the task)
    #[arg(long, value_name = "KIND")]
    pub loss: Option<LossKind>,
    /// The error, in the target's units, beyond which Huber's loss is linear (default: a tenth of its deviation)
    #[arg(long, value_name = "ERROR")]
    pub huber_delta: Option<f64>,
    /// The most epochs (default: 1000; 200 for bayes and adam on a table)
    #[arg(long, value_name = "N")]
    pub epochs: Option<usize>,
    /// Stop at this training error, in the target's units; exit with 3 if it is not met
    #[arg(long, alias = "max-error", value_name = "ERROR")]
    pub goal: Option<f64>,
    /// The goal's measure: max, rmse, mse or sse (default: max)
    #[arg(long, value_name = "NAME")]
    pub goal_metric: Option<Metric>,
    /// Train from this many starts and keep the best
    #[arg(long, value_name = "N")]
    pub restarts: Option<usize>,
    /// Average this many networks
    #[arg(long, value_name = "N")]
    pub members: Option<usize>,
    /// Stop training after this long
    #[arg(long, value_name = "SECONDS")]
    pub time_limit: Option<f64>,
    /// The same seed gives the same model (default: 0)
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads to use; the model does not depend on it (default: all cores)
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

impl Options {
    /// Reads flags as the command does, such as `["--method", "lm"]`.
    pub fn parse<S: Into<OsString> + Clone>(flags: impl IntoIterator<Item = S>) -> Result<Self> {
        parse_flags(flags)
    }
}

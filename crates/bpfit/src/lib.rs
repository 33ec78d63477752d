//! Back-propagation networks for a table of measurements, or a function to approximate.
//!
//! ```
//! use bpfit::{Column, Options, Table, Watch};
//!
//! let dose: Vec<f64> = (0..200).map(|step| f64::from(step) / 50.0).collect();
//! let response = dose.iter().map(|dose| dose / (1.0 + dose)).collect();
//! let table = Table::new("trial", vec![Column::from_numbers("dose", dose), Column::from_numbers("response", response)])?;
//!
//! let fit = bpfit::fit(&table, &Options::parse(["--method", "lm", "--hidden", "4"])?, Watch::default())?;
//! let mut predicted = [0.0];
//! fit.model.predictor(bpfit::Precision::F64).predict(&[1.0], &mut predicted);
//! assert!((predicted[0] - 0.5).abs() < 0.01);
//! # Ok::<(), bpfit::Error>(())
//! ```

mod apply;
mod approx;
mod clauses;
mod compare;
mod data;
mod error;
pub mod explain;
pub mod export;
mod fit;
pub mod forecast;
mod formula;
mod learn;
mod memory;
mod model;
pub mod optimize;
mod options;
pub mod partitioned;
mod runner;
mod score;
mod statistics;
mod summary;

pub use apply::{Applied, Predictions, Request, Selection, evaluate, predict, predict_file, predict_point};
pub use approx::{Function, Sampling, VariableRange, approx};
pub use bpfit_engine::{
    Activation, Embedding, Errors, Feature, Goal, Layer, Method, Metric, Mode, Network, Precision, Record, Schedule,
    Shape, Stop,
};
pub use bpfit_table::{
    AtomicFile, Column, Conventions, DateOrder, Decimal, Error as TableError, GAP, Kind, Labels, ReadOptions, Table,
    Writer, format_date,
};
pub use compare::{Comparison, Example, Setting, Spread, Subject, Vary, compare};
pub use data::{ColumnSummary, TableSummary};
pub use error::Error;
pub use fit::{Blank, Fit, fit};
pub use formula::Formula;
pub use memory::{Known, Matrix, RawLayer, train};
pub use model::{Accuracy, Encoding, Input, Member, Model, Outputs, Predictor, Scaling, Slopes, Target};
pub use options::{
    Activations, ClassWeights, DataOptions, Effort, Hidden, LossKind, MethodChoice, NetworkOptions, Options, Rate,
    Scale, SplitKind, SplitOptions, Start, Task, Test, TrainingOptions,
};
pub use runner::{Status, Watch};
pub use score::{ClassScores, Outcomes, Scores, ValueScores};
pub use summary::{Baseline, Held, Summary, Trained, Tried};

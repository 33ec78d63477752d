//! Back-propagation networks for a table of measurements, or a function to approximate.
//!
//! ```
//! use bpfit::{Options, Precision, ReadOptions, Table, Watch};
//! # std::env::set_current_dir("../..").unwrap();
//!
//! let table = Table::read("examples/concrete.csv".as_ref(), &ReadOptions::default())?;
//! let fit = bpfit::fit(&table, &Options::default(), Watch::default())?;
//! let (_, test_rmse) = fit.summary.test.expect("a fifth of the rows is held out").error();
//! assert!(test_rmse < 6.0);
//!
//! let (mix, mut strength) = ([300.0, 0.0, 0.0, 180.0, 0.0, 1000.0, 800.0, 28.0], [0.0]);
//! fit.model.predictor(Precision::F64).predict(&mix, &mut strength);
//! # assert!((15.0..40.0).contains(&strength[0]));
//! # Ok::<(), bpfit::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | get rows in | [`Table::read`] for a file, or [`Table::new`] with [`Column::from_numbers`] |
//! | say what to train | [`Options`]: set its fields, or give [`Options::parse`] the command's flags |
//! | train | [`fit()`] on a table, [`approx()`] on a function, [`compare()`] across settings |
//! | follow or stop a job | [`Watch`] |
//! | keep a model | [`Model::save`], [`Model::load`], [`export`] |
//! | apply it | [`Model::predictor`] for raw numbers, [`predict`] for a table, [`predict_file`], [`evaluate`] |
//! | question it | [`explain`], [`optimize`], [`Model::slopes`] |
//! | continue a series | [`forecast`] |
//! | bind it to another language or a cluster | [`memory`], [`partitioned`] |
//!
//! The crate `bpfit-report` turns the results into charts and pages.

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
pub mod memory;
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
pub use model::{Accuracy, Encoding, Input, Member, Model, Outputs, Predictor, Scaling, Slopes, Target};
pub use options::{
    Activations, ClassWeights, DataOptions, Effort, Hidden, LossKind, MethodChoice, NetworkOptions, Options, Rate,
    Scale, SplitKind, SplitOptions, Start, Task, Test, TrainingOptions,
};
pub use runner::{Status, Watch};
pub use score::{ClassScores, Outcomes, Scores, ValueScores};
pub use summary::{Baseline, Held, Summary, Trained, Tried};

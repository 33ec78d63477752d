//! Networks, SIMD kernels, losses and trainers: slices in, weights out.
//!
//! A [`Problem`] says what to learn, a [`Training`] says how, and a [`Run`] carries one set of weights through the
//! training loop. A [`Predictor`] applies the resulting [`Network`].

mod activation;
mod choices;
mod control;
mod curvature;
mod embedding;
mod error;
mod history;
mod init;
mod local;
mod loss;
mod network;
mod objective;
mod online;
mod predictor;
mod random;
mod range_test;
mod restarts;
mod row;
mod run;
mod samples;
mod search;
mod simd;
mod slopes;
mod summed;
mod tile;
mod trainers;
mod training;
mod workers;

pub use activation::Activation;
pub use control::Control;
pub use embedding::{Embedding, Feature};
pub use error::Error;
pub use history::{History, Record};
pub use init::Init;
pub use loss::{Errors, Loss, Metric};
pub use network::{Layer, Network, Shape};
pub use objective::{Curved, Objective};
pub use predictor::{Predictor, Scaler};
pub use random::Random;
pub use range_test::find_rate;
pub use restarts::{Winner, best_of};
pub use run::{Run, Stop};
pub use samples::{Problem, Samples, Targets};
pub use search::{Search, SearchMethod};
pub use simd::Isa;
pub use slopes::Slopes;
pub use summed::{Parts, Pass, Sums};
pub use training::{Goal, Method, Mode, Precision, Schedule, Training};

#[doc(hidden)]
pub use serde as __serde;

//! How closely a model follows the function that it approximates.

use serde::{Deserialize, Serialize};

/// What `approx` found. It holds within the inputs' ranges, and comes from dense points, not from a proof.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accuracy {
    /// The function, if it was given as text.
    pub formula: Option<String>,
    /// The largest error that was asked for, if it holds.
    pub goal: Option<f64>,
    /// The largest error that was found.
    pub error: f64,
    /// The same with an allowance for computing in f32.
    pub error_f32: f64,
}

//! A fitted model: the whole way from a table's cells to its answers.

mod accuracy;
mod coding;
mod encoder;
mod encoding;
mod file;
mod interval;
mod parallel;
mod predictor;
mod recurrence;
mod region;
mod slopes;

use bpfit_engine::{Network, Precision};
use bpfit_table::{Kind, parse_cell};
use serde::{Deserialize, Serialize};

use crate::Task;
use crate::clauses::finite;
use crate::data::Schema;
use crate::error::{Result, refuse};
pub use accuracy::Accuracy;
pub(crate) use coding::{Coding, Sizing};
pub(crate) use encoding::LEAST_PROBABILITY;
pub use encoding::{Encoding, Input, Outputs, Scaling, Target};
pub(crate) use interval::Calibration;
pub use predictor::Predictor;
pub use recurrence::Trend;
pub(crate) use recurrence::{Design, Leash, MOST_LAG, Recurrence, Source, Step};
pub(crate) use region::{Patch, Region};
pub use slopes::Slopes;

/// One network of a committee.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    /// The factor on its outputs in the committee's sum.
    pub share: f64,
    /// The network.
    pub network: Network,
}

/// Encodes its inputs, sums its members' outputs by their shares, and decodes that sum.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(crate) coding: Coding,
    pub(crate) members: Vec<Member>,
    pub(crate) calibration: Option<Calibration>,
    pub(crate) region: Option<Region>,
    pub(crate) series: Option<Recurrence>,
    pub(crate) accuracy: Option<Accuracy>,
}

impl Model {
    pub(crate) fn new(coding: Coding, members: Vec<Member>, calibration: Option<Calibration>) -> Self {
        Self { coding, members, calibration, region: None, series: None, accuracy: None }
    }

    /// Its columns, for applying it row by row, which a model that follows a trend cannot be.
    pub(crate) fn schema(&self) -> Result<Schema<'_>> {
        if self.series.as_ref().is_some_and(|series| series.design.trend != Trend::None) {
            refuse!(
                Data,
                "this forecasting model follows a trend, so its networks give changes and not values; apply it with forecast --model, or fit it again with --trend none to use one step by itself"
            );
        }
        Ok(Schema { takes_gaps: self.takes_gaps(), ..self.coding.schema() })
    }

    /// The columns that it reads, in the order that [`Predictor::predict`] takes them.
    pub fn inputs(&self) -> &[Input] {
        &self.coding.inputs
    }

    pub(crate) fn input_names(&self) -> Vec<String> {
        self.inputs().iter().map(|input| input.name.clone()).collect()
    }

    /// A number or a date that was typed at a prompt, where 1.5 is one and a half whatever the training file's marks.
    pub(crate) fn read_value(&self, input: &Input, text: &str) -> Option<f64> {
        let (kind, plain) = if input.is_date() { (Kind::Date, None) } else { (Kind::Number, finite(text)) };
        plain.or_else(|| parse_cell(text, kind, self.coding.layout.conventions))
    }

    /// What it predicts.
    pub fn outputs(&self) -> &Outputs {
        &self.coding.outputs
    }

    /// Its networks; at least one.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// How closely it follows its function, if it approximates one.
    pub fn accuracy(&self) -> Option<&Accuracy> {
        self.accuracy.as_ref()
    }

    /// A table has a usual value to stand in for a gap. A function has none.
    pub(crate) fn takes_gaps(&self) -> bool {
        self.accuracy.is_none()
    }

    /// Whether it gives numbers or classes.
    pub fn task(&self) -> Task {
        if self.outputs().labels().is_some() { Task::Classification } else { Task::Regression }
    }

    /// The weights and thresholds of all members together.
    pub fn weight_count(&self) -> usize {
        self.members.iter().map(|member| member.network.weights().len()).sum()
    }

    /// Lays the model out for predicting. `F64` is what the model means; `F32` is faster and agrees to about 1e-4.
    pub fn predictor(&self, precision: Precision) -> Predictor {
        Predictor::new(self, precision)
    }
}

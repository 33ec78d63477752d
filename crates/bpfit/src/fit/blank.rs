//! Predicts the rows of a training table whose target was left blank, which are often what the fit is for.

use bpfit_table::{Column, Kind, Table};

use crate::data::{Dataset, without};
use crate::model::Calibration;
use crate::{Model, Request, predict};

const MOST_ROWS: usize = 200;
const MOST_NAMING_COLUMNS: usize = 2;

/// Predictions for the rows of the training table that have no target.
#[derive(Clone, Debug)]
pub struct Blank {
    /// How many such rows there are. The first 200 are predicted.
    pub count: usize,
    /// Each one's number in the file.
    pub rows: Vec<u64>,
    /// The first columns that the model does not use, such as IDs.
    pub naming: Vec<Column>,
    /// The columns that `predict` appends.
    pub predicted: Vec<Column>,
    /// The share of true values that the bounds should hold, if there are any.
    pub interval: Option<f64>,
}

impl Blank {
    /// `None` if there are no such rows, or they cannot be predicted.
    pub(super) fn of(model: &Model, table: &Table, dataset: &Dataset) -> Option<Self> {
        let all = Some(without(table.rows(), &dataset.rows)).filter(|rows| !rows.is_empty())?;
        let first = table.pick(&all.iter().take(MOST_ROWS).map(|&row| row as usize).collect::<Vec<_>>());
        let interval = Some(Calibration::USUAL_LEVEL).filter(|&level| model.half_widths(level).is_ok());
        let predicted = predict(model, &first, Request { interval, ..Request::default() }).ok()?.columns(model);
        let is_used = |at: usize| dataset.inputs.iter().chain(&dataset.targets).any(|used| used.position == at);
        let unused =
            first.columns().iter().enumerate().filter(|(at, column)| column.kind() != Kind::Empty && !is_used(*at));
        let naming = unused.take(MOST_NAMING_COLUMNS).map(|(_, column)| column.clone()).collect();
        let rows = (0..first.rows()).map(|row| first.row_number(row)).collect();
        Some(Self { count: all.len(), rows, naming, predicted, interval })
    }
}

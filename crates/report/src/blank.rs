//! The section on the rows whose target was left blank.

use bpfit::Blank;

use crate::cells::{cells, coverage, without_idle_mark};
use crate::{Grid, Report, row};

pub(crate) fn add(report: &mut Report, blank: &Blank) {
    let numbers = row!["row"].into_iter().chain(blank.rows.iter().map(u64::to_string)).collect();
    let (mut columns, predicted) = (vec![numbers], without_idle_mark(&blank.predicted));
    columns.extend(blank.naming.iter().map(|column| cells(column, true)));
    let words = columns.len();
    columns.extend(predicted.iter().map(|column| cells(column, false)));
    let mut key = Vec::from_iter(blank.interval.map(coverage));
    if predicted.len() == blank.predicted.len() {
        key.push("A row with outside_training = 1 lies beyond the training rows, and may be further off.".into());
    }
    if blank.rows.len() < blank.count {
        key.push(format!("These are the first {} of {} rows.", blank.rows.len(), blank.count));
    }
    report.section("Rows without a target").table(Grid::of_columns(&columns, words)).text(key.join(" "));
}

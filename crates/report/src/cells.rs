//! Spells a column of results for a table.

use bpfit::Column;

use crate::text::number;

/// A column's name and then its cells. Whole numbers keep all their digits, as do all that must be `exact`.
pub(crate) fn cells(column: &Column, exact: bool) -> Vec<String> {
    let spell = |&value: &f64| match exact || (value.fract() == 0.0 && value.abs() < 1e15) {
        true => value.to_string(),
        false => number(value),
    };
    let mut cells = vec![column.name().to_owned()];
    if let Ok(numbers) = column.numbers() {
        cells.extend(numbers.iter().map(spell));
    } else {
        cells.extend(column.labels().iter().map(|label| label.unwrap_or_default().into()));
    }
    cells
}

pub(crate) fn coverage(level: f64) -> String {
    format!("The bounds should hold {}% of the true values.", (100.0 * level) as f32)
}

/// The last of a prediction's columns marks rows outside the training data, and only shows where there is one.
pub(crate) fn without_idle_mark(columns: &[Column]) -> &[Column] {
    match columns {
        [others @ .., marks] if marks.labels().levels == ["0"] => others,
        all => all,
    }
}

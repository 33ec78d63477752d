//! Results as text for people.

mod model;
mod results;
mod rows;
mod table;

pub(crate) use model::{model, model_json};
pub(crate) use results::{comparison, explanation, fit, forecast, optimum};
pub(crate) use rows::records;
pub(crate) use table::table;

use bpfit_report::Grid;
pub(crate) use bpfit_report::row;
pub(crate) use bpfit_report::text::{layers, names, number, plain};
use console::{Alignment, measure_text_width, pad_str};

pub(crate) fn lined(table: &Grid) -> String {
    grid(&table.rows, table.words)
}

/// Lines cells up. The first `left` columns are words, and the others are numbers.
pub(crate) fn grid(rows: &[Vec<String>], left: usize) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = widths[column].max(measure_text_width(&plain(cell)));
    }
    let padded = |(column, cell): (usize, &String)| {
        pad_str(&plain(cell), widths[column], if column < left { Alignment::Left } else { Alignment::Right }, None)
            .into_owned()
    };
    rows.iter()
        .map(|row| row.iter().enumerate().map(padded).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n")
        .collect()
}

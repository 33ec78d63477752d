//! Reports and explanations, through the real command.

mod browser;
mod explain;
mod files;
mod pages;

use crate::folder::Folder;

/// A folder with only `data.csv` in it. `row` makes each line from a source of numbers that are uniform on 0 to 1.
fn with_table(header: &str, rows: usize, row: impl Fn(&mut dyn FnMut() -> f64) -> String) -> Folder {
    let folder = Folder::empty();
    folder.table("data.csv", header, rows, |_, uniform| row(&mut || 0.5 + 0.5 * uniform()));
    folder
}

/// Two inputs with these names, and a target that depends on both.
fn with_names(header: &str) -> Folder {
    with_table(header, 150, |next| {
        let (a, b) = (next(), next());
        format!("{a},{b},{}", (3.0 * a).sin() + b + 0.05 * next())
    })
}

/// Trains a small network on `data.csv`, and saves it as `m.json`.
const FIT: &str = "fit data.csv --method lm --hidden 4 --epochs 60 --out m.json";

#[track_caller]
fn assert_near(found: &serde_json::Value, expected: f64, within: f64) {
    crate::folder::assert_near(found.as_f64().unwrap(), expected, within);
}

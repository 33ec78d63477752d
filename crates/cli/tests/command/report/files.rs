//! The files of `--plots`, and where a report may go.

use bpfit::{ReadOptions, Table};
use serde_json::json;

use super::{FIT, assert_near, with_names};
use crate::folder::Folder;

fn listing(folder: &Folder, inner: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(inner)).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn each_chart_is_saved_three_ways_with_the_numbers_behind_the_scores() {
    let folder = with_names("a,b,y");
    let summary = folder.json(&format!("{FIT} --plots out/figures --report out/figures/r.html"));
    for chart in ["by-row", "learning-curve", "network", "predicted-against-actual", "residuals"] {
        let svg = folder.read(&format!("out/figures/{chart}.svg"));
        assert!(folder.read("out/figures/r.html").contains(&svg));
        let png = std::fs::read(folder.path(&format!("out/figures/{chart}.png"))).unwrap();
        assert!(png.starts_with(b"\x89PNG") && u32::from_be_bytes(png[16..20].try_into().unwrap()) >= 1600);
    }
    assert_eq!(listing(&folder, "out/figures").len(), 5 * 3 + 1);

    let table = Table::read(&folder.path("out/figures/residuals.csv"), &ReadOptions::default()).unwrap();
    let (sets, residuals) = (table.columns()[0].labels(), table.columns()[2].numbers().unwrap());
    let of_test = residuals.iter().zip(&sets.codes).filter(|(_, set)| sets.levels[**set as usize] == "test");
    let squares: f64 = of_test.map(|(residual, _)| residual * residual).sum();
    assert_near(&summary["test"]["rmse"], (squares / 30.0).sqrt(), 1e-12);
    assert_eq!(json!(folder.read("out/figures/network.csv").lines().count() - 1), summary["weights"]);
}

#[test]
fn column_names_make_safe_and_distinct_file_names() {
    let folder = with_names("../强度 (MPa),=强度/mpa,y");
    folder.ok(FIT);
    folder.ok("explain m.json data.csv --plots p");
    let curves: Vec<String> = listing(&folder, "p")
        .into_iter()
        .filter(|name| name.starts_with("response") && name.ends_with(".csv"))
        .collect();
    assert_eq!(curves, ["response-强度-mpa-2.csv", "response-强度-mpa.csv"]);
    assert!(folder.read("p/importance.csv").contains(",'=强度/mpa"));
    assert_eq!(listing(&folder, "."), ["data.csv", "m.json", "p"]);
}

#[test]
fn destinations_are_checked_first_and_inputs_are_kept() {
    let folder = with_names("a,b,y");
    folder.refuses(&format!("{FIT} --report r.pdf"), 2, &["ends in .html"]);
    folder.refuses(&format!("{FIT} --report nowhere/r.html"), 1, &["cannot write"]);
    folder.refuses(&format!("{FIT} --plots data.csv/p"), 1, &["not a folder"]);
    folder.refuses("fit data.csv --out both --report ./both", 1, &["would overwrite"]);
    assert_eq!(listing(&folder, "."), ["data.csv"]);

    folder.ok(FIT);
    folder.write("residuals.csv", &folder.read("data.csv"));
    folder.refuses("evaluate m.json residuals.csv --plots .", 1, &["would overwrite"]);
    assert_eq!(folder.read("residuals.csv"), folder.read("data.csv"));
}

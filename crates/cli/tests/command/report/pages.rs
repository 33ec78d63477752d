//! What the pages say.

use bpfit::Outcomes;
use bpfit_report::text::number;
use bpfit_report::{Axis, Figure, Guide, Plot, Report, Scale, Series};

use super::{FIT, with_names};

fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    page.split_once(start).unwrap().1.split_once(end).unwrap().0
}

fn command(page: &str) -> String {
    between(page, "<pre>bpfit ", "\n").replace("<span>", "").replace("</span>", "")
}

#[test]
fn a_page_opens_with_the_test_score_and_its_command_reproduces_it() {
    let folder = with_names("a,b,y");
    let summary = folder.json(&format!("{FIT} --report r.html"));
    let page = folder.read("r.html");
    let verdict = between(&page, "class=\"verdict\">", "</p>");
    assert!(verdict.contains("30 test rows") && verdict.contains(&number(summary["test"]["rmse"].as_f64().unwrap())));
    std::fs::remove_file(folder.path("r.html")).unwrap();
    folder.ok(&command(&page));
    assert_eq!(folder.read("r.html"), page);
}

#[test]
fn a_missed_goal_and_a_divergence_are_reported_as_such() {
    let folder = with_names("a,b,y");
    folder.refuses(
        "approx sin(9*x) --range x=0:3 --hidden 2 --samples 20 --goal 1e-6 --report r.html",
        3,
        &["goal not met"],
    );
    let page = folder.read("r.html");
    assert!(page.contains("was not met") && command(&page).starts_with("approx 'sin(9*x)' --range x=0:3"));
    folder.refuses("fit data.csv --method bp --hidden 3 --rate 1000 --report r.html", 1, &["diverged"]);
    assert!(folder.read("r.html").contains("Training diverged, so do not use this model."));
}

#[test]
fn a_million_rows_make_a_small_page() {
    let rows: Vec<u32> = (0..1_000_000).collect();
    let actual: Vec<f64> = rows.iter().map(|&row| f64::from(row).sin()).collect();
    let predicted = actual.iter().zip(&rows).map(|(value, &row)| value + (1.7 * f64::from(row)).cos()).collect();
    let page =
        Report::of_evaluation(&Outcomes { targets: vec!["y".into()], labels: None, rows, actual, predicted }, &[]);
    let size = page.html().len();
    assert!(size < 1_000_000, "{size} bytes");
}

#[test]
fn awkward_numbers_still_give_a_sound_drawing() {
    let awkward: [&[f64]; 7] = [
        &[],
        &[0.0, 0.0],
        &[f64::NAN, f64::INFINITY, 1.0],
        &[-f64::MAX, f64::MAX, 9e299, -9e299],
        &[5e-324, 1e-310],
        &[1e15, 1e15 + 0.125],
        &[1e-299, 1e299],
    ];
    for scale in [Scale::Linear, Scale::Whole, Scale::Log, Scale::Dates, Scale::Labels(vec![])] {
        for values in awkward.map(<[f64]>::to_vec) {
            let (axis, own) = (Axis::new("x").scaled(scale.clone()), || values.clone());
            let plot = Plot::new(axis.clone(), axis).guide(Guide::Horizontal(0.0), "zero").with_all([
                Series::line("line", own(), own()),
                Series::points("points", own(), own()),
                Series::band("band", own(), own(), own()),
                Series::bars("bars", own()),
            ]);
            let svg = Figure::new("awkward", "Awkward", plot).svg();
            assert!(!svg.contains("NaN") && !svg.contains("inf") && svg.len() < 30_000, "{scale:?} of {values:?}");
        }
    }
}

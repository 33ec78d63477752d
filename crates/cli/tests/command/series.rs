//! `forecast` and `optimize`, through the real binary.

use crate::folder::{Folder, assert_near, at};

/// A folder with `line.csv`, in which y is 3 for each year since 2000.
fn with_line() -> Folder {
    let folder = Folder::empty();
    folder.table("line.csv", "year,<y>", 30, |at, _| format!("{},{}", 2000 + at, 3 * at));
    folder
}

#[test]
fn forecast_writes_rows_a_model_and_a_report() {
    let folder = with_line();
    let summary = folder.ok("forecast line.csv --horizon 2 --out next.csv --report page.html").out;
    assert!(summary.contains("RMSE on the last 6 rows") && summary.contains("naive"), "{summary}");
    assert!(folder.read("next.csv").starts_with("year,predicted_<y>,lower_<y>,upper_<y>\n2030,"));
    let page = folder.read("page.html");
    assert!(page.matches("<svg").count() == 3 && !page.contains("<y>"));

    let again = "forecast line.csv --horizon 2 --model line.forecast.model.json";
    assert_eq!(folder.ok(&format!("{again} --csv")).out, folder.read("next.csv"));
    assert_near(at(&folder.json(again), "forecast/1/predicted_<y>"), 93.0, 1e-6);

    folder.refuses(&format!("{again} --lags 2"), 2, &["--lags"]);
    folder.refuses("forecast line.csv --horizon 2 --out line.csv", 1, &["overwritten"]);
    folder.refuses("optimize line.forecast.model.json --maximize <y>", 1, &["continues a series"]);
    for words in ["predict line.forecast.model.json line.csv", "export line.forecast.model.json --to c"] {
        folder.refuses(words, 1, &["follows a trend"]);
    }
}

#[test]
fn optimize_prints_settings_and_a_report() {
    let folder = with_line();
    folder.ok("fit line.csv --hidden 0 --method lm");
    let printed = folder.json("optimize line.model.json --hit <y>=30 --report page.html");
    assert_near(at(&printed, "settings/0/year"), 2010.0, 0.01);
    let page = folder.read("page.html");
    assert!(page.contains("<svg") && !page.contains("<y>"));
    folder.refuses("optimize line.model.json", 2, &["--maximize"]);
    folder.refuses("forecast line.csv --horizon 1 --model line.model.json", 1, &["not saved by forecast"]);
}

//! Tables that hold both the rows to learn from and the rows to predict.

use crate::folder::{Folder, assert_near, at};

/// y = 2a − b + `later`, where the last three of 40 rows lack y and `later`.
fn with_blanks(header: &str, line: fn([String; 5]) -> String) -> Folder {
    let folder = Folder::empty();
    folder.table("rows.csv", header, 40, |row, uniform| {
        let (a, b, later) = (uniform(), uniform(), uniform());
        let known = |value: f64| if row < 37 { value.to_string() } else { String::new() };
        line([format!("batch {row}"), a.to_string(), b.to_string(), known(later), known(2.0 * a - b)])
    });
    folder
}

#[test]
fn the_report_and_predict_give_the_blank_rows() {
    let folder = with_blanks("name,a,b,y", |[name, a, b, _, y]| [name, a, b, y].join(","));
    assert!(folder.ok("fit rows.csv --hidden 0 --method lm --report r.html").err.contains("predict --blank"));
    let ran = folder.ok("predict rows.model.json rows.csv --blank --keep name,2-3");
    assert!(ran.out.starts_with("name,a,b,predicted_y,outside_training\n"));
    assert_eq!(ran.column("name"), ["batch 37", "batch 38", "batch 39"]);
    let page = folder.read("r.html");
    for (row, predicted) in ran.numbers("predicted_y").into_iter().enumerate() {
        assert_near(predicted, 2.0 * ran.numbers("a")[row] - ran.numbers("b")[row], 1e-6);
        let cells = format!("batch {}</td><td class=\"number\">", 37 + row);
        let shown = page.split_once(&cells).unwrap().1.split("</td>").next().unwrap();
        assert_eq!(shown.replace("<span>", "").replace("</span>", ""), bpfit_report::text::number(predicted));
    }
    folder.plane("full.csv", 5);
    folder.refuses("predict rows.model.json full.csv --blank", 1, &["every row", "'y'"]);
}

#[test]
fn blank_cells_hint_at_the_target_and_at_inputs_that_cannot_help() {
    let folder = with_blanks("y,later,a,b", |[_, a, b, later, y]| [y, later, a, b].join(","));
    let notes = |flags: &str| folder.ok(&format!("fit rows.csv --hidden 0 {flags}")).err;
    assert!(notes("").contains("only the last rows are blank in 'y', 'later'"));
    assert!(notes("--target y").contains("lack 'later' too"));
    assert!(!notes("--target b").contains("--target"));
}

#[test]
fn saved_test_rows_give_the_test_score_again() {
    let folder = Folder::new();
    folder.table("comma.csv", "day;load;y", 1500, |row, uniform| {
        format!("{:02}/03/2024;{:.4};{:.4}", row % 28 + 1, uniform(), uniform()).replace('.', ",")
    });
    for (table, out) in [("penguins.csv --target species", "t.csv"), ("comma.csv", "t.csv"), ("comma.csv", "t.xlsx")] {
        let summary = folder.json(&format!("fit {table} --hidden 2 --epochs 5 --out m.json --test-out {out}"));
        assert_eq!(folder.json(&format!("evaluate m.json {out}")), summary["test"]);
    }
    folder.refuses("fit comma.csv --test 0 --test-out t.csv", 2, &["--test-out would do nothing"]);
    folder.refuses("fit comma.csv --test-out comma.csv", 1, &["overwritten"]);
}

#[test]
fn copies_of_training_rows_among_the_test_rows_are_counted() {
    let folder = Folder::empty();
    folder.plane("train.csv", 30);
    let copies: Vec<String> = folder.read("train.csv").lines().take(3).map(String::from).collect();
    folder.write("test.csv", &(copies.join("\n") + "\n0.5,0.25,0.75\n"));
    let summary = folder.json("fit train.csv --test test.csv --hidden 0");
    assert!(summary["notes"].to_string().contains("2 of the 3 test rows") && at(&summary, "test/rows") == 3.0);
}

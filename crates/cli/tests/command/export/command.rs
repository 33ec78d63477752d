//! The command's flags, notes and refusals.

use std::fs;

use bpfit::export::{Format, Settings, export};
use serde_json::json;
use tempfile::tempdir;

use super::cases::{Case, case};
use crate::tools::{attempt, missing_modules, run, run_script};

/// The exit status and standard error of an export, which must write a file only if it succeeds.
fn outcome(case: &Case, flags: &str) -> (i32, String) {
    let folder = tempdir().unwrap();
    let model = case.save(folder.path());
    let words: Vec<&str> = ["bpfit", "export", &model].into_iter().chain(flags.split(' ')).collect();
    let output = attempt(folder.path(), &words).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1 + usize::from(output.status.success()), "{flags}");
    assert_eq!(fs::read_to_string(folder.path().join(model)).unwrap(), case.model.to_json());
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn refusals_name_their_cause() {
    for (flags, status, cause) in [
        ("--to rust", 2, "not one of c, onnx"),
        ("--out model.bin", 2, "add --to"),
        ("--to onnx", 2, "needs --out"),
        ("--to python --precision f32", 2, "--precision would do nothing"),
        ("--to c --digits 4", 2, "only for formula and latex"),
        ("--to latex --digits 0", 2, "from 1 to 17"),
        ("--out 2nd-try.m", 2, "name the file model_2nd_try.m"),
        ("--out end.m", 2, "name the file end_model.m"),
        ("--to c --out targets.json", 1, "would be overwritten"),
        ("--out absent/model.c", 1, "absent/model.c"),
    ] {
        let (found, message) = outcome(case("targets"), flags);
        assert!(found == status && message.contains(cause), "{flags}: {found}, {message}");
    }
}

#[test]
fn formats_for_reading_refuse_a_large_model() {
    let model = case("softmax").with_members(|members| vec![members[0].clone(); 100].into());
    for &format in Format::ALL {
        let refusal = export(&model, format, &Settings::default()).err().map(|error| error.to_string());
        let is_for_reading = matches!(format, Format::Excel | Format::Formula | Format::Latex);
        assert_eq!(
            refusal.map(|text| text.contains("5100 weights") && text.contains("--simple")),
            is_for_reading.then_some(true)
        );
    }
}

#[test]
fn the_extension_picks_the_format_and_text_goes_to_standard_output() {
    let (folder, case) = (tempdir().unwrap(), case("targets"));
    let (folder, model) = (folder.path(), case.save(folder.path()));
    for (&format, extension) in Format::ALL.iter().zip(["c", "onnx", "py", "m", "xlsx", "txt", "tex"]) {
        let (file, bytes) = (format!("model.{extension}"), export(&case.model, format, &Settings::default()).unwrap());
        run(folder, &["bpfit", "export", &model, "--out", &file]);
        assert!(fs::read(folder.join(file)).unwrap() == bytes, "{format}");
        assert!(
            !format.is_text() || run(folder, &["bpfit", "export", &model, "--to", format.name()]).as_bytes() == bytes
        );
    }
}

#[test]
fn float_says_when_a_column_needs_doubles() {
    let (status, note) = outcome(case("targets"), "--out model.c --precision f32");
    assert!(status == 0 && note.contains("f32 would blur 'cast'"), "{note}");
    assert_eq!(outcome(case("labels_only"), "--out model.c --precision f32"), (0, String::new()));
}

#[test]
fn float_says_when_large_weights_cancel() {
    let layers = [1, 3].map(|units| json!({"units": units, "activation": "linear"}));
    let weights = [&[1e6][..], &[0.3; 16], &[-1e6, 0.0, 0.0, 1.0, 0.0, 0.0]].concat();
    let member = json!({"share": 1, "network": {"inputs": 16, "layers": layers, "weights": weights}});
    let model = case("softmax").with_members(|_| json!([member]));
    let (status, note) =
        outcome(&Case { name: "cancel", model, rows: vec![], expected: vec![] }, "--out model.c --precision f32");
    assert!(status == 0 && note.contains("--precision f32 moves the probabilities"), "{note}");
}

#[test]
fn rounding_moves_the_answers_by_about_as_much_as_the_note_says() {
    if missing_modules("math") {
        return;
    }
    let (folder, case) = (tempdir().unwrap(), case("softmax"));
    let note = outcome(case, "--out model.txt --digits 4").1;
    let drift: f64 = note.split_whitespace().skip_while(|word| *word != "about").nth(1).unwrap().parse().unwrap();
    assert!((1e-6..1e-3).contains(&drift), "{note}");
    let file = case.export(folder.path(), "formula", "txt", &["--digits", "4"]);
    assert!(fs::read_to_string(folder.path().join(&file)).unwrap().contains("s1 = 0.4*o1 + 0.33*o4 + 0.26*o7 "));
    case.check(&run_script(folder.path(), "as_equations.py", &[file]), 2.0 * drift);
}

#[test]
fn a_forecaster_exports_one_step_unless_it_follows_a_trend() {
    if missing_modules("math") {
        return;
    }
    let folder = tempdir().unwrap();
    let (folder, level) = (folder.path(), |step: u32| 50.0 + 9.0 * f64::from(step).sin() + f64::from(step * step % 7));
    fs::write(
        folder.join("tide.csv"),
        (0..80).fold(String::from("level\n"), |text, step| format!("{text}{}\n", level(step))),
    )
    .unwrap();
    let forecast = |trend: &str| {
        let words = format!("bpfit forecast tide.csv --horizon 1 --lags 2 --trend {trend} --save tide.json --csv");
        run(folder, &words.split(' ').collect::<Vec<_>>())
    };
    forecast("additive");
    let refusal = attempt(folder, &["bpfit", "export", "tide.json", "--to", "c"]).unwrap();
    assert!(refusal.status.code() == Some(1) && String::from_utf8_lossy(&refusal.stderr).contains("--trend none"));

    let table = bpfit::Table::from_bytes("next.csv", forecast("none").as_bytes(), &Default::default()).unwrap();
    let expected = table.columns()[table.find("predicted_level").unwrap()].numbers().unwrap()[0];
    let model = bpfit::Model::load(&folder.join("tide.json")).unwrap();
    let case = Case { name: "tide", model, rows: vec![vec![level(79).into(), level(78).into()]], expected: vec![] };
    let found = run_script(folder, "as_equations.py", &[case.export(folder, "formula", "txt", &[])]);
    assert!((found.trim().parse::<f64>().unwrap() - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn the_automatic_cases_are_committees_of_different_regimes() {
    let widest = |name| case(name).model.members().iter().map(|member| member.network.shape().embedding().len()).max();
    assert!(["smooth", "rough", "classes"].iter().all(|name| case(name).model.members().len() > 1));
    assert!(widest("rough") > widest("smooth"));
}

//! The other exports, in NumPy, ONNX Runtime, Octave, LibreOffice and LaTeX.

use std::fs;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use super::cases::{CASES, Case, check_all};
use crate::tools::{missing, missing_modules, run, run_script};

/// The cases with up to this many weights, which must include all but the automatic committees.
fn up_to(weights: usize) -> Vec<&'static Case> {
    let cases: Vec<_> = CASES.iter().filter(|case| case.model.weight_count() <= weights).collect();
    assert!(cases.len() >= CASES.len() - 3);
    cases
}

/// Exports the cases, and checks what a script gets from the files.
fn check_by_script(cases: &[&Case], [format, extension, script]: [&str; 3], flags: &[&str], tolerance: f64) -> TempDir {
    let folder = tempdir().unwrap();
    let files: Vec<String> = cases.iter().map(|case| case.export(folder.path(), format, extension, flags)).collect();
    check_all(cases, &run_script(folder.path(), script, &files), tolerance);
    folder
}

#[test]
fn python_matches_predict() {
    if !missing_modules("numpy, pandas") {
        check_by_script(&up_to(usize::MAX), ["python", "py", "in_numpy.py"], &[], 1e-9);
    }
}

#[test]
fn onnx_matches_predict_in_double_and_float() {
    if !missing_modules("onnx, onnxruntime") {
        for (precision, tolerance) in [("f64", 1e-9), ("f32", 1e-4)] {
            check_by_script(
                &up_to(usize::MAX),
                ["onnx", "onnx", "in_onnxruntime.py"],
                &["--precision", precision],
                tolerance,
            );
        }
    }
}

#[test]
fn excel_matches_predict() {
    if !missing(&["soffice", "--version"]) && !missing_modules("openpyxl") {
        check_by_script(&up_to(5_000), ["excel", "xlsx", "in_libreoffice.py"], &[], 1e-9);
    }
}

#[test]
fn formula_matches_predict() {
    if !missing_modules("math") {
        check_by_script(&up_to(1_000), ["formula", "txt", "as_equations.py"], &[], 1e-9);
    }
}

#[test]
fn latex_matches_predict_and_fits_the_page() {
    if missing_modules("math") || missing(&["pdflatex", "--version"]) {
        return;
    }
    let folder = check_by_script(&up_to(1_000), ["latex", "tex", "as_equations.py"], &[], 1e-9);
    for file in ["simple.tex", "every_activation.tex", "normalised.tex"] {
        let log = run(folder.path(), &["pdflatex", "-interaction=nonstopmode", "-halt-on-error", file]);
        assert!(!log.contains("Overfull"), "{log}");
    }
}

fn octave_string(words: &str) -> String {
    format!("char({:?})", words.as_bytes())
}

/// Statements that print the answers for a cell array, and compare them with those for a matrix and a single row.
fn octave_calls(case: &Case) -> String {
    let cell = |row: usize, at: usize| match (&case.rows[row][at], case.date_text(row, at)) {
        (_, Some(date)) => format!("'{date}'"),
        (Value::Null, _) => ["NaN", "[]", "''"][row % 3].into(),
        (Value::String(label), _) if label == "01" => "1".into(),
        (Value::String(label), _) => octave_string(label),
        (number, _) => number.to_string(),
    };
    let row = |row: usize| (0..case.rows[row].len()).map(|at| cell(row, at)).collect::<Vec<_>>().join(", ");
    let (name, rows) = (case.name, (0..case.rows.len()).map(row).collect::<Vec<_>>().join("\n"));
    let mut calls = format!(
        "data = {{{rows}}};\nout = {name}(data);\nprintf('%.17g ', out.'); printf('\\n');
         assert({name}(data(2, :)), out(2, :), -1e-9);
         if all(cellfun(@(x) isnumeric(x) && isscalar(x), data(:))), assert({name}(cell2mat(data)), out); end
         fail('{name}(repmat({{\"1,5 new\"}}, 1, columns(data)))', '1,5 new');\n"
    );
    if let Some(labels) = case.model.outputs().labels() {
        let labels = labels.iter().map(|label| octave_string(label)).collect::<Vec<_>>().join("; ");
        calls +=
            &format!("[~, found] = {name}(data); [~, best] = max(out, [], 2); assert(found, {{{labels}}}(best));\n");
    }
    calls
}

#[test]
fn matlab_matches_predict() {
    if missing(&["octave-cli", "--version"]) {
        return;
    }
    let (folder, cases) = (tempdir().unwrap(), up_to(usize::MAX));
    let mut script = String::new();
    for case in &cases {
        let file = case.export(folder.path(), "matlab", "m", &[]);
        // Octave objects to its own additions to MATLAB's language while it parses the file.
        script +=
            &format!("warning('error', 'Octave:language-extension'); nargin('{}');\n", file.trim_end_matches(".m"));
        script += &format!("warning('off', 'Octave:language-extension');\n{}", octave_calls(case));
    }
    fs::write(folder.path().join("main.m"), script).unwrap();
    check_all(&cases, &run(folder.path(), &["octave-cli", "--norc", "--no-history", "main.m"]), 1e-9);
}

#[test]
fn a_gap_gives_nan_in_the_exports_of_a_function() {
    if missing(&["octave", "--version"]) || missing_modules("onnxruntime") {
        return;
    }
    let folder = crate::folder::Folder::empty();
    folder.ok("approx a*b --range a=0:1 --range b=0:1 --samples 5 --hidden 3 --activation relu");
    ["py", "m", "onnx"]
        .into_iter()
        .for_each(|ending| drop(folder.ok(&format!("export approx.model.json --out product.{ending}"))));
    let python = "import numpy, onnxruntime, product; row = numpy.array([[numpy.nan, 0.5]]); \
                  print(product.predict(row), onnxruntime.InferenceSession('product.onnx').run(None, {'numbers': row})[0])";
    assert_eq!(run(&folder.path(""), &["python3", "-c", python]), "[[nan]] [[nan]]\n");
    assert_eq!(run(&folder.path(""), &["octave", "--no-gui", "--norc", "--eval", "disp(product([NaN 0.5]))"]), "NaN\n");
}

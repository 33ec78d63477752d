//! Runs bpfit and the outside programs.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output};

/// Runs a command in a folder, with no shell.
pub fn attempt(folder: &Path, words: &[&str]) -> std::io::Result<Output> {
    let program = if words[0] == "bpfit" { env!("CARGO_BIN_EXE_bpfit") } else { words[0] };
    Command::new(program).args(&words[1..]).current_dir(folder).output()
}

/// The standard output of a command that must succeed.
pub fn run(folder: &Path, words: &[&str]) -> String {
    let output = attempt(folder, words).unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{words:?} failed:\n{out}\n{errors}");
    out
}

/// Whether a command that tries a program fails, so that its test must be skipped. In CI that is a failure.
pub fn missing(words: &[&str]) -> bool {
    if attempt(Path::new("."), words).is_ok_and(|output| output.status.success()) {
        return false;
    }
    assert!(std::env::var_os("CI").is_none(), "CI needs `{}` to work", words.join(" "));
    // The test harness would hide eprintln!.
    std::io::stderr()
        .write_all(format!("SKIPPED, since `{}` does not work here\n", words.join(" ")).as_bytes())
        .unwrap();
    true
}

pub fn missing_modules(modules: &str) -> bool {
    missing(&["python3", "-c", &format!("import {modules}")])
}

/// Runs a script from this folder on some exports. It prints a line of answers for each.
pub fn run_script(folder: &Path, script: &str, files: &[String]) -> String {
    let script = format!("{}/tests/command/export/{script}", env!("CARGO_MANIFEST_DIR"));
    let words: Vec<&str> = ["python3", "-B", "-W", "error::RuntimeWarning", &script].into();
    run(folder, &words.into_iter().chain(files.iter().map(String::as_str)).collect::<Vec<_>>())
}

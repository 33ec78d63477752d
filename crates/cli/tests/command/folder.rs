//! A scratch folder to run the binary in.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the example tables in it.
    pub fn new() -> Self {
        let folder = Self::empty();
        for name in ["concrete.csv", "penguins.csv"] {
            std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name), folder.path(name))
                .unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a table whose rows are made from the row's number and a source of uniform numbers in ±1.
    pub fn table(&self, name: &str, header: &str, rows: usize, row: impl Fn(usize, &mut dyn FnMut() -> f64) -> String) {
        let mut state = name.bytes().fold(1u64, |state, byte| state * 31 + u64::from(byte));
        let mut uniform = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            ((state >> 40) as f64 / 8388608.0 * 1e4).round() / 1e4 - 1.0
        };
        self.write(name, &(0..rows).fold(format!("{header}\n"), |text, index| text + &row(index, &mut uniform) + "\n"));
    }

    /// y = 2a − b, without noise.
    pub fn plane(&self, name: &str, rows: usize) {
        self.table(name, "a,b,y", rows, |_, uniform| {
            let (a, b) = (uniform(), uniform());
            format!("{a},{b},{}", 2.0 * a - b)
        });
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bpfit"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        let output = self.command(words).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn ok(&self, words: &str) -> Ran {
        let ran = self.run(words);
        assert_eq!(ran.code, 0, "{words}: {}", ran.err);
        ran
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{words} --json")).out).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, words: &str, code: i32, mentions: &[&str]) {
        let ran = self.run(words);
        assert_eq!(ran.code, code, "{words}: {}", ran.err);
        assert!(mentions.iter().all(|word| ran.err.contains(word)), "{words}: {}", ran.err);
    }
}

impl Ran {
    /// A column of CSV output that has no quotes.
    #[track_caller]
    pub fn column(&self, name: &str) -> Vec<&str> {
        let at = self.out.lines().next().unwrap().split(',').position(|cell| cell == name).unwrap();
        self.out.lines().skip(1).map(|line| line.split(',').nth(at).unwrap()).collect()
    }

    #[track_caller]
    pub fn numbers(&self, name: &str) -> Vec<f64> {
        self.column(name).iter().map(|cell| cell.parse().unwrap()).collect()
    }
}

/// The number at a path such as `test/r2`.
#[track_caller]
pub fn at(value: &Value, path: &str) -> f64 {
    value.pointer(&format!("/{path}")).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {path} in {value}"))
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

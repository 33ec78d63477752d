//! The manual's commands must work. A page's `sh` blocks run in order, as one script.

use std::path::Path;
use std::process::Command;

use crate::folder::Folder;

/// Blocks that install or test the project are the test suite's own business.
const NOT_RUN: [&str; 4] = ["cargo install", "pip install", "scripts/test", "bench/"];

#[cfg(unix)]
#[test]
fn every_shell_example_succeeds() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let binary = env!("CARGO_BIN_EXE_bpfit");
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages
        .chain(["README.md", "README.zh-CN.md"].map(|name| root.join(name)))
        .filter(|page| page.extension().unwrap() == "md")
    {
        let text = std::fs::read_to_string(&page).unwrap();
        let lines = text.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
        let lines: Vec<&str> = lines.filter(|line| NOT_RUN.iter().all(|words| !line.contains(words))).collect();
        // One repeat shows that a comparison works.
        let script = lines
            .join("\n")
            .replace("cargo run --release --", "bpfit")
            .replace("\"exp(-x^2)\" $CLASSIC --vary", "\"exp(-x^2)\" $CLASSIC --repeats 1 --vary");
        commands += script.matches("bpfit ").count();
        let folder = Folder::new();
        std::os::unix::fs::symlink(root.join("examples"), folder.path("examples")).unwrap();
        let script = format!("bpfit() {{ '{binary}' \"$@\"; }}\n{script}");
        let output = Command::new("bash").args(["-ec", &script]).current_dir(folder.path("")).output().unwrap();
        assert!(output.status.success(), "{}: {}", page.display(), String::from_utf8_lossy(&output.stderr));
    }
    assert!(commands > 20);
}

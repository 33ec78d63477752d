//! Nothing is lost, whatever goes wrong.

use std::process::Stdio;

use crate::folder::Folder;

#[test]
fn no_command_overwrites_its_inputs_and_a_bad_path_is_found_before_training() {
    let folder = Folder::new();
    let before = folder.read("concrete.csv");
    folder.ok("fit concrete.csv --hidden 2 --epochs 2 --out m.json");
    for words in [
        "fit concrete.csv --out ./concrete.csv",
        "fit penguins.csv --test concrete.csv --out concrete.csv",
        "fit concrete.csv --from m.json --out m.json",
        "predict m.json concrete.csv --out concrete.csv",
        "predict m.json concrete.csv --out m.json",
        "compare concrete.csv --out concrete.csv",
    ] {
        folder.refuses(words, 1, &["overwritten"]);
    }
    assert_eq!(folder.read("concrete.csv"), before);
    folder.refuses(
        "fit concrete.csv --method adam --epochs 4000000000 --validation 0 --out no/m.json",
        1,
        &["no/m.json"],
    );
}

#[test]
fn a_failure_leaves_an_existing_file_whole() {
    let folder = Folder::new();
    folder.ok("fit concrete.csv --hidden 2 --epochs 2 --out m.json");
    let model = folder.read("m.json");
    folder.refuses("fit concrete.csv --method bp --rate 50 --out m.json", 1, &["diverged", "m.diverged.json"]);
    assert_eq!(folder.read("m.json"), model);
    folder.ok("inspect m.diverged.json");

    let table = folder.read("concrete.csv");
    folder.write(
        "long.csv",
        &(table.clone() + &table.split_once('\n').unwrap().1.repeat(100) + "oops,0,0,1,1,1,1,1,1\n"),
    );
    folder.write("out.csv", "precious");
    folder.refuses("predict m.json long.csv --out out.csv", 1, &["oops"]);
    assert_eq!(folder.read("out.csv"), "precious");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 6);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    folder.ok("fit concrete.csv --hidden 2 --epochs 2 --out m.json");
    for words in
        ["predict m.json concrete.csv --quiet", "inspect m.json --weights", "fit concrete.csv --hidden 2 --test 0"]
    {
        let mut child = folder.command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{words}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    Folder::new().refuses("fit concrete.csv --hidden 2 --epochs 2 --out /dev/full", 1, &["/dev/full", "No space"]);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_best_model_without_replacing_one() {
    let folder = Folder::new();
    folder.write("concrete.model.json", "precious");
    let mut child = folder
        .command("fit concrete.csv --method adam --validation 0 --epochs 4000000000 -q")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    // A fifth of a second of processor time is well into training.
    let ticks = || {
        std::fs::read_to_string(format!("/proc/{}/stat", child.id()))
            .unwrap()
            .split(' ')
            .nth(13)
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    while ticks() < 20 {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.read("concrete.model.json"), "precious");
    assert!(crate::folder::at(&folder.json("evaluate concrete.interrupted.json concrete.csv"), "r2") > 0.3);
}

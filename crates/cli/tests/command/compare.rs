use crate::folder::{Folder, assert_near, at};

#[test]
fn idle_flags_fold_together_and_each_run_matches_its_own_command() {
    let (folder, task) = (Folder::new(), "sin(x) --range x=0:3 --samples 15 --hidden 3 --goal 0.01 --epochs 200");
    let result = folder.json(&format!("compare {task} --vary method=bp,lm --vary momentum=0,0.9 --repeats 3"));
    let names: Vec<&str> =
        result["settings"].as_array().unwrap().iter().map(|one| one["setting"].as_str().unwrap()).collect();
    assert_eq!(names, ["method=lm", "method=bp momentum=0.9", "method=bp momentum=0"]);
    assert_eq!((at(&result, "settings/0/goal_met"), at(&result, "settings/2/goal_met")), (1.0, 0.0));
    let mut alone =
        [0, 1, 2].map(|seed| at(&folder.json(&format!("approx {task} --method lm --seed {seed}")), "check/max_error"));
    alone.sort_by(f64::total_cmp);
    assert_eq!(["min", "median", "max"].map(|part| at(&result, &format!("settings/0/error/{part}"))), alone);
}

#[test]
fn a_search_stands_beside_restarts_of_equal_work() {
    let ran = Folder::new()
        .ok("compare concrete.csv --method rprop --hidden 3 --epochs 30 --vary init=pso --repeats 2 --csv");
    let (names, work) = (ran.column("setting"), ran.numbers("work_median"));
    assert!(names.contains(&"init=pso") && names.contains(&"plain restarts with the work of init=pso"));
    assert_near(work[0] / work[1], 1.0, 0.01);
}

#[test]
fn test_rows_play_no_part_in_the_ranking() {
    let folder = Folder::new();
    folder.plane("train.csv", 80);
    folder.plane("near.csv", 10);
    folder.write("wild.csv", "a,b,y\n5,5,-700\n");
    let run =
        |test| folder.ok(&format!("compare train.csv --test {test} --vary hidden=1,2-2 --epochs 5 --repeats 3 --csv"));
    let (near, wild) = (run("near.csv"), run("wild.csv"));
    assert_eq!(near.column("error_median"), wild.column("error_median"));
    assert_ne!(near.column("test_error_median"), wild.column("test_error_median"));
}

#[test]
fn senseless_comparisons_are_refused() {
    let folder = Folder::new();
    folder.refuses("compare concrete.csv --method lm --vary momentum=0,0.5", 2, &["--momentum would do nothing"]);
    folder.refuses("compare concrete.csv --vary colour=red", 2, &["--colour"]);
    folder.refuses("compare concrete.csv --vary seed=1,2", 2, &["--vary seed"]);
}

#[test]
fn settings_that_stop_at_one_goal_are_ranked_by_their_work() {
    let folder = Folder::empty();
    let task = "exp(-x^2) --range x=0:2 --samples 21 --hidden 4,6,4 --method bp --goal 0.01 --epochs 100000";
    let ran = folder.ok(&format!("compare {task} --vary momentum=0,0.5,0.9 --repeats 3 --plots p"));
    let order: Vec<&str> = ran.out.lines().skip(1).take(3).map(|line| line.split(' ').next().unwrap()).collect();
    // Momentum multiplies a small step by 1 / (1 − α).
    assert_eq!(order, ["momentum=0.9", "momentum=0.5", "momentum=0"]);
    assert!(ran.out.contains("1-4-6-4-1 (tanh, linear), trained by bp --mode online --rate 0.01 --momentum 0.9"));
    let curves = folder.read("p/learning-curves.csv");
    let last = curves.lines().rfind(|line| line.starts_with("momentum=0.5,")).unwrap();
    let alone = folder.json(&format!("approx {task} --momentum 0.5"));
    assert_eq!(last.split(',').nth(1).unwrap(), alone["epochs"].to_string());
}

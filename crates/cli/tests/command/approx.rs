use crate::folder::{Folder, assert_near, at};

const TEXTBOOK: &str = "approx exp(-x^2) --hidden 4,6,4 --activation sigmoid --output-activation sigmoid --scale none \
                        --init uniform --method bp --rate 0.5 --momentum 0.9 --goal 0.003 --json";

#[test]
fn the_textbook_run_reaches_its_goal() {
    let folder = Folder::new();
    for mode in ["online", "block --block-size 1"] {
        let reached = |seed: &u32| {
            let ran = folder
                .run(&format!("{TEXTBOOK} --range x=0:2 --samples 21 --epochs 100000 --mode {mode} --seed {seed}"));
            ran.code == 0 && at(&serde_json::from_str(&ran.out).unwrap(), "check/max_error") <= 0.005
        };
        assert!((0..10).filter(reached).count() >= 9, "{mode}");
    }
}

#[test]
fn a_missed_goal_is_said_and_the_best_model_is_still_saved() {
    let folder = Folder::new();
    folder.refuses(&format!("{TEXTBOOK} --range x=-3:3 --samples 61 --epochs 2000"), 3, &["goal not met"]);
    assert_eq!(folder.json("inspect approx.model.json")["layers"], serde_json::json!([1, 4, 6, 4, 1]));
}

#[test]
fn lm_reaches_the_goal_on_the_wide_range() {
    let folder = Folder::new();
    for seed in 0..10 {
        let words = "approx exp(-x^2) --range x=-3:3 --samples 61 --hidden 4,6,4 --method lm --goal 0.003";
        let summary = folder.json(&format!("{words} --seed {seed}"));
        assert!(summary["stop"] == "goal" && summary["weights"] == 71 && at(&summary, "train/max_error") <= 0.003);
    }
}

#[test]
fn a_grown_network_holds_its_goal_on_a_dense_grid() {
    type Case = (&'static str, fn(f64, f64) -> f64, f64, usize);
    let cases: [Case; 4] = [
        ("exp(-x^2) --range x=-3:3", |x, _| (-x * x).exp(), 3e-3, 20),
        ("exp(-x^2) --range x=-3:3", |x, _| (-x * x).exp(), 1e-7, 100),
        ("sin(7*x)/(1+x^2) --range x=-3:3", |x, _| (7.0 * x).sin() / (1.0 + x * x), 1e-4, 150),
        ("sin(x)*cos(z) --range x=-3:3 --range z=-3:3", |x, z| x.sin() * z.cos(), 1e-3, 200),
    ];
    let folder = Folder::new();
    let point = |row: usize| (row as f64 * 6e-4 - 3.0, (row % 101) as f64 * 0.06 - 3.0);
    folder.table("grid.csv", "x,z", 10_001, |row, _| format!("{},{}", point(row).0, point(row).1));
    for (words, function, goal, most_weights) in cases {
        let summary = folder.json(&format!("approx {words} --activation tanh --goal {goal}"));
        assert!(at(&summary, "weights") < most_weights as f64, "{words}");
        for (row, found) in
            folder.ok("predict approx.model.json grid.csv").numbers("predicted_y").into_iter().enumerate()
        {
            assert_near(found, function(point(row).0, point(row).1), goal);
        }
    }
}

#[test]
fn the_target_is_f_when_y_is_a_variable_and_a_formula_may_start_with_a_sign() {
    let folder = Folder::new();
    folder.ok("approx -x^2+y --range x=0:pi --range y=-1:1 --goal 0.01");
    assert_near(folder.ok("predict approx.model.json --at x=2,y=0.5").numbers("predicted_f")[0], -3.5, 0.01);
}

#[test]
fn bad_formulas_are_named() {
    let folder = Folder::new();
    folder.refuses("approx 1/x --range x=-1:1", 1, &["not finite", "x = 0"]);
    folder.refuses("approx sqrt(x) --range x=-2:1 --samples 4", 1, &["not finite", "x = -"]);
    folder.refuses("approx 2x --range x=0:1", 1, &["character 2", "2*x"]);
    folder.refuses("approx x*t --range x=0:1", 1, &["--range t="]);
    folder.refuses("approx x --range x=1:0", 2, &["--range x"]);
    folder.refuses("approx x --range x=0:1 --test 0.2", 2, &["--test would do nothing"]);
    folder.refuses("approx 2*x --range x=0:1 --scale none --output-activation sigmoid", 1, &["sigmoid", "0 to 2"]);
}

#[test]
fn the_goal_holds_where_a_function_is_far_steeper_than_the_grid() {
    let folder = Folder::empty();
    let point = |row: usize| 10f64.powf(-(row as f64) / 200.0);
    folder.table("near.csv", "x", 1500, |row, _| point(row).to_string());
    assert!(at(&folder.json("approx sqrt(x) --range x=0:1 --goal 0.002"), "weights") < 70.0);
    for (row, found) in folder.ok("predict approx.model.json near.csv").numbers("predicted_y").into_iter().enumerate() {
        assert_near(found, point(row).sqrt(), 0.002);
    }
}

#[test]
fn a_function_has_no_answer_for_a_gap() {
    let folder = Folder::empty();
    folder.ok("approx a*b --range a=0:1 --range b=0:1 --goal 0.01");
    folder.write("new.csv", "a,b\n0.5,0.5\n0.5,\n");
    folder.refuses("predict approx.model.json new.csv", 1, &["row 3", "'b'", "missing"]);
}

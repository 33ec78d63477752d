use serde_json::{Value, json};

use crate::folder::{Folder, assert_near, at};

#[test]
fn scores_match_hand_calculation() {
    let folder = Folder::new();
    folder.plane("plane.csv", 50);
    folder.ok("fit plane.csv --hidden 0 --method lm --validation 0 --out m.json");
    // The model predicts 2, 4 and 5; the errors are 1, 0 and −2.
    folder.write("new.csv", "a,b,y\n1,0,1\n2,0,4\n2,-1,7\n0,0,\n");
    let scores = folder.json("evaluate m.json new.csv");
    let r = 9.0 / f64::sqrt(18.0 * 14.0 / 3.0);
    let expected = [
        ("rmse", f64::sqrt(5.0 / 3.0)),
        ("mae", 1.0),
        ("max_error", 2.0),
        ("r2", 13.0 / 18.0),
        ("r", r),
        ("mape", 300.0 / 7.0),
    ];
    expected.into_iter().for_each(|(name, value)| assert_near(at(&scores, name), value, 1e-6));
}

#[test]
fn the_majority_baseline_has_the_scores_of_the_class_shares() {
    let folder = Folder::new();
    folder.table("kinds.csv", "x,kind", 200, |row, uniform| {
        format!("{},{}", uniform(), if row % 4 == 0 { "rare" } else { "common" })
    });
    let summary = folder.json("fit kinds.csv --hidden 2");
    assert_near(at(&summary, "baseline/accuracy"), 0.75, 1e-12);
    assert_near(at(&summary, "baseline/log_loss"), -0.75 * 0.75f64.ln() - 0.25 * 0.25f64.ln(), 1e-9);
    assert_near(at(&summary, "baseline/f1"), 3.0 / 7.0, 1e-12);
}

#[test]
fn the_printed_weights_give_the_predictions() {
    let folder = Folder::new();
    folder.plane("plane.csv", 50);
    folder.ok("fit plane.csv --hidden 3,2 --activation sigmoid,tanh --scale none --method bp --epochs 20");
    let model = folder.json("inspect plane.model.json --weights");
    let mut signals = vec![0.3, -0.6];
    for (layer, f) in model["members"][0]["layers"].as_array().unwrap().iter().zip([
        |u: f64| 1.0 / (1.0 + (-u).exp()),
        f64::tanh,
        |u| u,
    ]) {
        let sum =
            |unit| signals.iter().enumerate().map(|(i, x)| x * at(layer, &format!("weights/{i}/{unit}"))).sum::<f64>();
        signals = (0..at(layer, "units") as usize)
            .map(|unit| f(sum(unit) - at(layer, &format!("thresholds/{unit}"))))
            .collect();
    }
    assert_near(folder.ok("predict plane.model.json --at a=0.3,b=-0.6").numbers("predicted_y")[0], signals[0], 1e-14);
    let last = format!("{:?}", at(&model, "members/0/layers/2/thresholds/0"));
    assert!(folder.ok("inspect plane.model.json --weights").out.trim_end().ends_with(&last));
}

#[test]
fn the_saved_model_is_the_one_that_was_scored() {
    let folder = Folder::new();
    for flags in ["concrete.csv --method adam --epochs 5 --members 2", "penguins.csv --target species --method rprop"] {
        let summary = folder.json(&format!("fit {flags} --test 0 --out m.json"));
        assert_eq!(folder.json(&format!("evaluate m.json {}", &flags[..12])), summary["train"]);
    }
}

#[test]
fn test_rows_change_no_byte_of_the_model() {
    let folder = Folder::new();
    folder.plane("train.csv", 120);
    folder.plane("near.csv", 30);
    folder.write("wild.csv", "a,b,y\n900,,-7\n-3,4,1e6\n");
    for flags in ["", "--simple", "--method adam --epochs 20", "--init ga --method lm"] {
        let models = ["near.csv", "wild.csv"].map(|test| {
            assert_eq!(folder.json(&format!("fit train.csv --test {test} {flags} --out m.json"))["test_kind"], "file");
            folder.read("m.json")
        });
        assert_eq!(models[0], models[1], "{flags}");
    }
}

#[test]
fn same_seed_gives_the_same_file_on_any_number_of_threads() {
    let folder = Folder::new();
    for flags in ["--effort quick", "--method scg --restarts 5 --epochs 40", "--hidden auto --method rprop --epochs 10"]
    {
        let model = |more: &str| {
            folder.ok(&format!("fit concrete.csv {flags} {more} --out m.json"));
            folder.read("m.json")
        };
        assert_eq!(model("--threads 1"), model("--threads 3"), "{flags}");
        assert_ne!(model("--seed 0"), model("--seed 1"), "{flags}");
    }
}

#[test]
fn splits_hold_out_the_rows_that_they_promise() {
    let folder = Folder::new();
    folder.table("rows.csv", "x,batch,y", 100, |row, _| format!("{row},b{},{}.5", row / 25, row * row));
    let range = |flags: &str| {
        let summary = folder.json(&format!("fit rows.csv --inputs x --hidden 1 --epochs 1 {flags} --out m.json"));
        (at(&summary, "test/rows"), folder.json("inspect m.json")["inputs"][0]["encoding"].clone())
    };
    let (held, encoding) = range("--ordered");
    assert_eq!((held, &encoding["range"]), (20.0, &json!([0.0, 79.0])));
    assert_eq!(range("--split kennard-stone --test 0.97").1["scaling"]["center"].as_f64().unwrap().floor(), 49.0);
    assert_near(at(&range("--split stratified").1, "scaling/center"), 49.5, 0.6);
    let (held, encoding) = range("--group batch");
    let left_out = 4.0 * 49.5 - 3.0 * at(&encoding, "scaling/center");
    assert!(held == 25.0 && [12.0, 37.0, 62.0, 87.0].contains(&left_out.round()));
    let crossed = folder.json("fit rows.csv --hidden 2 --folds 4");
    assert_eq!(
        (&crossed["test_kind"], &crossed["test"]["rows"], &crossed["train"]["rows"]),
        (&json!("cross-validation"), &json!(100), &json!(100))
    );
}

#[test]
fn cross_validation_does_not_flatter_a_network_that_memorises_noise() {
    let folder = Folder::new();
    folder.table("noise.csv", "a,b,c,y", 40, |_, uniform| [(); 4].map(|()| uniform().to_string()).join(","));
    let summary = folder.json("fit noise.csv --method lm --hidden 15 --validation 0");
    assert!(at(&summary, "train/r2") > 0.99 && at(&summary, "test/r2") < 0.0);
}

#[test]
fn weights_and_losses_move_the_answer_as_they_should() {
    let folder = Folder::new();
    let predicted = |flags: &str, column: &str| {
        folder.ok(&format!("fit rows.csv --inputs x --hidden 0 --method lbfgs --test 0 --validation 0 {flags}"));
        folder.ok("predict rows.model.json --at x=0").numbers(column)[0]
    };
    // At each x there are three rows of 0 and one of 8, which has weight 3.
    folder.table("rows.csv", "x,w,y", 40, |row, _| format!("{},{}", row / 4, if row % 4 == 0 { "3,8" } else { "1,0" }));
    assert_near(predicted("--task regression", "predicted_y"), 2.0, 1e-4);
    assert_near(predicted("--task regression --row-weights w", "predicted_y"), 4.0, 1e-4);
    assert_near(predicted("--task regression --loss huber --huber-delta 1.5", "predicted_y"), 0.5, 1e-4);
    assert_near(predicted("--task regression --weight-decay 1 --scale none", "predicted_y"), 18.5 / 38.75, 1e-4);
    assert_near(predicted("", "prob_8"), 0.25, 1e-4);
    assert_near(predicted("--class-weights balanced", "prob_8"), 0.5, 1e-4);
    assert_near(predicted("--class-weights 8=9", "prob_8"), 0.75, 1e-4);
}

#[test]
fn hidden_auto_prefers_the_smaller_of_equals() {
    let folder = Folder::new();
    folder.table("step.csv", "x,y", 200, |_, uniform| {
        let x = uniform();
        format!("{x},{}", (4.0 * x).tanh() + 0.1 * uniform())
    });
    let summary = folder.json("fit step.csv --hidden auto --epochs 40");
    assert_eq!(summary["layers"], json!([1, 1, 1]));
    assert!(summary["tried"].as_array().unwrap().iter().any(|tried| tried["layers"].as_array().unwrap().len() == 4));
}

#[test]
fn from_continues_with_the_same_scaling() {
    let folder = Folder::new();
    folder.plane("first.csv", 40);
    folder.plane("second.csv", 60);
    let flags = "--method traingd --test 0 --validation 0";
    folder.ok(&format!("fit first.csv {flags} --epochs 30 --out whole.json"));
    folder.ok(&format!("fit first.csv {flags} --epochs 10 --out start.json"));
    folder.ok(&format!("fit first.csv {flags} --epochs 20 --from start.json --out rest.json"));
    assert_eq!(folder.read("whole.json"), folder.read("rest.json"));
    folder.ok("fit second.csv --from start.json --out other.json");
    let scaling =
        |model: &str| -> Value { folder.json(&format!("inspect {model}"))["inputs"][0]["encoding"]["scaling"].clone() };
    assert_eq!(scaling("other.json"), scaling("start.json"));
}

#[test]
fn every_start_and_a_found_rate_learn() {
    let folder = Folder::new();
    folder.plane("plane.csv", 120);
    for init in ["uniform", "nguyen-widrow", "glorot", "he", "ga", "pso", "anneal"] {
        let summary =
            folder.json(&format!("fit plane.csv --method bp --hidden 3 --rate auto --epochs 50 --init {init}"));
        assert!(at(&summary, "test/r2") > 0.99 && summary["settings"].as_str().unwrap().contains(init), "{init}");
    }
}

#[test]
fn what_is_dropped_filled_or_guessed_is_said_once() {
    let folder = Folder::new();
    folder.table("messy.csv", "ID,name,site,x,grade,notes", 60, |row, uniform| {
        let x = uniform();
        let grade = if row == 7 { "" } else { ["1", "2", "3"][((x + 1.0) * 1.49) as usize] };
        format!("{},S{row},north,{},{grade},", row + 1, if row == 3 { String::new() } else { x.to_string() })
    });
    let ran = folder.ok("fit messy.csv --hidden 2 --json");
    for said in [
        "'ID', 'name' (IDs",
        "'site', 'notes' (empty or constant",
        "1 row without a value for 'grade'",
        "taken as classification",
        "gaps in 'x'",
    ] {
        assert_eq!(ran.err.matches(said).count(), 1, "{said}: {}", ran.err);
    }
    assert_eq!(serde_json::from_str::<Value>(&ran.out).unwrap()["inputs"], json!(["x"]));
}

#[test]
fn several_targets_by_range_or_from_another_file() {
    let folder = Folder::new();
    folder.table("both.csv", "x,up,down", 40, |row, _| format!("{row},{},{}", 2 * row, 100 - row));
    folder.table("x.csv", "x", 40, |row, _| row.to_string());
    folder.table("y.csv", "up,down", 40, |row, _| format!("{},{}", 2 * row, 100 - row));
    for data in ["both.csv --target 2-3", "x.csv --targets-from y.csv"] {
        assert!(at(&folder.json(&format!("fit {data} --hidden 0 --out m.json")), "test/targets/down/r2") > 0.999);
        let ran = folder.ok("predict m.json --at x=10");
        assert_near(ran.numbers("predicted_up")[0], 20.0, 0.01);
        assert_near(ran.numbers("predicted_down")[0], 90.0, 0.01);
    }
}

#[test]
fn a_column_that_counts_is_an_id_only_by_its_name_or_lack_of_one() {
    let folder = Folder::new();
    for (header, inputs) in [
        (",x,y", json!(["x"])),
        ("组号,x,y", json!(["x"])),
        ("day,x,y", json!(["day", "x"])),
        ("", json!(["column1", "column2"])),
    ] {
        folder.table("rows.csv", header, 20, |row, uniform| format!("{row},{},{}", uniform(), uniform()));
        assert_eq!(folder.json("fit rows.csv --hidden 0")["inputs"], inputs);
    }
}

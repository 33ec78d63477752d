//! Explanations of data whose effects are known.

use bpfit::Outcomes;
use bpfit::explain::by_class;
use serde_json::{Value, json};

use super::{FIT, assert_near, with_names, with_table};
use crate::folder::Folder;

fn ranking(explanation: &Value) -> Vec<&str> {
    explanation["inputs"].as_array().unwrap().iter().map(|input| input["name"].as_str().unwrap()).collect()
}

/// y = 6·strong + 16·(bowl − ½)² + 1.2·[kind is b] − weak/100, where weak runs to 100 and has gaps.
fn additive() -> Folder {
    let folder = with_table("useless,weak,kind,bowl,strong,y", 1500, |next| {
        let (useless, weak, kind, bowl, strong) = (next(), 100.0 * next(), (3.0 * next()) as usize, next(), next());
        let y = 6.0 * strong + 16.0 * (bowl - 0.5).powi(2) + 1.2 * f64::from(kind == 1) - weak / 100.0;
        let weak = if (weak - 50.0).abs() < 1.0 { String::new() } else { weak.to_string() };
        format!("{useless},{weak},{},{bowl},{strong},{y}", ["a", "b", "c"][kind])
    });
    folder.ok("fit data.csv --method lm --hidden 8 --epochs 200 --validation 0 --out m.json");
    folder
}

#[test]
fn known_effects_are_ranked_and_measured() {
    let found = additive().json("explain m.json data.csv --method miv");
    assert_eq!(ranking(&found), ["strong", "bowl", "kind", "weak", "useless"]);
    // Shuffling an additive term of variance v adds 2v to the mean squared error.
    let variances = [36.0 / 12.0, 256.0 / 180.0, 1.44 * 2.0 / 9.0, 1.0 / 12.0, 0.0];
    for (input, variance) in variances.into_iter().enumerate() {
        let expected = f64::sqrt(2.0 * variance);
        assert_near(&found["inputs"][input]["importance"]["mean"], expected, 0.01 + 0.05 * expected);
    }
    let [strong, bowl, kind, weak, useless] = [0, 1, 2, 3, 4].map(|input| &found["inputs"][input]["outputs"][0]);
    let deviation = f64::sqrt(1.0 / 12.0);
    assert_near(&strong["slope"], 6.0, 0.05);
    assert_near(&strong["sensitivity"], 6.0 * deviation, 0.06);
    assert_near(&strong["miv"], 6.0 * 0.2 * 0.5, 0.03);
    assert_near(&bowl["slope"], 0.0, 0.7);
    assert_near(&bowl["sensitivity"], 8.0 * deviation, 0.12);
    assert_near(&weak["slope"], -0.01, 3e-4);
    assert_near(&useless["sensitivity"], 0.0, 0.005);
    assert!(kind["slope"].is_null() && kind["miv"].is_null());

    let height = |effect: &Value, at: usize| effect["response"]["mean"][at].as_f64().unwrap();
    assert_eq!(found["inputs"][2]["at"], json!({ "levels": ["a", "b", "c"] }));
    assert_near(&json!(height(kind, 1) - height(kind, 0)), 1.2, 0.02);
    let term = |at: usize| 16.0 * (found["inputs"][1]["at"]["numbers"][at].as_f64().unwrap() - 0.5).powi(2);
    for at in [4, 16, 32] {
        assert_near(&json!(height(bowl, at) - height(bowl, 0)), term(at) - term(0), 0.05);
        assert_near(&bowl["response"]["high"][at], height(bowl, at), 0.03);
    }
}

#[test]
fn classes_and_targets_in_different_units_are_explained() {
    let folder = with_table("useless,a,b,small,large,side", 600, |next| {
        let (useless, a, b) = (next(), next(), next());
        let side = if 3.0 * a - b + 0.8 * next() > 1.4 { "up" } else { "down" };
        format!("{useless},{a},{b},{},{},{side}", a / 1000.0, 1000.0 * (a + 2.0 * b))
    });
    folder.ok("fit data.csv --inputs useless,a,b --target small,large --method lm --hidden 3 --epochs 60 --out m.json");
    let found = folder.json("explain m.json data.csv");
    assert_eq!((ranking(&found), &found["metric"]), (vec!["a", "b", "useless"], &json!("relative_rmse")));
    let [small, large] = [0, 1].map(|target| &found["inputs"][1]["outputs"][target]["importance"]["mean"]);
    assert_near(small, 0.0, 1e-5);
    assert_near(large, 2000.0 / f64::sqrt(6.0), 50.0);

    folder.ok("fit data.csv --inputs useless,a,b --target side --method lbfgs --hidden 2 --out m.json");
    let found = folder.json("explain m.json data.csv");
    assert_eq!(ranking(&found), ["a", "b", "useless"]);
    assert_near(&found["inputs"][2]["importance"]["mean"], 0.0, 0.02);
    let up = |input: usize| found["inputs"][input]["outputs"][1]["slope"].as_f64().unwrap();
    assert!(up(0) > 0.0 && up(1) < 0.0);
}

#[test]
fn garson_and_olden_follow_their_formulas() {
    let folder = with_names("a,b,y");
    folder.ok("fit data.csv --method lm --hidden 2 --epochs 1 --out m.json");
    let mut model: Value = serde_json::from_str(&folder.read("m.json")).unwrap();
    // Two thresholds; a's weights and b's; then the output's threshold and its weights.
    model["members"][0]["network"]["weights"] = json!([0.5, -0.5, 3.0, -1.0, 1.0, 4.0, 0.1, 2.0, -6.0]);
    folder.write("m.json", &model.to_string());
    let found = folder.json("explain m.json data.csv --method garson,olden");
    for (name, garson, olden) in
        [("a", (0.75 * 2.0 + 0.2 * 6.0) / 8.0, 12.0), ("b", (0.25 * 2.0 + 0.8 * 6.0) / 8.0, -22.0)]
    {
        let effect = &found["inputs"][ranking(&found).iter().position(|own| *own == name).unwrap()]["outputs"][0];
        assert_near(&effect["garson"], garson, 1e-12);
        assert_near(&effect["olden"], olden, 1e-12);
    }
}

#[test]
fn the_seed_decides_and_the_threads_do_not() {
    let folder = with_names("a,b,y");
    folder.ok(FIT);
    let with = |flags: &str| folder.json(&format!("explain m.json data.csv --rows 100 {flags}"));
    assert_eq!(with("--threads 1"), with("--threads 3"));
    assert_ne!(with("--seed 1"), with("--seed 2"));
}

#[test]
fn what_cannot_be_explained_is_refused() {
    let folder = with_names("a,b,y");
    folder.ok("fit data.csv --method lm --hidden 2,2 --epochs 2 --out m.json");
    folder.refuses("explain m.json data.csv --method garson", 2, &["has 2 hidden layers"]);
    folder.ok("explain m.json data.csv --method olden");
    folder.refuses("explain m.json data.csv --repeats 1", 2, &["--repeats must be from 2"]);
    folder.write("one.csv", "a,b,y\n1,2,3\n");
    folder.refuses("explain m.json one.csv", 1, &["only one row"]);
    folder.write("blind.csv", "a,b\n1,2\n2,1\n");
    folder.refuses("explain m.json blind.csv", 1, &["no column 'y'"]);
    folder.ok("fit data.csv --method lm --hidden 2 --epochs 2 --members 3 --out m.json");
    folder.refuses("explain m.json data.csv --method olden", 2, &["committee of 3"]);
}

#[test]
fn the_area_under_roc_is_the_share_of_pairs_in_order() {
    let (actual, scores) = ([0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0], [0.1, 0.4, 0.7, 0.4, 0.6, 0.8, 0.9]);
    let classes = by_class(&Outcomes {
        labels: Some(["no", "yes", "never"].map(String::from).into()),
        actual: actual.into(),
        predicted: scores.into_iter().flat_map(|score| [1.0 - score, score, 0.0]).collect(),
        ..Outcomes::default()
    });
    // Of the 12 pairs of a yes and a no, 9 are in order and one is a tie.
    assert!((classes[1].auc().unwrap() - 9.5 / 12.0).abs() < 1e-12);
    assert_eq!([&classes[0].taken_for, &classes[1].taken_for], [&[2, 1, 0], &[1, 3, 0]]);
    assert_eq!(classes[2].auc(), None);
}

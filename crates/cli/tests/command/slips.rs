//! What newcomers type first either works, or gets a message that names what they meant.

use crate::folder::{Folder, assert_near, at};

#[test]
fn other_tools_words_work() {
    let folder = Folder::empty();
    folder.plane("plane.csv", 30);
    let summary = folder.json("train plane.csv --layers 3 --lr 0.125 --epochs 2");
    assert!(summary["settings"].as_str().unwrap().contains("--rate 0.125") && at(&summary, "layers/1") == 3.0);
    let compared = folder.json("compare plane.csv --hidden 2 --epochs 2 --vary lr=0.125 --repeats 1");
    assert_eq!(compared["settings"][0]["setting"], "rate=0.125");
    folder.ok("fit plane.csv --hidden 0 --method lm");
    assert!(at(&folder.json("optimize plane.model.json --maximize"), "best") > 2.0);
}

#[test]
fn a_formula_may_name_its_result() {
    let folder = Folder::empty();
    for (formula, name) in [("area=r^2", "area"), ("g(r)=r^2", "g")] {
        folder.ok(&format!("approx {formula} --range r=0:2 --max-error 0.01"));
        assert_near(
            folder.ok("predict approx.model.json --at r=1.5").numbers(&format!("predicted_{name}"))[0],
            2.25,
            0.01,
        );
    }
    folder.refuses("approx r=r^2 --range r=0:2", 1, &["cannot be a variable"]);
    folder.refuses("approx y=2r --range r=0:2", 1, &["character 4"]);
}

#[test]
fn slips_are_named() {
    let folder = Folder::new();
    folder.ok("fit concrete.csv --hidden 0");
    for (words, status, meant) in [
        ("fit y=exp(-x^2)", 2, "approx"),
        ("fit concrete.csv --out formula.tex", 2, "export"),
        ("fit concrete.csv --target strength", 1, "its columns are 'compressive_strength'"),
        ("predict concrete.csv concrete.model.json", 1, "the model comes first"),
        ("compare concrete.csv --momentum 0,0.5", 2, "--vary momentum=0,0.5"),
        ("compare concrete.csv --vary hidden=4,6,4", 2, "4-6-4"),
        ("approx a*b --range a=0:1,b=0:1", 2, "one --range for each"),
        ("approx x --range x=0:1 --samples 5 --hidden 1-4-6-4-1 --epochs 1", 0, "give --hidden 4,6,4"),
    ] {
        folder.refuses(words, status, &[meant]);
    }
}

#[test]
fn weights_can_be_rounded_for_print() {
    let folder = Folder::new();
    folder.ok("fit concrete.csv --hidden 0");
    let weight = |flags: &str| {
        at(&folder.json(&format!("inspect concrete.model.json --weights {flags}")), "members/0/layers/0/weights/0/0")
    };
    assert_eq!(weight("--digits 3"), format!("{:.2e}", weight("")).parse::<f64>().unwrap());
}

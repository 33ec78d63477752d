use crate::folder::Folder;

#[test]
fn bad_tables_are_named_by_file_row_and_column() {
    let folder = Folder::new();
    folder.table(
        "typo.csv",
        "speed,y",
        30,
        |row, _| if row == 4 { "1O.5,2".into() } else { format!("{row}.5,{row}.1") },
    );
    folder.refuses("fit typo.csv", 1, &["typo.csv", "row 6", "speed", "1O.5"]);
    folder.refuses("fit concrete.csv --target strenght", 1, &["'strenght'", "'cement'"]);
    folder.refuses("fit absent.csv", 1, &["absent.csv"]);
    for (text, mention) in [
        ("a,verdict\n1,pass\n2,pass\n", "'verdict' is 'pass' in every row"),
        ("a,y\n", "no rows"),
        ("a,y\n1,2.5\n", "no column to predict"),
        ("a,a,y\n1,2,3\n", "more than one column named 'a'"),
        ("a,y\n1e308,1.5\n-1e308,2.5\n0,1\n", "too extreme"),
    ] {
        folder.write("bad.csv", text);
        folder.refuses("fit bad.csv", 1, &["bad.csv", mention]);
    }
    folder.write("weights.csv", "a,w,y\n1,1,0.5\n2,-1,1.5\n");
    folder.refuses("fit weights.csv --row-weights w", 1, &["row 3", "'w'"]);
}

#[test]
fn flags_that_would_do_nothing_or_make_no_sense_are_wrong_usage() {
    let folder = Folder::new();
    for (flags, mention) in [
        ("--method lm --momentum 0.5", "--momentum would do nothing"),
        ("--method adam --mode online", "--mode would do nothing"),
        ("--method bp --mode online --block-size 3", "--block-size would do nothing"),
        ("--method bayes --weight-decay 0.1", "--weight-decay would do nothing"),
        ("--hidden 5 --effort quick", "--effort would do nothing"),
        ("--validation 0 --patience 3", "--patience would do nothing"),
        ("--goal-metric mse", "no --goal"),
        ("--class-weights balanced", "regression"),
        ("--rate -1", "--rate must be above 0"),
        ("--test 1.5", "--test must be"),
        ("--goal nan", "--goal must be"),
        ("--hidden 4,0", "--hidden"),
        ("--hidden 4 --activation tanh,relu", "--activation names 2"),
        ("--method newton", "rprop"),
        ("--ordered --group age", "only one"),
    ] {
        folder.refuses(&format!("fit concrete.csv {flags}"), 2, &[mention]);
    }
}

#[test]
fn limits_are_stated() {
    let folder = Folder::new();
    folder.refuses("fit concrete.csv --hidden 100000,100000", 1, &["10000000 weights"]);
    folder.refuses("fit concrete.csv --hidden 1000,1000 --method lm", 1, &["MiB", "lbfgs"]);
    folder.refuses("fit concrete.csv --hidden 1000,1000 --members 100", 2, &["limit"]);
    folder.refuses(&format!("approx {}x --range x=0:1", "(".repeat(5000)), 1, &["nested", "200"]);
    folder.refuses("approx x*y --range x=0:1 --range y=0:1 --samples 100000", 2, &["limit"]);
    folder.table("many.csv", "code,class,y", 24_000, |row, _| format!("c{},k{},{row}.5", row / 2, row / 20));
    folder.refuses("fit many.csv", 1, &["'code' has 12000 categories"]);
    folder.refuses("fit many.csv --target class", 1, &["'class' has 1200 classes"]);
}

#[test]
fn damaged_and_newer_models_are_refused() {
    let folder = Folder::new();
    folder.ok("fit concrete.csv --hidden 2 --epochs 2 --out m.json");
    let text = folder.read("m.json");
    for (damaged, mention) in [
        (text[..text.len() / 2].to_owned(), "damaged"),
        (text.replace("\"version\":1", "\"version\":7"), "upgrade"),
        (text.replace("\"units\":2", "\"units\":3"), "damaged"),
        (text.replace("\"water\"", "\"cement\""), "listed twice"),
        ("{\"hello\":1}".into(), "not a bpfit model"),
    ] {
        folder.write("bad.json", &damaged);
        folder.refuses("predict bad.json concrete.csv", 1, &["bad.json", mention]);
    }
    folder.refuses("predict concrete.csv m.json", 1, &["not a bpfit model"]);
    folder.refuses("predict m.json penguins.csv", 1, &["no column 'cement'"]);
    folder.refuses("predict m.json concrete.csv --interval 0.9", 1, &["no intervals"]);
}

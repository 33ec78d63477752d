//! The C export, in gcc and in a compiler for microcontrollers.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::tempdir;

use super::cases::{CASES, Case, case, check_all};
use crate::folder::Folder;
use crate::tools::{attempt, missing, run};

const STRICT: [&str; 8] =
    ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-Wconversion", "-Wdouble-promotion", "-Wshadow"];

fn string(words: &str) -> String {
    format!("\"{}\"", words.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>())
}

/// Statements that predict each row, and end the program with a failure if a function misbehaves.
fn calls(case: &Case) -> String {
    let (name, count) = (case.name, case.model.outputs().count());
    let cell = |(at, cell): (usize, &Value)| match cell {
        Value::Null if case.model.inputs()[at].levels().is_some() => format!("{name}_level({at}, \"\")"),
        Value::Null => "NAN".into(),
        Value::String(label) => format!("{name}_level({at}, {})", string(label)),
        number => number.to_string(),
    };
    let row = |row: &Vec<Value>| {
        let cells = row.iter().enumerate().map(cell).collect::<Vec<_>>().join(", ");
        format!(
            "{{ {name}_value in[] = {{{cells}}}, out[{count}];
                assert({name}_predict(in, out) == 0);
                for (int i = 0; i < {count}; i++) {{ printf(\"%.17g \", out[i]); assert(out[i] <= out[{name}_likeliest(out)]); }} }}\n"
        )
    };
    let named = format!("assert(!strcmp({name}_input_names[0], {}));", string(&case.model.inputs()[0].name));
    format!("{named} assert({name}_check() == 0);\n{}puts(\"\");\n", case.rows.iter().map(row).collect::<String>())
}

/// Links the cases into one program with these statements, and runs it.
fn program(folder: &Path, cases: &[&Case], precision: &str, statements: &str) -> String {
    let mut source = String::from("#include <assert.h>\n#include <stdio.h>\n#include <string.h>\n");
    let mut objects = Vec::new();
    for case in cases {
        let file = case.export(folder, "c", "c", &["--precision", precision]);
        run(folder, &[&["gcc", "-O2", "-c", &file][..], &STRICT].concat());
        source += &format!("#define {}_HEADER\n#include \"{file}\"\n", case.name.to_uppercase());
        objects.push(format!("{}.o", case.name));
    }
    fs::write(folder.join("main.c"), format!("{source}int main(void) {{\n{statements}}}\n")).unwrap();
    run(
        folder,
        &["gcc", "main.c"].into_iter().chain(objects.iter().map(String::as_str)).chain(["-lm"]).collect::<Vec<_>>(),
    );
    run(folder, &[folder.join("a.out").to_str().unwrap()])
}

#[test]
fn c_matches_predict_in_double_and_float() {
    if missing(&["gcc", "--version"]) {
        return;
    }
    let (folder, cases) = (tempdir().unwrap(), CASES.iter().collect::<Vec<_>>());
    let statements: String = CASES.iter().map(calls).collect();
    for (precision, tolerance) in [("f64", 1e-9), ("f32", 1e-4)] {
        check_all(&cases, &program(folder.path(), &cases, precision, &statements), tolerance);
    }
}

#[test]
fn c_names_the_input_that_it_cannot_use() {
    if missing(&["gcc", "--version"]) {
        return;
    }
    let statements = r#"
        double rows[][5] = {{0, softmax_level(1, "0"), 0, 0, 0}, {0, 0, INFINITY, 0, 0}, {0, 0, 0, 0, 2}, {0, 0.5, 0, 0, 0}}, out[3];
        for (int row = 0; row < 4; row++) { printf("%d ", softmax_predict(rows[row], out)); assert(isnan(out[2])); }"#;
    assert_eq!(program(tempdir().unwrap().path(), &[case("softmax")], "f64", statements), "2 3 5 2 ");
}

#[test]
fn the_self_check_notices_a_changed_weight() {
    if missing(&["gcc", "--version"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let (folder, file) = (folder.path(), case("targets").export(folder.path(), "c", "c", &[]));
    let source = fs::read_to_string(folder.join(&file)).unwrap();
    let passes = |source: &str| {
        fs::write(folder.join(&file), source).unwrap();
        run(folder, &["gcc", "-DTARGETS_MAIN", &file, "-lm"]);
        attempt(folder, &[folder.join("a.out").to_str().unwrap()]).unwrap().status.success()
    };
    assert!(passes(&source));
    assert!(!passes(&source.replace("layer_2_2[] = {", "layer_2_2[] = {1e-6 + ")));
}

#[test]
fn c_compiles_for_a_cortex_m_with_only_the_maths_library() {
    if missing(&["arm-none-eabi-gcc", "--version"]) {
        return;
    }
    let folder = tempdir().unwrap();
    let needs = |name: &str, precision: &str, processor: &[&str]| {
        let file = case(name).export(folder.path(), "c", "c", &["--precision", precision]);
        run(
            folder.path(),
            &[&["arm-none-eabi-gcc", "-mthumb", "-Os", "-c", "-o", "model.o", &file][..], processor, &STRICT].concat(),
        );
        run(folder.path(), &["arm-none-eabi-nm", "--undefined-only", "--format=just-symbols", "model.o"])
    };
    // A compiler may call memset and memcpy even where there is no C library.
    let is_allowed = |symbol: &str, suffix: &str| {
        let maths = ["exp", "log", "tanh", "sin", "fmax", "fmin"];
        ["memset", "memcpy"].contains(&symbol) || symbol.strip_suffix(suffix).is_some_and(|name| maths.contains(&name))
    };
    let soft = needs("every_activation", "f64", &["-mcpu=cortex-m0"]);
    assert!(soft.lines().all(|symbol| is_allowed(symbol, "") || symbol.starts_with("__aeabi_")), "{soft}");
    let hard = needs("rough", "f32", &["-mcpu=cortex-m4", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"]);
    assert!(hard.lines().all(|symbol| is_allowed(symbol, "f")), "float code calls for doubles: {hard}");
}

#[test]
fn a_formula_in_float_keeps_its_stated_error_and_flags_bad_inputs() {
    if missing(&["gcc", "--version"]) {
        return;
    }
    let folder = Folder::empty();
    let approx = "approx 1/(1.129e-3+2.341e-4*ln(R)+8.775e-8*ln(R)^3)-273.15 --range R=500:100000 --goal 0.01";
    folder.ok(&format!("{approx} --precision f32"));
    let note = folder.ok("export approx.model.json --precision f32 --out heat.c").err;
    let stated: f64 = note.trim().rsplit(' ').next().unwrap().parse().unwrap();
    assert!(stated <= 0.01 && folder.read("heat.c").contains(&format!("its error is up to {stated},")));
    folder.write(
        "main.c",
        r#"#include <stdio.h>
        #include "heat.c"
        int main(void) {
            double worst = 0;
            float out, odd[] = {NAN, 499, 100001};
            for (int step = 0; step <= 200000; step++) {
                float ohms = 500 * pow(200, step / 2e5);
                double l = log(ohms), truth = 1 / (1.129e-3 + 2.341e-4 * l + 8.775e-8 * l * l * l) - 273.15;
                worst = heat_predict(&ohms, &out) ? INFINITY : fmax(worst, fabs(out - truth));
            }
            for (int i = 0; i < 3; i++) printf("%d ", heat_predict(odd + i, &out));
            printf("%d %g", heat_check(), worst);
        }"#,
    );
    run(&folder.path(""), &["gcc", "main.c", "-lm"]);
    let printed = run(&folder.path(""), &[folder.path("a.out").to_str().unwrap()]);
    assert!(printed.strip_prefix("1 -1 -1 0 ").unwrap().parse::<f64>().unwrap() <= stated, "{printed}");
}

#[test]
fn an_export_that_loses_the_goal_says_so() {
    let folder = Folder::empty();
    // A float's last place is 1.2e-7 at 1.
    folder.ok("approx exp(x) --range x=0:1 --goal 5e-8");
    folder.ok("export approx.model.json --out exact.c");
    folder.refuses("export approx.model.json --precision f32 --out single.c", 3, &["goal not met", "--precision f32"]);
    folder.refuses("export approx.model.json --to formula --digits 4", 3, &["more --digits"]);
    assert!(folder.path("single.c").exists());
}

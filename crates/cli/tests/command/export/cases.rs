//! The models that every format is tried on, each with rows and with what `predict` says of them.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use bpfit::{Activation, Column, Encoding, GAP, Model, Options, ReadOptions, Request, Table, Watch, format_date};
use serde_json::{Value, json};

use crate::tools::run;

const ROWS: usize = 24;
/// Words that would end a string or a comment, or run as code, in one format or another.
const AWKWARD: [&str; 10] = [
    "a */ \"b\" ??/ /* \\",
    "=1+1",
    "it's 100% {x}_#&^~ $name$",
    "温度 σ (°C) 😀",
    "two\nlines\u{202e}x",
    "\"\"\" + exit(1) #",
    "\\input{absent}]",
    "*",
    "<script>_x0041_",
    "01",
];

pub struct Case {
    pub name: &'static str,
    pub model: Model,
    /// A number, a label, or null for a gap. Dates are days.
    pub rows: Vec<Vec<Value>>,
    pub expected: Vec<f64>,
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let (smooth, rough, mixed) = (smooth_table(), rough_table(), mixed_table());
    let scaling = |center: f64, scale: f64| json!({"center": center, "scale": scale});
    let values = json!({"kind": "values", "targets": [
        {"name": AWKWARD[5], "position": 5, "scaling": scaling(-40.0, 12.5)},
        {"name": AWKWARD[6], "position": 6, "scaling": scaling(3e-7, 1e-7)},
        {"name": "stamp", "position": 7, "scaling": scaling(1.7e9, 3e4)},
    ]});
    let classes = |softmax| json!({"kind": "classes", "name": AWKWARD[6], "position": 5, "labels": AWKWARD[1..4], "softmax": softmax});
    vec![
        fitted("smooth", &smooth, ""),
        fitted("rough", &rough, "--effort quick"),
        fitted("simple", &smooth, "--simple --effort quick"),
        fitted(
            "targets",
            &mixed,
            "--target strength,cost --ignore grade --method lm --hidden 4 --members 2 --epochs 20",
        ),
        fitted("classes", &mixed, "--target grade --ignore strength,cost --effort quick"),
        fitted("labels_only", &mixed, "--target cost --inputs site --method lm --hidden 2 --epochs 5"),
        fitted("unscaled", &rough, "--scale none --method lm --hidden 3 --epochs 3"),
        approximated("function_of_two"),
        written("every_activation", &values, 1.0),
        written("far_outside", &values, 1000.0),
        written("softmax", &classes(true), 1.0),
        written("normalised", &classes(false), 1.0),
    ]
});

pub fn case(name: &str) -> &'static Case {
    CASES.iter().find(|case| case.name == name).unwrap()
}

impl Case {
    fn new(name: &'static str, model: Model, table: &Table) -> Self {
        let cell = |row: usize, input: &bpfit::Input| {
            let column = &table.columns()[table.find(&input.name).unwrap()];
            match (input.levels(), column.labels()) {
                (None, _) => json!(column.numbers().unwrap()[row]),
                (_, labels) if labels.codes[row] == GAP => Value::Null,
                (_, labels) => json!(labels.levels[labels.codes[row] as usize]),
            }
        };
        let rows = (0..ROWS).map(|row| model.inputs().iter().map(|input| cell(row, input)).collect()).collect();
        let mut expected = bpfit::predict(&model, table, Request::default()).unwrap().values;
        expected.truncate(ROWS * model.outputs().count());
        Self { name, model, rows, expected }
    }

    /// Its model with other networks.
    pub fn with_members(&self, members: impl FnOnce(&Value) -> Value) -> Model {
        let mut file: Value = serde_json::from_str(&self.model.to_json()).unwrap();
        file["members"] = members(&file["members"]);
        Model::from_json(Path::new(self.name), file.to_string().as_bytes()).unwrap()
    }

    /// Saves the model as `NAME.json`.
    pub fn save(&self, folder: &Path) -> String {
        let file = format!("{}.json", self.name);
        self.model.save(&folder.join(&file)).unwrap();
        file
    }

    /// Runs the command, and leaves the columns and the rows beside the export for a script to read.
    pub fn export(&self, folder: &Path, format: &str, extension: &str, flags: &[&str]) -> String {
        let (model, file) = (self.save(folder), format!("{}.{extension}", self.name));
        run(folder, &[&["bpfit", "export", &model, "--to", format, "--out", &file], flags].concat());
        let sample = json!({"inputs": self.model.inputs(), "outputs": self.model.outputs(), "rows": self.rows});
        fs::write(folder.join(format!("{}.sample", self.name)), sample.to_string()).unwrap();
        file
    }

    /// A date as people write it, on every other row.
    pub fn date_text(&self, row: usize, input: usize) -> Option<String> {
        let is_date = matches!(self.model.inputs()[input].encoding, Encoding::Number { date: true, .. });
        self.rows[row][input].as_f64().filter(|_| is_date && row.is_multiple_of(2)).map(format_date)
    }

    /// Checks a line of numbers, row after row, to this share of each output's deviation; or, for classes, of 1.
    pub fn check(&self, line: &str, tolerance: f64) {
        let found: Vec<f64> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let (count, name) = (self.model.outputs().count(), self.name);
        assert_eq!(found.len(), self.expected.len(), "{name}");
        let mut worst = 0.0_f64;
        for output in 0..count {
            let expected = || self.expected[output..].iter().step_by(count);
            let mean = expected().sum::<f64>() / ROWS as f64;
            let deviation = (expected().map(|value| (value - mean).powi(2)).sum::<f64>() / ROWS as f64).sqrt();
            let spread = if self.model.outputs().labels().is_some() { 1.0 } else { deviation };
            for (row, (expected, found)) in expected().zip(found[output..].iter().step_by(count)).enumerate() {
                let error = (found - expected).abs() / spread;
                assert!(
                    error <= tolerance,
                    "{name}, row {row}, output {output}: {found}, not {expected}; off by {error:e}"
                );
                worst = worst.max(error);
            }
        }
        println!("{name}, {} weights: off by {worst:.0e}, allowed {tolerance:e}", self.model.weight_count());
    }
}

/// Checks a line for each case.
pub fn check_all(cases: &[&Case], lines: &str, tolerance: f64) {
    assert_eq!(lines.lines().count(), cases.len(), "{lines}");
    cases.iter().zip(lines.lines()).for_each(|(case, line)| case.check(line, tolerance));
}

fn fitted(name: &'static str, table: &Table, flags: &str) -> Case {
    let options = Options::parse(flags.split_whitespace()).unwrap();
    Case::new(name, bpfit::fit(table, &options, Watch::default()).unwrap().model, table)
}

fn approximated(name: &'static str) -> Case {
    let ranges = ["dose=1:9", "heat=220:380"].map(|range| range.parse().unwrap()).into();
    let (sampling, options) =
        (bpfit::Sampling { ranges, samples: Some(9) }, Options::parse(["--hidden=3", "--epochs=9"]));
    let formula = sampling.formula("rate = dose^2\n* exp(-300/heat)").unwrap();
    Case::new(
        name,
        bpfit::approx(&formula, &sampling, &options.unwrap(), Watch::default()).unwrap().model,
        &smooth_table(),
    )
}

/// Numbers from −1 to 1 that look unrelated from row to row and from column to column.
fn scatter(row: usize, column: usize) -> f64 {
    (((row * 31 + column * 17 + 1) as f64 * (column + 1) as f64).sin() * 43_758.545).fract()
}

fn table(header: &str, rows: usize, line: impl Fn(usize, [f64; 5]) -> String) -> Table {
    let lines = (0..rows).map(|row| line(row, std::array::from_fn(|column| scatter(row, column))));
    let text = [header.to_owned()].into_iter().chain(lines).collect::<Vec<_>>().join("\n");
    Table::from_bytes("made.csv", text.as_bytes(), &ReadOptions::default()).unwrap()
}

fn smooth_table() -> Table {
    table("dose,heat,yield", 130, |_, [a, b, noise, ..]| {
        format!("{},{},{}", 5.0 + 4.0 * a, 300.0 + 80.0 * b, 20.0 + 6.0 * (2.0 * a).sin() + 4.0 * a * b + 0.1 * noise)
    })
}

fn rough_table() -> Table {
    table("a,b,c,d,price", 2000, |_, [a, b, c, d, noise]| {
        let steps = (5.0 * a).floor().rem_euclid(2.0) + f64::from(b > 0.3) * (4.0 * c).round() - f64::from(d < -0.5);
        format!("{a},{b},{c},{d},{}", steps + 0.3 * noise)
    })
}

/// Categories, dates with times, gaps in both, two targets and a class.
fn mixed_table() -> Table {
    table("site,cast,water,batch,strength,cost,grade", 160, |row, [a, b, c, d, noise]| {
        let unless = |gap: usize, cell: String| if row % gap == 2 { String::new() } else { cell };
        let (site, day) = (row % 3, 19_700.0 + (a * 400.0).round() / 8.0);
        let (strength, cost) =
            (30.0 + 8.0 * a - 5.0 * b * b + 3.0 * site as f64 + noise, 100.0 + 20.0 * c + 9.0 * site as f64);
        let grade = ["low", "fair", "high"][usize::from(strength > 28.0) + usize::from(strength > 35.0)];
        let (site, cast) = (unless(11, ["north", "south", "east"][site].into()), unless(9, format_date(day)));
        format!("{site},{cast},{},{d},{strength},{cost},{grade}", unless(7, (180.0 + 20.0 * b).to_string()))
    })
}

/// A model file with a network for each activation, a deep one with an embedding, and awkward names throughout.
fn written(name: &'static str, outputs: &Value, reach: f64) -> Case {
    let number = |date: bool, flag_gaps: bool, center: f64, scale: f64| {
        json!({"kind": "number", "date": date, "fill": center + 0.25 * scale, "flag_gaps": flag_gaps,
               "scaling": {"center": center, "scale": scale}, "range": [center - 2.0 * scale, center + 2.0 * scale]})
    };
    let encodings = [
        number(false, true, -3.0, 2.0),
        json!({"kind": "category", "levels": AWKWARD}),
        number(false, false, 2e-9, 1e-9),
        number(true, false, 20_000.0, 4.0),
        json!({"kind": "category", "levels": ["on", "ON"]}),
    ];
    let (signals, layer) =
        (16, |units: usize, activation: Activation| json!({"units": units, "activation": activation}));
    let member = |seed: usize, share: f64, embedding: Value, layers: Value, count: usize| {
        let weights: Vec<f64> = (0..count).map(|at| scatter(at, seed)).collect();
        json!({"share": share, "network": {"inputs": signals, "embedding": embedding, "layers": layers, "weights": weights}})
    };
    let mut members: Vec<Value> = (Activation::ALL.iter().zip(0..))
        .map(|(&kind, at)| member(at, 0.4 - 0.07 * at as f64, json!([]), json!([layer(3, kind)]), 3 * (signals + 1)))
        .collect();
    let features = [(0, 3.0, -0.5), (12, -1.5, 0.25), (0, 0.5, 1.0), (13, 2.0, 0.0)];
    let embedding = features.map(|(input, slope, offset)| json!({"input": input, "slope": slope, "offset": offset}));
    let deep = json!([layer(5, Activation::Silu), layer(2, Activation::Tanh), layer(3, Activation::Linear)]);
    members.push(member(20, 0.8, json!(embedding), deep, 5 * (signals + 5) + 2 * 6 + 3 * 3));
    let input = |(at, encoding)| json!({"name": AWKWARD[at], "position": at, "encoding": encoding});
    let file = json!({
        "format": "bpfit-model", "version": 1, "table": {"columns": 8, "has_header": true, "conventions": {}},
        "inputs": encodings.iter().enumerate().map(input).collect::<Vec<_>>(),
        "outputs": outputs, "members": members, "held_out_errors": null,
    });

    let numbers = |at: usize, center: f64, step: f64| {
        let value =
            |row| if row % 7 == at { f64::NAN } else { center + step * (16.0 * reach * scatter(row, at)).round() };
        Column::from_numbers(AWKWARD[at], (0..ROWS).map(value).collect())
    };
    let labels = |at: usize, levels: &[&str]| {
        Column::from_labels(AWKWARD[at], (0..ROWS).map(|row| levels.get(row % (levels.len() + 1))))
    };
    let columns = [
        numbers(0, -3.0, 0.3),
        labels(1, &AWKWARD),
        numbers(2, 2e-9, 1e-10),
        numbers(3, 20_000.0, 0.375),
        labels(4, &["on", "ON"]),
    ];
    let model = Model::from_json(Path::new(name), file.to_string().as_bytes()).unwrap();
    Case::new(name, model, &Table::new(name, columns.into()).unwrap())
}

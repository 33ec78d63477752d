//! A model as one C99 file.

use bpfit_engine::{Embedding, Precision};

use super::arithmetic::{Arithmetic, Ending, Net, Signal};
use super::expression::{self, Dialect, Expression, Function};
use super::probes::{Probes, tolerance};
use super::text::{filled, identifier, joined, legend, signed, wrapped};
use crate::Encoding;

/// Few, since they take up a microcontroller's flash.
const CHECK_ROWS: usize = 5;
/// A network that f32 moves further than promised is checked to this many times the difference that bpfit sees.
const DRIFT_MARGIN: f64 = 4.0;
/// An input that passes its range by this share of it has only been rounded.
const RANGE_SLACK: f64 = 1e-6;
const TABLE_GAPS: &str = "A gap is NAN";
const FUNCTION_GAPS: &str = "NAN is refused";
const ABOUT_OUTSIDE: &str =
    "\n// For an input outside its range, where the error is unknown, it still predicts but returns -1 less the index.";
const LINE: &str = "\n    ";
const INNER_LINE: &str = "\n        ";

struct Source<'a> {
    arithmetic: &'a Arithmetic<'a>,
    /// What every name in the file begins with, so that several models can be linked together.
    name: String,
}

pub(super) fn source(arithmetic: &Arithmetic, probes: &Probes, name: &str) -> String {
    let source = Source { arithmetic, name: identifier(name) };
    let (inputs, outputs) = (arithmetic.inputs, arithmetic.outputs.count());
    let networks = || arithmetic.networks.iter().zip(1..);
    let layers = arithmetic.networks.iter().flat_map(|network| &network.layers);
    let widest = layers.map(|layer| layer.units()).chain(arithmetic.networks.iter().map(embedded_width)).max();
    let levels = || inputs.iter().map(|input| input.levels().unwrap_or_default());
    let label_ends = levels().scan(0, |end, levels| {
        *end += levels.len();
        Some(*end)
    });
    let is_function = arithmetic.function.is_some();
    let values = |values: &[f64]| wrapped(values.iter().map(|&value| source.value(value)), INNER_LINE);
    let share = tolerance(arithmetic.precision).max(DRIFT_MARGIN * probes.drift(probes.model, arithmetic.precision));
    // The last digit of an answer may be more than that share of its spread.
    let with_rounding = |(spread, typical): (&f64, &f64)| share * spread + 4.0 * f64::EPSILON * typical.abs();
    let tolerances: Vec<f64> = probes.spreads.iter().zip(&probes.outputs).map(with_rounding).collect();
    filled(
        include_str!("templates/model.c.in"),
        &[
            ("name", &source.name),
            ("NAME", &source.name.to_uppercase()),
            ("legend", &legend(arithmetic, "//", 0)),
            ("about_gaps", if is_function { FUNCTION_GAPS } else { TABLE_GAPS }),
            ("about_outside", if is_function { ABOUT_OUTSIDE } else { "" }),
            ("takes_gaps", if is_function { "0" } else { "1" }),
            ("outside", &source.outside()),
            ("value", type_name(arithmetic.edge_precision)),
            ("real", type_name(arithmetic.precision)),
            ("input_count", &inputs.len().to_string()),
            ("output_count", &outputs.to_string()),
            ("signal_count", &arithmetic.signals.len().to_string()),
            ("widest", &widest.unwrap_or(1).to_string()),
            ("input_names", &wrapped(inputs.iter().map(|input| string(&input.name)), LINE)),
            ("output_names", &wrapped(arithmetic.outputs.meanings().iter().map(|name| string(name)), LINE)),
            ("label_starts", &wrapped([0].into_iter().chain(label_ends).map(|at| at.to_string()), LINE)),
            // C has no empty arrays.
            ("labels", &wrapped(levels().flatten().map(|label| string(label)).chain([string("")]), LINE)),
            ("tables", &joined(networks(), "\n", |(network, number)| source.tables(network, number))),
            ("activations", &source.activations()),
            ("signals", &source.signals()),
            ("networks", &joined(networks(), "\n\n    ", |(network, number)| source.network(network, number))),
            ("ending", &source.ending()),
            ("check_rows", &CHECK_ROWS.to_string()),
            ("check_inputs", &values(&probes.inputs[..CHECK_ROWS * inputs.len()])),
            ("check_outputs", &values(&probes.outputs[..CHECK_ROWS * outputs])),
            ("tolerance", &format!("{share:.0e}")),
            ("tolerances", &values(&tolerances)),
        ],
    )
}

impl Source<'_> {
    fn real(&self, number: f64) -> String {
        literal(number, self.arithmetic.precision)
    }

    fn value(&self, number: f64) -> String {
        literal(number, self.arithmetic.edge_precision)
    }

    fn call(&self, function: Function, arguments: &str) -> String {
        let prefix = if matches!(function, Function::Abs | Function::Max | Function::Min) { "f" } else { "" };
        let suffix = if self.arithmetic.precision == Precision::F32 { "f" } else { "" };
        format!("{prefix}{}{suffix}({arguments})", function.name())
    }

    fn tables(&self, network: &Net, number: usize) -> String {
        let name = &self.name;
        let table = |kind: &str, title: String, items: String| {
            format!("static const {kind} {name}_{title}[] = {{{LINE}{items}\n}};")
        };
        let reals = |title: String, numbers: &[f64]| {
            table(&format!("{name}_real"), title, wrapped(numbers.iter().map(|&number| self.real(number)), LINE))
        };
        let (mut tables, (signals, slopes, offsets)) = (Vec::new(), network.feature_columns());
        if !signals.is_empty() {
            tables.push(table("int", format!("signals_{number}"), wrapped(signals.iter().map(usize::to_string), LINE)));
            tables.extend([reals(format!("slopes_{number}"), &slopes), reals(format!("offsets_{number}"), &offsets)]);
        }
        for (layer, depth) in network.layers.iter().zip(1..) {
            tables.push(reals(format!("layer_{number}_{depth}"), &[layer.biases, layer.weights].concat()));
        }
        tables.join("\n")
    }

    fn activations(&self) -> String {
        let (number, call) = (|number| self.real(number), |function, arguments: &str| self.call(function, arguments));
        let (name, dialect) = (&self.name, Dialect { number: &number, call: &call, times: "*", over: "/" });
        joined(self.arithmetic.activations(), "\n", |activation| {
            let (title, body) = (expression::identifier(activation), Expression::of(activation).print(&dialect, "u"));
            format!("static {name}_real {name}_{title}({name}_real u) {{ return {body}; }}")
        })
    }

    fn signals(&self) -> String {
        joined(self.arithmetic.signals.iter().enumerate(), LINE, |(at, &(input, signal))| {
            let input = format!("inputs[{input}]");
            let value = match signal {
                Signal::Scaled { fill, scaling } => {
                    let (fill, scale) = (self.value(fill), self.value(scaling.scale));
                    let shift = signed(-scaling.center, |number| self.value(number));
                    let filled = format!("(isnan({input}) ? {fill} : {input})");
                    format!("({} {shift}) / {scale}", if self.arithmetic.function.is_some() { input } else { filled })
                }
                Signal::IsGap => format!("isnan({input}) != 0"),
                Signal::IsLevel(level) => format!("{input} == {level}"),
            };
            format!("z[{at}] = ({}_real)({value});", self.name)
        })
    }

    /// The layers write to the two halves of `h` in turn.
    fn network(&self, network: &Net, number: usize) -> String {
        let (name, features) = (&self.name, network.features.len());
        let (mut lines, mut below) = (Vec::new(), String::from("z"));
        if features > 0 {
            let (step, signals) = (expression::identifier(Embedding::ACTIVATION), self.arithmetic.signals.len());
            let sum = format!("{name}_slopes_{number}[i] * z[{name}_signals_{number}[i]] + {name}_offsets_{number}[i]");
            lines.push(format!("for (int i = 0; i < {features}; i++) h[1][i] = {name}_{step}({sum});"));
            lines.push(format!("for (int i = 0; i < {signals}; i++) h[1][{features} + i] = z[i];"));
            below = "h[1]".into();
        }
        for (depth, layer) in network.layers.iter().enumerate() {
            let (table, out) = (format!("{name}_layer_{number}_{}", depth + 1), format!("h[{}]", depth % 2));
            let (inputs, units, activation) = (layer.inputs(), layer.units(), expression::identifier(layer.activation));
            lines.push(format!("{name}_layer({table}, {inputs}, {units}, {name}_{activation}, {below}, {out});"));
            below = out;
        }
        lines.push(self.for_each_output(&format!("sums[i] += {} * {below}[i]", self.real(network.share))));
        lines.join(LINE)
    }

    fn ending(&self) -> String {
        let name = &self.name;
        let normalised = |part: String| {
            let sum = self.for_each_output(&format!("total += sums[i] = {part}"));
            let divide = self.for_each_output(&format!("outputs[i] = ({name}_value)(sums[i] / total)"));
            format!("{name}_real total = 0;{LINE}{sum}{LINE}{divide}")
        };
        match &self.arithmetic.ending {
            Ending::Rescale { centers, scales } => joined(0..centers.len(), LINE, |at| {
                let (center, scale) = (self.value(centers[at]), self.value(scales[at]));
                format!("outputs[{at}] = {center} + {scale} * ({name}_value)sums[{at}];")
            }),
            Ending::Softmax => {
                let peak = self.for_each_output(&format!("peak = {}", self.call(Function::Max, "peak, sums[i]")));
                let rest = normalised(self.call(Function::Exp, "sums[i] - peak"));
                format!("{name}_real peak = sums[0];{LINE}{peak}{LINE}{rest}")
            }
            Ending::Normalise(least) => {
                normalised(self.call(Function::Max, &format!("sums[i], {}", self.real(*least))))
            }
        }
    }

    /// A function's error only holds within its ranges.
    fn outside(&self) -> String {
        let inputs = self.arithmetic.inputs.iter().enumerate().filter(|_| self.arithmetic.function.is_some());
        joined(inputs, "", |(at, input)| {
            let Encoding::Number { range: [low, high], .. } = input.encoding else { return String::new() };
            let [low, high] =
                [low - RANGE_SLACK * (high - low), high + RANGE_SLACK * (high - low)].map(|end| self.value(end));
            format!("if (inputs[{at}] < {low} || inputs[{at}] > {high}) return -{};{LINE}", at + 1)
        })
    }

    fn for_each_output(&self, statement: &str) -> String {
        format!("for (int i = 0; i < {}_OUTPUTS; i++) {statement};", self.name.to_uppercase())
    }
}

/// The scratch values that a network's features and signals take up together; without features, none.
fn embedded_width(network: &Net) -> usize {
    if network.features.is_empty() { 0 } else { network.layers[0].inputs() }
}

fn type_name(precision: Precision) -> &'static str {
    match precision {
        Precision::F32 => "float",
        Precision::F64 => "double",
    }
}

fn literal(number: f64, precision: Precision) -> String {
    match precision {
        _ if !number.is_finite() => "NAN".into(),
        Precision::F32 => format!("{:?}f", number as f32),
        Precision::F64 => format!("{number:?}"),
    }
}

/// Octal escapes mean the same bytes to every compiler, and keep `??` from starting a trigraph.
fn string(words: &str) -> String {
    let escaped = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", joined(words.bytes(), "", escaped))
}

//! A model as a Python module that needs only NumPy.

use bpfit_engine::Embedding;

use super::arithmetic::{Arithmetic, Ending, Net, Signal};
use super::expression::{Dialect, Expression, Function, identifier};
use super::text::{filled, joined, legend, number, quoted, signed, wrapped};

const CLASSIFY: &str = r#"

def classify(table):
    """Returns the likeliest class for each row of a table such as predict() takes."""
    return np.array(OUTPUTS)[predict(table).argmax(axis=1)]
"#;

const NUMPY: Dialect = Dialect {
    call: &|function, arguments| {
        let suffix = if matches!(function, Function::Max | Function::Min) { "imum" } else { "" };
        format!("np.{}{suffix}({arguments})", function.name())
    },
    ..Dialect::PLAIN
};

pub(super) fn source(arithmetic: &Arithmetic) -> String {
    let inputs = || arithmetic.inputs.iter();
    let levels = inputs().filter_map(|input| {
        Some(format!("{}: [{}]", quoted(&input.name), joined(input.levels()?, ", ", |level| quoted(level))))
    });
    let definition = |activation| {
        format!("def _{}(u):\n    return {}", identifier(activation), Expression::of(activation).print(&NUMPY, "u"))
    };
    filled(
        include_str!("templates/model.py.in"),
        &[
            ("legend", &legend(arithmetic, "#", 0)),
            ("input_names", &wrapped(inputs().map(|input| quoted(&input.name)), "\n    ")),
            ("output_names", &wrapped(arithmetic.outputs.meanings().iter().map(|name| quoted(name)), "\n    ")),
            ("levels", &wrapped(levels, "\n          ")),
            ("dates", &joined(inputs().filter(|input| input.is_date()), ", ", |input| quoted(&input.name))),
            ("signals", &joined(&arithmetic.signals, ",\n        ", signal)),
            ("step", &identifier(Embedding::ACTIVATION)),
            ("ending", &ending(&arithmetic.ending)),
            ("classify", if arithmetic.outputs.labels().is_some() { CLASSIFY } else { "" }),
            ("activations", &joined(arithmetic.activations(), "\n\n\n", definition)),
            ("networks", &joined(&arithmetic.networks, "\n", network)),
        ],
    )
}

fn signal(&(input, signal): &(usize, Signal)) -> String {
    match signal {
        Signal::Scaled { fill, scaling } => {
            let (shift, scale) = (signed(-scaling.center, number), number(scaling.scale));
            let fill = if fill.is_nan() { "np.nan".into() } else { number(fill) };
            format!("(_filled(x[{input}], {fill}) {shift}) / {scale}")
        }
        Signal::IsGap => format!("np.isnan(x[{input}])"),
        Signal::IsLevel(level) => format!("x[{input}] == {level}"),
    }
}

fn network(network: &Net) -> String {
    let features = match network.feature_columns() {
        (signals, ..) if signals.is_empty() => "None".into(),
        (signals, slopes, offsets) => {
            format!("({}, {}, {})", array_of(signals.iter().map(usize::to_string)), array(&slopes), array(&offsets))
        }
    };
    let layers = joined(&network.layers, "", |layer| {
        format!("\n        (_{}, {}, {}),", identifier(layer.activation), array(layer.biases), array(layer.weights))
    });
    format!("    ({}, {features}, [{layers}\n    ]),", number(network.share))
}

fn ending(ending: &Ending) -> String {
    let normalised = |parts: &str| format!("parts = {parts}\n        return parts / parts.sum(axis=1, keepdims=True)");
    match ending {
        Ending::Rescale { centers, scales } => format!("return {} + sums * {}", array(centers), array(scales)),
        Ending::Softmax => normalised("np.exp(sums - sums.max(axis=1, keepdims=True))"),
        Ending::Normalise(least) => normalised(&format!("np.maximum(sums, {})", number(*least))),
    }
}

fn array(numbers: &[f64]) -> String {
    array_of(numbers.iter().map(|number| format!("{number:?}")))
}

fn array_of(items: impl Iterator<Item = String>) -> String {
    const LINE: &str = "\n            ";
    format!("np.array([{LINE}{}\n        ])", wrapped(items, LINE))
}

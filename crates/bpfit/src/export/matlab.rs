//! A model as a function file for MATLAB and Octave.

use bpfit_engine::Embedding;

use super::arithmetic::{Arithmetic, Ending, Net, Signal};
use super::expression::{self, Dialect, Expression};
use super::text::{filled, identifier, joined, legend, number, signed, wrapped};
use crate::error::{Result, refuse};

const LINE: &str = " ...\n    ";
const LONGEST_NAME: usize = 63;
const KEYWORDS: &str = "break case catch classdef continue do else elseif end for function global if otherwise parfor \
                        persistent return spmd switch try until while";

const MATLAB: Dialect = Dialect { times: ".*", over: "./", ..Dialect::PLAIN };

pub(super) fn source(arithmetic: &Arithmetic, name: &str) -> Result<String> {
    check_name(name)?;
    let inputs = || arithmetic.inputs.iter();
    let strings = |words: &[String]| format!("{{{}}}", wrapped(words.iter().map(|word| string(word)), LINE));
    let definition = |activation| {
        format!("f_{} = @(u) {};", expression::identifier(activation), Expression::of(activation).print(&MATLAB, "u"))
    };
    let (results, about_labels, labelling) = match arithmetic.outputs.labels() {
        Some(labels) => (
            "[outputs, labels]",
            ", and the likeliest class of each",
            format!("\nclasses = {}.';\n[~, best] = max(outputs, [], 2);\nlabels = classes(best);", strings(labels)),
        ),
        None => ("outputs", "", String::new()),
    };
    // MATLAB's max passes over NaN.
    let gaps = if arithmetic.function.is_some() { "\noutputs(any(isnan(x), 2), :) = NaN;" } else { "" };
    Ok(filled(
        include_str!("templates/model.m.in"),
        &[
            ("name", name),
            ("results", results),
            ("about_labels", about_labels),
            ("legend", &legend(arithmetic, "%", 1)),
            ("input_names", &wrapped(inputs().map(|input| string(&input.name)), LINE)),
            ("levels", &wrapped(inputs().map(|input| strings(input.levels().unwrap_or_default())), LINE)),
            ("dates", &wrapped(inputs().map(|input| input.is_date().to_string()), LINE)),
            ("signal_count", &arithmetic.signals.len().to_string()),
            ("signals", &joined(arithmetic.signals.iter().zip(1..), "\n", signal)),
            ("activations", &joined(arithmetic.activations(), "\n", definition)),
            ("networks", &joined(&arithmetic.networks, "\n\n", network)),
            ("ending", &(ending(&arithmetic.ending) + gaps + &labelling)),
        ],
    ))
}

/// MATLAB calls a function by its file's name, so no other name can be put in its place.
fn check_name(name: &str) -> Result<()> {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word && name.len() <= LONGEST_NAME && KEYWORDS.split(' ').all(|keyword| keyword != name) {
        return Ok(());
    }
    let mut instead = identifier(name);
    instead.truncate(LONGEST_NAME);
    let suffix = if instead == name { "_model" } else { "" };
    refuse!(Usage, "MATLAB cannot call a function named '{name}'; name the file {instead}{suffix}.m")
}

fn signal((&(input, signal), at): (&(usize, Signal), usize)) -> String {
    let input = format!("x(:, {})", input + 1);
    let value = match signal {
        Signal::Scaled { fill, scaling } => {
            let shift = signed(-scaling.center, number);
            format!("(bpfit_filled({input}, {}) {shift}) / {}", number(fill), number(scaling.scale))
        }
        Signal::IsGap => format!("isnan({input})"),
        Signal::IsLevel(level) => format!("{input} == {}", level + 1),
    };
    format!("z(:, {at}) = {value};")
}

fn network(network: &Net) -> String {
    let opening = match network.feature_columns() {
        (signals, ..) if signals.is_empty() => "h = z;".into(),
        (signals, slopes, offsets) => format!(
            "signals = [{}];\nslopes = {};\noffsets = {};\nh = [f_{}(z(:, signals) .* slopes + offsets), z];",
            wrapped(signals.iter().map(|signal| (signal + 1).to_string()), LINE),
            row(&slopes),
            row(&offsets),
            expression::identifier(Embedding::ACTIVATION)
        ),
    };
    let layers = joined(&network.layers, "\n", |layer| {
        let (biases, weights) = (row(layer.biases), row(layer.weights));
        let activation = expression::identifier(layer.activation);
        format!("biases = {biases};\nweights = {weights};\nh = f_{activation}(bpfit_layer(h, biases, weights));")
    });
    format!("{opening}\n{layers}\nsums = sums {} * h;", signed(network.share, number))
}

fn ending(ending: &Ending) -> String {
    let normalised = |parts: &str| format!("parts = {parts};\noutputs = parts ./ sum(parts, 2);");
    match ending {
        Ending::Rescale { centers, scales } => format!("outputs = {} + {} .* sums;", row(centers), row(scales)),
        Ending::Softmax => normalised("exp(sums - max(sums, [], 2))"),
        Ending::Normalise(least) => normalised(&format!("max(sums, {})", number(*least))),
    }
}

fn row(numbers: &[f64]) -> String {
    format!("[{}]", wrapped(numbers.iter().copied().map(number), LINE))
}

/// Anything but ASCII goes as bytes, since older releases read source files in the system's own encoding.
fn string(words: &str) -> String {
    if words.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        format!("'{}'", words.replace('\'', "''"))
    } else {
        format!("native2unicode(uint8([{}]), 'UTF-8')", joined(words.bytes(), " ", |byte| byte.to_string()))
    }
}

//! A model as an ONNX graph.

mod graph;
mod proto;

use bpfit_engine::{Embedding, Precision};
use prost::Message;

use super::arithmetic::{Arithmetic, Ending, Net, Signal};
use super::expression::Expression;
use super::text::{about_errors, identifier, joined, quoted};
use graph::ML_DOMAIN;
use proto::{Attribute, DataType, Entry, Graph, OperatorSet, ValueInfo};

/// Old enough for any runtime in use.
const IR_VERSION: i64 = 8;
const OPERATOR_SETS: [(&str, i64); 2] = [("", 13), (ML_DOMAIN, 2)];

const NUMBERS: &str = "numbers";
const CATEGORIES: &str = "categories";
const ABOUT: &str = "Numbers are in their own units, with NaN for a gap and days since 1970-01-01 for a date. \
                     Categories are labels, with empty text for a gap. The metadata names each tensor's columns.";

pub(super) fn file(arithmetic: &Arithmetic, name: &str) -> Vec<u8> {
    let (mut graph, precision) = (Graph { name: identifier(name), ..Graph::default() }, arithmetic.precision);
    let signals = signals(&mut graph, arithmetic);
    let parts: Vec<String> =
        arithmetic.networks.iter().map(|net| network(&mut graph, net, &signals, precision)).collect();
    let sums = parts.into_iter().reduce(|sums, part| graph.apply("Add", &[&sums, &part])).unwrap_or_default();
    let output = ending(&mut graph, arithmetic, &sums);

    let names = |categorical: bool| {
        let inputs = arithmetic.inputs.iter().filter(|input| input.levels().is_some() == categorical);
        inputs.map(|input| input.name.clone()).collect::<Vec<_>>()
    };
    let columns = [(NUMBERS, names(false)), (CATEGORIES, names(true)), (output, arithmetic.outputs.meanings())];
    let entry = |(key, names): (&str, Vec<String>)| Entry {
        key: key.into(),
        value: format!("[{}]", joined(&names, ", ", |name| quoted(name))),
    };
    let used = OPERATOR_SETS.into_iter().filter(|(domain, _)| graph.node.iter().any(|node| node.domain == *domain));
    let model = proto::Model {
        ir_version: IR_VERSION,
        producer_name: "bpfit".into(),
        producer_version: env!("CARGO_PKG_VERSION").into(),
        doc_string: [vec![ABOUT.into()], about_errors(arithmetic, quoted)].concat().join(" "),
        opset_import: used.map(|(domain, version)| OperatorSet { domain: domain.into(), version }).collect(),
        metadata_props: columns.into_iter().map(entry).collect(),
        graph,
    };
    model.encode_to_vec()
}

/// Signals of one kind are made together, and then put in the order that the networks expect.
fn signals(graph: &mut Graph, arithmetic: &Arithmetic) -> String {
    let (edge, precision) = (arithmetic.edge_precision, arithmetic.precision);
    let (mut scaled, mut flagged, mut categories) = (Vec::new(), Vec::new(), Vec::new());
    for &(input, signal) in &arithmetic.signals {
        match signal {
            Signal::Scaled { fill, scaling } => scaled.push((fill, scaling.center, scaling.scale)),
            Signal::IsGap => flagged.push(scaled.len() - 1),
            Signal::IsLevel(0) => categories.push(&arithmetic.inputs[input]),
            Signal::IsLevel(_) => {}
        }
    }
    let mut blocks = Vec::new();
    if !scaled.is_empty() {
        let (fills, centers, scales): (Vec<_>, Vec<_>, Vec<_>) = scaled.iter().copied().collect();
        graph.input.push(ValueInfo::rows(NUMBERS, edge.into(), Some(scaled.len())));
        let (gaps, fills) = (graph.apply("IsNaN", &[NUMBERS]), graph.reals(&fills, &[fills.len()], edge));
        let filled = graph.apply("Where", &[&gaps, &fills, NUMBERS]);
        let centred = graph.by_column("Sub", &filled, &centers, edge);
        let divided = graph.by_column("Div", &centred, &scales, edge);
        blocks.push(if edge == precision { divided } else { graph.cast(&divided, precision) });
        if !flagged.is_empty() {
            let flags = graph.columns(&gaps, flagged.iter().copied());
            blocks.push(graph.cast(&flags, precision));
        }
    }
    if !categories.is_empty() {
        graph.input.push(ValueInfo::rows(CATEGORIES, DataType::String, Some(categories.len())));
    }
    for (at, input) in categories.iter().enumerate() {
        let (labels, levels) = (graph.columns(CATEGORIES, [at]), input.levels().unwrap_or_default());
        let with_gap = [levels, &[String::new()]].concat();
        let index = graph.look_up(&labels, with_gap, format!("unknown label in {}", quoted(&input.name)));
        let all = graph.indices(0..levels.len());
        let matches = graph.apply("Equal", &[&index, &all]);
        blocks.push(graph.cast(&matches, precision));
    }
    let mut next = [0, scaled.len(), scaled.len() + flagged.len()];
    let mut place = |signal: Signal| {
        let kind = match signal {
            Signal::Scaled { .. } => 0,
            Signal::IsGap => 1,
            Signal::IsLevel(_) => 2,
        };
        next[kind] += 1;
        next[kind] - 1
    };
    let order: Vec<usize> = arithmetic.signals.iter().map(|&(_, signal)| place(signal)).collect();
    let together = graph.side_by_side(&blocks);
    if order.is_sorted() { together } else { graph.columns(&together, order) }
}

/// The network's part of the sums.
fn network(graph: &mut Graph, network: &Net, signals: &str, precision: Precision) -> String {
    let (mut below, (picks, slopes, offsets)) = (signals.to_owned(), network.feature_columns());
    if !picks.is_empty() {
        let picked = graph.columns(signals, picks);
        let stretched = graph.by_column("Mul", &picked, &slopes, precision);
        let sums = graph.by_column("Add", &stretched, &offsets, precision);
        let features = graph.evaluate(&Expression::of(Embedding::ACTIVATION), &sums, precision);
        below = graph.side_by_side(&[features, below]);
    }
    for layer in &network.layers {
        let weights = graph.reals(layer.weights, &[layer.inputs(), layer.units()], precision);
        let biases = graph.reals(layer.biases, &[layer.units()], precision);
        let sums = graph.apply("Gemm", &[&below, &weights, &biases]);
        below = graph.evaluate(&Expression::of(layer.activation), &sums, precision);
    }
    graph.by_column("Mul", &below, &[network.share], precision)
}

/// Adds the graph's outputs, and returns the name of the first.
fn ending(graph: &mut Graph, arithmetic: &Arithmetic, sums: &str) -> &'static str {
    let edge = arithmetic.edge_precision;
    let sums = if edge == arithmetic.precision { sums.into() } else { graph.cast(sums, edge) };
    let (name, outputs) = match &arithmetic.ending {
        Ending::Rescale { centers, scales } => {
            let stretched = graph.by_column("Mul", &sums, scales, edge);
            ("predictions", graph.by_column("Add", &stretched, centers, edge))
        }
        Ending::Softmax => ("probabilities", graph.apply("Softmax", &[&sums])),
        Ending::Normalise(least) => {
            let (parts, axes) = (graph.by_column("Max", &sums, &[*least], edge), graph.indices([1]));
            let total = graph.apply("ReduceSum", &[&parts, &axes]);
            ("probabilities", graph.apply("Div", &[&parts, &total]))
        }
    };
    graph.publish(&outputs, ValueInfo::rows(name, edge.into(), Some(arithmetic.outputs.count())));
    if let Some(labels) = arithmetic.outputs.labels() {
        let best =
            graph.apply_with("ArgMax", &[&outputs], vec![Attribute::int("axis", 1), Attribute::int("keepdims", 0)]);
        let labels = graph.strings(labels);
        let label = graph.apply("Gather", &[&labels, &best]);
        graph.publish(&label, ValueInfo::rows("label", DataType::String, None));
    }
    name
}

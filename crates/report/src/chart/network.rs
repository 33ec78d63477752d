//! A network drawn with its weights.

use bpfit::{Column, Input, Model};

use super::Color;
use super::canvas::{Anchor, Canvas, INK, Point, fitted, text_width, widest};
use crate::text::number;

const WIDTH: f64 = 820.0;
const MOST_UNITS: usize = 14;
const UNIT_ROW: f64 = 25.0;
const NAME_ROOM: f64 = 220.0;

/// A model's leading network. A wide layer is drawn as the units with the largest weights.
#[derive(Clone, Debug)]
pub struct Diagram {
    tiers: Vec<Tier>,
}

/// The inputs, or a layer.
#[derive(Clone, Debug)]
struct Tier {
    kind: String,
    names: Vec<String>,
    thresholds: Vec<f64>,
    /// From each unit of the tier before, to each of these.
    weights: Vec<f64>,
}

impl Diagram {
    /// The weights of an embedding's features are added to those of the inputs that they are made from.
    pub fn of(model: &Model) -> Self {
        let network = &model.members()[0].network;
        let names: Vec<String> = model.inputs().iter().flat_map(Input::encoded_names).collect();
        let kind = if names.len() == 1 { "input" } else { "inputs" };
        let mut tiers = vec![Tier { kind: kind.into(), names, thresholds: vec![], weights: vec![] }];
        for (depth, (layer, biases, weights)) in (1..).zip(network.layers()) {
            let features = if depth == 1 { &network.shape().embedding().0[..] } else { &[] };
            let (of_features, direct) = weights.split_at(features.len() * layer.units);
            let mut weights = direct.to_vec();
            for (feature, line) in features.iter().zip(of_features.chunks(layer.units)) {
                let own = weights[feature.input * layer.units..].iter_mut();
                own.zip(line).for_each(|(sum, weight)| *sum += feature.slope.signum() * weight);
            }
            let names = (1..=layer.units).map(|unit| format!("unit {depth}.{unit}")).collect();
            let thresholds = biases.iter().map(|bias| 0.0 - bias).collect();
            tiers.push(Tier { kind: layer.activation.to_string(), names, thresholds, weights });
        }
        let last = tiers.len() - 1;
        tiers[last].names = model.outputs().meanings();
        Self { tiers }
    }

    /// Whether some units are not drawn.
    pub(crate) fn is_cut(&self) -> bool {
        self.tiers.iter().any(|tier| tier.names.len() > MOST_UNITS)
    }

    pub(super) fn columns(&self) -> Vec<Column> {
        let (mut from, mut to, mut values) = (vec![], vec![], vec![]);
        for [below, tier] in self.tiers.windows(2).map(|pair| [&pair[0], &pair[1]]) {
            for source in below.names.iter().map(String::as_str).chain(["threshold"]) {
                from.extend(tier.names.iter().map(|_| Some(source)));
                to.extend(tier.names.iter().map(Some));
            }
            values.extend(tier.weights.iter().chain(&tier.thresholds));
        }
        vec![Column::from_labels("from", from), Column::from_labels("to", to), Column::from_numbers("weight", values)]
    }

    /// The units of a tier that are drawn, in their order.
    fn shown(&self, depth: usize) -> Vec<usize> {
        let mut units: Vec<usize> = (0..self.tiers[depth].names.len()).collect();
        if let Some(next) = self.tiers.get(depth + 1) {
            let lines = next.weights.chunks(next.names.len());
            let sizes: Vec<f64> = lines.map(|line| line.iter().map(|weight| weight.abs()).sum()).collect();
            units.sort_by(|a, b| sizes[*b].total_cmp(&sizes[*a]));
        }
        units.truncate(MOST_UNITS);
        units.sort_unstable();
        units
    }

    pub(super) fn draw(&self) -> Canvas {
        let last = self.tiers.len() - 1;
        let shown: Vec<Vec<usize>> = (0..=last).map(|depth| self.shown(depth)).collect();
        let [first_names, last_names] = [0, last].map(|depth| {
            shown[depth].iter().map(|&unit| fitted(&self.tiers[depth].names[unit], NAME_ROOM)).collect::<Vec<_>>()
        });
        let [left_room, right_room] = [&first_names, &last_names].map(|names| widest(names).max(40.0) + 16.0);
        let step = ((WIDTH - left_room - right_room) / last as f64).min(240.0);
        let left = left_room + (WIDTH - left_room - right_room - step * last as f64) / 2.0;
        let height = UNIT_ROW * shown.iter().map(Vec::len).fold(5, usize::max) as f64;
        let place = |depth: usize, at: usize| {
            let (count, spacing) =
                (shown[depth].len() as f64, (height / shown[depth].len() as f64).min(2.0 * UNIT_ROW));
            [left + step * depth as f64, 30.0 + height / 2.0 + spacing * (at as f64 - (count - 1.0) / 2.0)]
        };
        let mut canvas = Canvas::new([WIDTH, height + 56.0]);
        let mut edges = Vec::new();
        for (depth, tier) in self.tiers.iter().enumerate().skip(1) {
            for (from, source) in shown[depth - 1].iter().enumerate() {
                let line = &tier.weights[source * tier.names.len()..];
                let edge = |(to, &unit): (usize, &usize)| (line[unit], [place(depth - 1, from), place(depth, to)]);
                edges.extend(shown[depth].iter().enumerate().map(edge));
            }
        }
        draw_weights(&mut canvas, edges);
        for (depth, tier) in self.tiers.iter().enumerate() {
            let points: Vec<Point> = (0..shown[depth].len()).map(|at| place(depth, at)).collect();
            canvas.dots(&points, 7.5, INK, 1.0);
            canvas.dots(&points, 6.4, if depth == 0 { "#ddd" } else { "#fff" }, 1.0);
            let part = if points.len() < tier.names.len() { format!("{} of ", points.len()) } else { String::new() };
            let label = fitted(&format!("{part}{} {}", tier.names.len(), tier.kind), step);
            canvas.text([points[0][0], height + 44.0], Anchor::Middle, &label);
        }
        for (depth, names, shift, anchor) in
            [(0, first_names, -13.0, Anchor::End), (last, last_names, 13.0, Anchor::Start)]
        {
            for (at, name) in names.iter().enumerate() {
                let [x, y] = place(depth, at);
                canvas.text([x + shift, y], anchor, name);
            }
        }
        canvas
    }
}

/// Strong weights go on top. The key shows the thickest line in both signs.
fn draw_weights(canvas: &mut Canvas, mut edges: Vec<(f64, [Point; 2])>) {
    edges.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
    let largest = edges.last().map_or(0.0, |(weight, _)| weight.abs());
    // Many thick lines would hide each other.
    let thickest = (36.0 / (edges.len() as f64).sqrt()).clamp(1.5, 3.6);
    let color = |weight: f64| if weight < 0.0 { Color::Orange } else { Color::Blue }.code();
    for (weight, ends) in &edges {
        canvas.line(ends, color(*weight), (thickest * weight.abs() / largest).max(0.12));
    }
    let labels = [format!("weight +{}", number(largest)), format!("weight −{}", number(largest))];
    for (label, sign, x) in
        [(&labels[0], 1.0, WIDTH / 2.0 - text_width(&labels[0]) - 40.0), (&labels[1], -1.0, WIDTH / 2.0 + 10.0)]
    {
        canvas.line(&[[x, 12.0], [x + 24.0, 12.0]], color(sign), thickest);
        canvas.text([x + 30.0, 12.0], Anchor::Start, label);
    }
}

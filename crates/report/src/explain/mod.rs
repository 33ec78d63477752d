//! The report on which inputs matter, and how.

mod curves;
pub(crate) mod table;

use bpfit::explain::{Explanation, Importance, InputEffect, OutputEffect};

use crate::text::{metric, names, number};
use crate::{Axis, Figure, Plot, Report, Series, Size};

const MOST_BARS: usize = 25;
const MOST_CURVES: usize = 12;
const CURVES: &str = "The mean prediction as one input moves and the others keep each row's values, all on one scale.";
const BANDS: &str =
    "A band holds 80% of the rows' own curves, shifted to the same mean; it is wide where inputs interact.";
/// The most targets or classes that get figures of their own.
const MOST_OUTPUTS: usize = 6;

/// A measure's name, its value, and what it means.
type Measure = (&'static str, fn(&OutputEffect) -> Option<f64>, &'static str);
const MEASURES: [Measure; 5] = [
    ("slope", |one| one.slope, "Slope is the mean derivative, in the columns' own units."),
    (
        "sensitivity",
        |one| one.sensitivity,
        "Sensitivity is the mean size of the derivative, times the input's deviation.",
    ),
    (
        "Garson",
        |one| one.garson,
        "Garson is Σₕ (|wᵢₕ| / Σⱼ |wⱼₕ|) (|vₕ| / Σₖ |vₖ|), with w from the inputs to the hidden units and v from those on.",
    ),
    ("Olden", |one| one.olden, "Olden is the sum of the products of the weights, on scaled values."),
    ("MIV", |one| one.miv, "MIV is the mean change from the input at 90% to the input at 110%."),
];

impl Report {
    /// The inputs in order of importance, with their response curves and their other measures.
    pub fn of_explanation(explanation: &Explanation) -> Self {
        let mut report = Self::new(format!("What drives {}", names(&explanation.target)), verdict(explanation));
        let [barred, curved] =
            [MOST_BARS, MOST_CURVES].map(|most| &explanation.inputs[..explanation.inputs.len().min(most)]);
        let overall =
            importance(explanation, barred, metric(explanation.metric), Size::Wide, |input| Some(input.importance));
        let section = report.section("Importance").figures(overall).table(table::explanation(explanation));
        section.text(table::explanation_key(explanation).join(" "));

        let outputs = outputs(explanation);
        let shown = &outputs[..outputs.len().min(MOST_OUTPUTS)];
        let named = |figure: Figure, output: &str| match outputs.len() {
            1 => figure,
            _ => Figure { name: format!("{} {output}", figure.name), ..figure },
        };
        if is_of_classes(explanation) {
            report.section("Response curves").text(CURVES).figures(curves::of_classes(curved, shown));
        } else {
            for (output, name) in shown {
                let figures = curves::of_target(curved, *output, name).into_iter().map(|one| named(one, name));
                report.section(format!("Response curves of {name}")).text(format!("{CURVES} {BANDS}")).figures(figures);
            }
        }
        let section = report.section("Other measures");
        for (output, name) in shown {
            let metric = format!("RMSE of {name}");
            let own = importance(explanation, barred, &metric, Size::Half, |input| input.outputs[*output].importance);
            let measures = MEASURES[1..].iter().filter_map(|measure| bars(barred, *output, name, measure));
            section.figures(own.into_iter().chain(measures).map(|one| named(one, name)));
        }
        report.notes = explanation.notes.clone();
        if explanation.inputs.len() > MOST_CURVES || outputs.len() > MOST_OUTPUTS {
            report.notes.push(format!(
                "the figures hold at most {MOST_OUTPUTS} outputs, {MOST_BARS} bars and {MOST_CURVES} curves; --json has all"
            ));
        }
        report
    }
}

fn is_of_classes(explanation: &Explanation) -> bool {
    explanation.inputs.iter().any(|input| input.outputs.len() > explanation.target.len())
}

/// The outputs worth showing, each with its place. One of two probabilities says all there is.
fn outputs(explanation: &Explanation) -> Vec<(usize, String)> {
    let all = explanation.inputs.first().map_or(&[][..], |input| &input.outputs);
    let is_classes = is_of_classes(explanation);
    let named = all.iter().map(|one| if is_classes { format!("P({})", one.name) } else { one.name.clone() });
    named.enumerate().skip(usize::from(is_classes && all.len() == 2)).collect()
}

fn verdict(explanation: &Explanation) -> String {
    let matters = |input: &&InputEffect| input.importance.mean > 2.0 * input.importance.sd;
    let (metric, error) = (metric(explanation.metric), explanation.error);
    let mut leading = explanation.inputs.iter().take_while(matters);
    let Some(first) = leading.next() else {
        return format!("Shuffling no single input clearly raises the model's {metric} of {}.", number(error));
    };
    let next: Vec<&str> = leading.take(2).map(|input| input.name.as_str()).collect();
    let next = if next.is_empty() { String::new() } else { format!(", ahead of {}", next.join(" and ")) };
    let (name, from, to) = (&first.name, number(error), number(error + first.importance.mean));
    format!("The model relies most on {name}{next}: shuffling it raises the {metric} from {from} to {to}.")
}

fn importance(
    explanation: &Explanation,
    inputs: &[InputEffect],
    metric: &str,
    size: Size,
    of: impl Fn(&InputEffect) -> Option<Importance>,
) -> Option<Figure> {
    let all: Vec<Importance> = inputs.iter().map(of).collect::<Option<_>>()?;
    let shifted = |deviations: f64| all.iter().map(|one| one.mean + deviations * one.sd).collect();
    let plot = Plot::new(Axis::new(format!("rise in {metric}")), Axis::labels(inputs.iter().map(|input| &input.name)))
        .with(Series::bars("mean", shifted(0.0)).unlisted())
        .with(Series::whiskers("mean ± sd", shifted(-1.0), shifted(1.0)).unlisted());
    let Explanation { repeats, rows, .. } = explanation;
    let caption = format!("The mean and standard deviation over {repeats} shuffles of each input among {rows} rows.");
    Some(Figure::new("importance", "Permutation importance", plot.sized(size)).captioned(caption))
}

fn bars(inputs: &[InputEffect], output: usize, answer: &str, &(name, of, meaning): &Measure) -> Option<Figure> {
    let defined = inputs.iter().filter_map(|input| Some((&input.name, of(&input.outputs[output])?)));
    let (labels, values): (Vec<_>, Vec<_>) = defined.unzip();
    let plot = Plot::new(Axis::new(name), Axis::labels(labels.clone())).with(Series::bars(name, values).unlisted());
    (!labels.is_empty()).then(|| Figure::new(name, format!("Effects on {answer}, by {name}"), plot).captioned(meaning))
}

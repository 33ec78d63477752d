//! The figures for predicted numbers.

use bpfit::{Outcomes, Scores};

use crate::chart::bounds;
use crate::tables::r2;
use crate::{Axis, Color, Figure, Guide, Plot, Report, Scale, Series, Size};

/// The name of a set of rows that is the whole table.
pub(crate) const ALL_ROWS: &str = "all rows";
const MOST_TARGETS: usize = 6;
/// Beyond this, lines from row to row are a blur.
const MOST_JOINED_ROWS: usize = 400;

/// One target on one set of rows.
pub(crate) struct Pairs<'a> {
    pub name: &'a str,
    pub color: Color,
    pub actual: Vec<f64>,
    pub predicted: Vec<f64>,
    r2: Option<f64>,
}

impl<'a> Pairs<'a> {
    pub fn of(name: &'a str, outcomes: &Outcomes, target: usize, color: Color) -> Self {
        let alone = outcomes.of_target(target);
        let r2 = if let Scores::Values(scores) = alone.scores() { scores.r2 } else { None };
        Self { name, color, actual: alone.actual, predicted: alone.predicted, r2 }
    }

    pub fn residuals(&self) -> Vec<f64> {
        self.actual.iter().zip(&self.predicted).map(|(actual, predicted)| actual - predicted).collect()
    }
}

/// Adds a section for each target. The last set of rows is the one to judge by.
pub(crate) fn add(report: &mut Report, sets: &[(&str, &Outcomes)]) {
    let Some(&(_, judged)) = sets.last() else { return };
    let count = judged.targets.len();
    for (at, target) in judged.targets.iter().enumerate().take(MOST_TARGETS) {
        let pairs = sets.iter().zip(Color::ALL).map(|(&(name, outcomes), color)| Pairs::of(name, outcomes, at, color));
        let pairs: Vec<Pairs> = pairs.collect();
        let mut figures =
            [parity(&pairs, target), residuals(&pairs, target), by_row(&pairs[pairs.len() - 1], judged, target)];
        if count > 1 {
            figures.iter_mut().for_each(|figure| figure.name = format!("{} {target}", figure.name));
        }
        let section = report.section(format!("Predictions of {target}")).figures(figures);
        if at + 1 == MOST_TARGETS && count > MOST_TARGETS {
            section.text(format!("Only the first {MOST_TARGETS} of the {count} targets are drawn."));
        }
    }
}

pub(crate) fn parity(sets: &[Pairs], target: &str) -> Figure {
    let points = sets.iter().map(|pairs| {
        let score = pairs.r2.map_or(String::new(), |score| format!(", R² {}", r2(score)));
        Series::points(format!("{}{score}", pairs.name), pairs.actual.clone(), pairs.predicted.clone())
            .colored(pairs.color)
    });
    let plot = Plot::new(Axis::new(format!("actual {target}")), Axis::new(format!("predicted {target}")));
    Figure::new(
        "predicted-against-actual",
        "Predicted against actual",
        plot.with_all(points).guide(Guide::Diagonal, ""),
    )
    .captioned("A perfect prediction lies on the dashed line.")
}

fn residuals(sets: &[Pairs], target: &str) -> Figure {
    let reach = bounds(sets.iter().flat_map(Pairs::residuals)).into_iter().flatten();
    let y = Axis::new("actual − predicted").covering(reach.map(|residual| -residual));
    let points =
        sets.iter().map(|own| Series::points(own.name, own.predicted.clone(), own.residuals()).colored(own.color));
    let plot = Plot::new(Axis::new(format!("predicted {target}")), y).with_all(points);
    Figure::new("residuals", "Residuals", plot.guide(Guide::Horizontal(0.0), ""))
        .captioned("A trend or a funnel here is something that the model misses.")
}

fn by_row(pairs: &Pairs, outcomes: &Outcomes, target: &str) -> Figure {
    let mut order: Vec<usize> = (0..outcomes.rows.len()).collect();
    order.sort_unstable_by_key(|&at| outcomes.rows[at]);
    let rows: Vec<f64> = order.iter().map(|&at| f64::from(outcomes.rows[at]) + 1.0).collect();
    let [actual, predicted] = [&pairs.actual, &pairs.predicted].map(|own| order.iter().map(|&at| own[at]).collect());
    let plot = Plot::new(Axis::new("row of the table").scaled(Scale::Whole), Axis::new(target)).sized(Size::Wide);
    let plot = match rows.len() {
        ..=MOST_JOINED_ROWS => plot.with(Series::line("actual", rows.clone(), actual).colored(Color::Black)),
        _ => plot.with(Series::points("actual", rows.clone(), actual).colored(Color::Black)),
    };
    let plot = plot.with(Series::points("predicted", rows, predicted).colored(Color::Orange));
    Figure::new("by-row", "Actual and predicted, row by row", plot).captioned(described(pairs.name, order.len()))
}

/// Says which rows a figure shows.
pub(crate) fn described(set: &str, rows: usize) -> String {
    if set == ALL_ROWS { format!("All {rows} rows.") } else { format!("The {rows} {set} rows.") }
}

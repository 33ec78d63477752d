//! The report on the best settings of a model's inputs, and its table.

use bpfit::optimize::{Goal, Optimum, Profile};

use crate::cells::{cells, coverage, without_idle_mark};
use crate::chart::bounds;
use crate::text::number;
use crate::{Axis, Color, Figure, Grid, Guide, Plot, Report, Scale, Series, Size, row};

const MOST_CURVES: usize = 12;

impl Report {
    /// The settings side by side, and how the output changes around the best.
    pub fn of_optimum(optimum: &Optimum) -> Self {
        let verdict =
            format!("At the best setting found, the model predicts {} for {}.", number(optimum.best), optimum.output);
        let mut report = Self::new(format!("Settings to {}", optimum.aim()), verdict);
        report.section("Settings").table(settings(optimum)).text(settings_key(optimum));
        let shown = &optimum.profiles[..optimum.profiles.len().min(MOST_CURVES)];
        let range = bounds(shown.iter().flat_map(|profile| profile.curve.iter().map(|pair| pair[1])));
        if let Some(range) = range {
            report
                .section("Around the best setting")
                .text(
                    "The prediction as one input moves and the others stay, all on one scale and without regard to limits. \
                     The line is solid where training rows support it.",
                )
                .figures(shown.iter().map(|profile| curve(optimum, profile, range)));
        }
        report.notes = optimum.notes.clone();
        if shown.len() < optimum.profiles.len() {
            report.notes.push(format!("only the first {MOST_CURVES} inputs have figures"));
        }
        report
    }
}

/// A column for each setting, best first.
pub fn settings(optimum: &Optimum) -> Grid {
    let ranks = (1..=optimum.settings.len()).map(|rank| rank.to_string());
    let mut lines: Vec<Vec<String>> = vec![row!["Setting"].into_iter().chain(ranks).collect()];
    lines.extend(without_idle_mark(&optimum.columns).iter().map(|column| cells(column, false)));
    Grid::new(lines, 1)
}

/// How to read them.
pub fn settings_key(optimum: &Optimum) -> String {
    let bounds = optimum.interval.map(|level| coverage(level) + " ").unwrap_or_default();
    bounds + "A search favours the model's own errors, so confirm a setting by trial."
}

fn curve(optimum: &Optimum, profile: &Profile, range: [f64; 2]) -> Figure {
    let (x, y): (Vec<f64>, Vec<f64>) = profile.curve.iter().map(|&[x, y]| (x, y)).unzip();
    let supported = y.iter().zip(&profile.supported).map(|(&y, &holds)| if holds { y } else { f64::NAN }).collect();
    let input = Axis::new(&profile.input).scaled(if profile.is_date { Scale::Dates } else { Scale::Linear });
    let mut plot = Plot::new(input, Axis::new(&optimum.output).covering(range))
        .with(Series::dashed("predicted", x.clone(), y).colored(Color::Grey).unlisted())
        .with(Series::line("supported", x, supported).unlisted())
        .with(Series::points("best", vec![profile.best], vec![optimum.best]).colored(Color::Orange).unlisted());
    if let Goal::Hit(value) = optimum.goal {
        plot = plot.guide(Guide::Horizontal(value), "wanted");
    }
    Figure::new(format!("profile {}", profile.input), &profile.input, plot.sized(Size::Small))
}

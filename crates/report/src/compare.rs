//! The report on compared settings.

use bpfit::{Comparison, Metric, Setting, Spread};

use crate::chart::bounds;
use crate::text::{metric, network, number};
use crate::{Axis, Color, Figure, Grid, Guide, Plot, Report, Scale, Series, Size, row};

const MOST_DRAWN: usize = 40;

type Part = fn(&Setting) -> Spread;

impl Report {
    /// The settings in their order, and how much their errors and their costs vary from run to run.
    pub fn of_comparison(comparison: &Comparison) -> Self {
        let mut report = Self::new("Comparison of settings", verdict(comparison));
        report
            .section("Scores")
            .table(self::comparison(comparison))
            .text(comparison_key(comparison).replace('\n', " "));
        let settings = &comparison.settings[..comparison.settings.len().min(MOST_DRAWN)];
        let which =
            if settings.len() < comparison.settings.len() { format!("best {MOST_DRAWN} ") } else { String::new() };
        let caption = format!("Over {} runs of each of the {which}settings.", comparison.repeats);
        let error = format!("{} on the {} set", metric(comparison.metric), ranked_on(comparison));
        let varies = |of: Part| {
            bounds(settings.iter().flat_map(|one| [of(one).min, of(one).max])).is_some_and(|[low, high]| low < high)
        };
        let figure = |what: &str, title: &str, axis: &str, of: Part| {
            Figure::new(format!("settings {what}"), title, spreads(settings, axis, of)).captioned(&caption)
        };
        let (epochs, work): (Part, Part) = (|one| one.epochs, |one| one.work);
        report.section("Learning curves").figures(curves(settings));
        report
            .section("Spread")
            .figure(figure("error", "Error by setting", &error, |one| one.error))
            .figures(varies(epochs).then(|| figure("epochs", "Epochs by setting", "epochs", epochs)))
            .figures(varies(work).then(|| figure("work", "Work by setting", "multiply-adds", work)));
        Self { notes: comparison.notes.clone(), ..report }
    }
}

fn ranked_on(comparison: &Comparison) -> &'static str {
    if comparison.metric == "max_error" { "check" } else { "validation" }
}

fn verdict(comparison: &Comparison) -> String {
    let error = |one: &Setting| {
        format!(
            "a median {} of {} over {} runs",
            metric(comparison.metric),
            number(one.error.median),
            comparison.repeats
        )
    };
    match &comparison.settings[..] {
        [] => "No settings were compared.".into(),
        [only] => format!("The one setting, {}, has {}.", only.setting, error(only)),
        [best, next, ..] => {
            let lead = match comparison.repeats {
                _ if comparison.ranked_by_work
                    && best.goal_met > Some(0.5)
                    && next.goal_met > Some(0.5)
                    && best.work.median < next.work.median =>
                {
                    "and it meets the goal with less work than"
                }
                ..3 => "but that is too few runs to tell it from",
                _ if best.error.q3 < next.error.q1 => "and its quartiles lie below those of",
                _ => "but its quartiles overlap those of",
            };
            format!("The best setting is {}, with {}, {lead} {}.", best.setting, error(best), next.setting)
        }
    }
}

/// The best settings' first runs, which all have the same seed.
fn curves(settings: &[Setting]) -> Option<Figure> {
    let goal = settings.first()?.example.goal;
    let measure = goal.map_or(Metric::Rmse, |goal| goal.metric);
    let drawn = &settings[..settings.len().min(Color::ALL.len())];
    let line = |(one, color): (&Setting, Color)| {
        let history = one.example.trained.history.iter().filter(|record| record.epoch > 0);
        let (epochs, errors) = history.map(|record| (record.epoch as f64, record.train.measure(measure))).unzip();
        Series::line(&one.setting, epochs, errors).colored(color)
    };
    let y = Axis::new(format!("training {}", metric(measure.name()))).scaled(Scale::Log);
    let mut plot = Plot::new(Axis::new("epoch").scaled(Scale::Log), y).with_all(drawn.iter().zip(Color::ALL).map(line));
    if let Some(goal) = goal.filter(|_| drawn.iter().all(|one| one.example.goal == goal)) {
        plot = plot.guide(Guide::Horizontal(goal.value), "goal");
    }
    let which =
        if drawn.len() < settings.len() { format!("the best {} settings", drawn.len()) } else { "each setting".into() };
    let figure = Figure::new("learning-curves", "Learning curves", plot.sized(Size::Wide));
    let has_curve = drawn.iter().any(|one| one.example.trained.epochs > 1);
    has_curve.then(|| figure.captioned(format!("The first run of {which}, all with the same seed, on log scales.")))
}

fn spreads(settings: &[Setting], title: &str, of: Part) -> Plot {
    let part = |part: fn(Spread) -> f64| settings.iter().map(|one| part(of(one))).collect::<Vec<_>>();
    let (least, most) = (part(|all| all.min), part(|all| all.max));
    let is_vast = bounds(least.iter().chain(&most).copied()).is_some_and(|[low, high]| low > 0.0 && high > 20.0 * low);
    let x = Axis::new(title).scaled(if is_vast { Scale::Log } else { Scale::Linear });
    Plot::new(x, Axis::labels(settings.iter().map(|one| &one.setting)))
        .with(Series::whiskers("least to greatest", least, most).colored(Color::Grey))
        .with(Series::boxes("quartiles", part(|all| all.q1), part(|all| all.q3)))
        .with(Series::dots("median", part(|all| all.median)).colored(Color::Black))
        .sized(Size::Wide)
}

/// A row for each setting, best first.
pub fn comparison(comparison: &Comparison) -> Grid {
    type Cell = fn(&Setting) -> Option<String>;
    fn with_quartiles(spread: Spread, shown: fn(f64) -> String) -> Option<String> {
        Some(format!("{} ({} to {})", shown(spread.median), shown(spread.q1), shown(spread.q3)))
    }
    let columns: [(&str, Cell); 8] = [
        (ranked_on(comparison), |one| with_quartiles(one.error, number)),
        ("train", |one| Some(number(one.train_error.median))),
        ("test", |one| one.test_error.map(|spread| number(spread.median))),
        ("epochs", |one| with_quartiles(one.epochs, |epochs| format!("{epochs:.0}"))),
        ("work", |one| Some(format!("{:.1e}", one.work.median))),
        ("seconds", |one| Some(format!("{:.3}", one.seconds.median))),
        ("goal met", |one| one.goal_met.map(|share| format!("{:.0}%", 100.0 * share))),
        ("diverged", |one| (one.diverged > 0.0).then(|| format!("{:.0}%", 100.0 * one.diverged))),
    ];
    let mut rows = vec![row!["setting"]];
    rows.extend(comparison.settings.iter().map(|one| row![one.setting]));
    for (title, cell) in
        columns.into_iter().filter(|(_, cell)| comparison.settings.iter().any(|one| cell(one).is_some()))
    {
        rows[0].push(title.into());
        rows[1..].iter_mut().zip(&comparison.settings).for_each(|(row, one)| row.push(cell(one).unwrap_or_default()));
    }
    Grid::new(rows, 1)
}

/// How to read that table, one sentence or two to a line.
pub fn comparison_key(Comparison { metric, repeats, ranked_by_work, settings, .. }: &Comparison) -> String {
    let mut key = format!(
        "Medians of {repeats} runs, with quartiles; best first. Errors are {metric}, and work is multiply-adds.\n"
    );
    if *ranked_by_work {
        key += "Settings that meet the goal with about the same error are ranked by their work.\n";
    }
    if let Some(trained) = settings.first().map(|best| &best.example.trained) {
        let network = network(&trained.layers, &trained.activations);
        key += &format!("The first is {network}, trained by {} {}.\n", trained.method, trained.settings);
    }
    key
}

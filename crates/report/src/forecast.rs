//! The report on a forecast, and its tables.

use bpfit::Trained;
use bpfit::forecast::{Backtest, Fitting, Forecast, Future, Score};

use crate::cells::{cells, coverage};
use crate::text::{layers, names, number};
use crate::{Axis, Color, Figure, Grid, Plot, Report, Scale, Series, Size, row};

const MOST_LINES: usize = 60;
/// The chart shows this many horizons of history, and at least this many rows.
const HISTORY: (usize, usize) = (8, 150);

impl Report {
    /// The series with its continuation, and the backtest beside the baselines.
    pub fn of_forecast(forecast: &Forecast) -> Self {
        let mut report = Self::new(format!("Forecast of {}", forecast.target), verdict(forecast));
        let ahead = &forecast.future;
        report.section("Forecast").figure(continuation(forecast)).table(future(ahead)).text(future_key(ahead));
        if let Some(tested) = forecast.fitting.as_ref().map(|fitting| &fitting.backtest) {
            let section = report.section("Backtest").table(backtest(tested));
            section.figure(one_step(forecast, tested)).figures((tested.steps > 1).then(|| by_step(tested)));
        }
        report.section("Model").table(forecast_facts(forecast));
        report.notes = forecast.notes.clone();
        report
    }
}

fn verdict(forecast: &Forecast) -> String {
    let Some(Backtest { scores, verdicts, .. }) = forecast.fitting.as_ref().map(|fitting| &fitting.backtest) else {
        return "A saved model continues the series, with intervals from the backtest that it had when it was fitted."
            .into();
    };
    let [own, naive] = [0, 1].map(|at| number(scores[at].one_step));
    let first =
        format!("On rows that it never saw, the RMSE one step ahead is {own}, against {naive} for the last value.");
    verdicts.iter().fold(first, |text, verdict| text + " " + verdict)
}

/// What was stated or chosen for a series.
pub fn forecast_facts(forecast: &Forecast) -> Grid {
    let Forecast { target, time, step, inputs, input_lags, trend, .. } = forecast;
    let run = |run: &[usize]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(usize::to_string).collect::<Vec<_>>().join(","),
    };
    let lags: Vec<String> = forecast.lags.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    let mut facts = vec![row!["Target", target]];
    facts.extend(time.iter().zip(step).map(|(time, step)| row!["Time", format!("{time}, in steps of {step}")]));
    facts.extend([row!["Lags", lags.join(",")], row!["Trend", trend]]);
    if !inputs.is_empty() {
        facts.push(row!["Inputs", format!("{}, at lags 0 to {input_lags}", names(inputs))]);
    }
    if let Some(Fitting { season, network_share, networks, refitted, .. }) = &forecast.fitting {
        let corrected = |own: &Trained| {
            let count = if own.members == 1 { "a network".into() } else { format!("{} networks", own.members) };
            let (shape, share) = (layers(&own.layers), 100.0 * network_share);
            format!("linear, corrected by {count} ({shape}, {}) at {share:.0}% strength", own.method)
        };
        let model = networks.as_ref().map_or("linear; the training rows show no gain from networks".into(), corrected);
        facts.extend([
            row!["Season", season.map_or("none".into(), |steps| format!("{steps} steps"))],
            row!["Model", model],
        ]);
        facts.extend(refitted.then(|| row!["Refitted", "on all rows, after the backtest"]));
    }
    Grid::facts(facts)
}

/// Each method's error, one step ahead and over all steps.
pub fn backtest(Backtest { rows, steps, scores, .. }: &Backtest) -> Grid {
    let mut lines = vec![row![format!("RMSE on the last {rows} rows"), "1 step", format!("1 to {steps} steps")]];
    lines.extend(scores.iter().map(|one| row![method(one), number(one.one_step), number(one.multi_step)]));
    lines.iter_mut().for_each(|line| line.truncate(if *steps > 1 { 3 } else { 2 }));
    Grid::new(lines, 1)
}

/// The first rows of a forecast.
pub fn future(future: &Future) -> Grid {
    let columns: Vec<_> = future.columns.iter().enumerate().map(|(at, column)| cells(column, at == 0)).collect();
    let mut grid = Grid::of_columns(&columns, 1);
    grid.rows.truncate(1 + MOST_LINES);
    grid
}

/// How to read those.
pub fn future_key(future: &Future) -> String {
    let cut = format!(" These are the first {MOST_LINES} of {} rows.", future.predicted.len());
    coverage(future.interval) + if future.predicted.len() > MOST_LINES { &cut } else { "" }
}

fn method(score: &Score) -> String {
    score.method.replace('_', " ")
}

/// The last rows of the series, on axes for more.
fn history(forecast: &Forecast, rows: usize) -> Plot {
    let Future { history, has_dates, .. } = &forecast.future;
    let time = Axis::new(forecast.time.as_deref().unwrap_or("row"));
    let (times, values) = history[history.len().saturating_sub(rows)..].iter().map(|&pair| pair.into()).unzip();
    Plot::new(if *has_dates { time.scaled(Scale::Dates) } else { time }, Axis::new(&forecast.target))
        .with(Series::line("actual", times, values).colored(Color::Black))
}

fn continuation(forecast: &Forecast) -> Figure {
    let Future { history: known, times, predicted, bounds, .. } = &forecast.future;
    // Starting from the last known value joins the lines, and makes a single step visible.
    let [now, latest] = known[known.len() - 1];
    let side = |at: usize| [latest].into_iter().chain(bounds.iter().map(|pair| pair[at])).collect();
    let times = [&[now], &times[..]].concat();
    let plot = history(forecast, (HISTORY.0 * predicted.len()).max(HISTORY.1))
        .with(Series::band("interval", times.clone(), side(0), side(1)))
        .with(Series::line("forecast", times, [&[latest], &predicted[..]].concat()));
    Figure::new("forecast", "The series and its forecast", plot.sized(Size::Wide))
}

fn one_step(forecast: &Forecast, backtest: &Backtest) -> Figure {
    let (times, values) = backtest.one_step.iter().map(|&pair| pair.into()).unzip();
    let plot = history(forecast, backtest.rows).with(Series::dashed("one step ahead", times, values));
    Figure::new("backtest", "One step ahead in the backtest", plot)
        .captioned("Each value is forecast from those before it, by a model that learned from none of these rows.")
}

fn by_step(backtest: &Backtest) -> Figure {
    let steps: Vec<f64> = (1..=backtest.steps).map(|step| step as f64).collect();
    let line = |(score, color): (&Score, Color)| {
        let draw = if score.method == "model" { Series::line } else { Series::dashed };
        draw(method(score), steps.clone(), score.by_step.clone()).colored(color)
    };
    let plot = Plot::new(Axis::new("steps ahead").scaled(Scale::Whole), Axis::new("RMSE").covering([0.0]));
    Figure::new("error by step", "Error at each step", plot.with_all(backtest.scores.iter().zip(Color::ALL).map(line)))
        .captioned("Later steps have fewer forecasts behind them.")
}

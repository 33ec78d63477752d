//! The reports on a fit and on an evaluation.

use bpfit::{Fit, Held, Metric, Model, Options, Outcomes, Record, Scores, Stop, Summary};

use crate::text::{metric, names, number};
use crate::{Axis, Chart, Color, Diagram, Figure, Guide, Plot, Report, Scale, Series};
use crate::{blank, classes, function, tables, values};

/// More layers than this have no room side by side.
const MOST_LAYERS_DRAWN: usize = 12;

impl Report {
    /// What `fit` or `approx` made with these options: its scores, its errors, how it learned, and the network.
    pub fn of_fit(fit: &Fit, options: &Options) -> Self {
        let summary = &fit.summary;
        let mut report = Self::new(format!("Model of {}", names(&summary.target)), verdict(fit, options));
        report.section("Scores").table(tables::fit_scores(summary)).text(tables::remarks(summary).replace('\n', " "));
        fit.blank.iter().for_each(|rows| blank::add(&mut report, rows));
        let held = if summary.test_kind == Some(Held::CrossValidation) { "cross-validation" } else { "test" };
        let sets: Vec<_> =
            [("train", &fit.train)].into_iter().chain(fit.test.iter().map(|test| (held, test))).collect();
        match (&fit.points, &fit.test) {
            (Some(points), Some(check)) => function::add(&mut report, fit, points, check),
            _ => add_outcomes(&mut report, &sets),
        }
        let training = report.section("Training").figures(learning_curve(summary, options));
        training.table(tables::facts(fit, options)).table(tables::tried(summary)).text(tables::tried_key(summary));
        report.section("Network").figures(network(&fit.model));
        Self { notes: summary.notes.clone(), ..report }
    }

    /// What `evaluate` found: a model's scores and errors on rows with known targets.
    pub fn of_evaluation(outcomes: &Outcomes, notes: &[String]) -> Self {
        let (scores, target) = (outcomes.scores(), names(&outcomes.targets));
        let verdict = format!("On these {} rows, {}.", outcomes.rows.len(), finding(&target, &scores));
        let mut report = Self::new(format!("Evaluation of {target}"), verdict);
        report.section("Scores").table(tables::scores(&[(target, &scores)]));
        add_outcomes(&mut report, &[(values::ALL_ROWS, outcomes)]);
        Self { notes: notes.to_vec(), ..report }
    }
}

/// The last set is the one to judge by.
fn add_outcomes(report: &mut Report, sets: &[(&str, &Outcomes)]) {
    match sets {
        [.., (name, judged)] if judged.labels.is_some() => classes::add(report, name, judged),
        _ => values::add(report, sets),
    }
}

fn finding(target: &str, scores: &Scores) -> String {
    match scores {
        Scores::Classes(own) => format!("the model predicts {target} with an accuracy of {:.1}%", 100.0 * own.accuracy),
        Scores::Values(own) => {
            let pooled = if own.targets.is_empty() { "an" } else { "a pooled" };
            let r2 = own.r2.map_or(String::new(), |r2| format!(" (R²\u{a0}{})", tables::r2(r2)));
            format!("the model predicts {target} with {pooled} RMSE of {}{r2}", number(own.rmse))
        }
    }
}

fn verdict(fit: &Fit, options: &Options) -> String {
    let summary = &fit.summary;
    let scores = summary.check.as_ref().or(summary.test.as_ref()).unwrap_or(&summary.train);
    let rows = match scores {
        Scores::Values(own) => own.rows,
        Scores::Classes(own) => own.rows,
    };
    let found = finding(&names(&summary.target), scores);
    let mut text = match (&summary.check, summary.test_kind) {
        (Some(Scores::Values(check)), _) => {
            let largest = fit.model.accuracy().map_or(check.max_error, |accuracy| accuracy.error);
            format!("On all points that were tried, the model is within {} of the function", number(largest))
        }
        (_, Some(Held::CrossValidation)) => format!("By cross-validation on {rows} rows, {found}"),
        (_, Some(_)) => format!("On {rows} test rows that it never saw, {found}"),
        (_, None) => format!("On the {rows} rows that it learned from, which flatter it, {found}"),
    };
    text += &match summary.baseline.as_ref().map(|baseline| &baseline.scores) {
        Some(Scores::Values(own)) => format!(", against an RMSE of {} for a linear model", number(own.rmse)),
        Some(Scores::Classes(own)) => format!(", against {:.1}% for always guessing one class", 100.0 * own.accuracy),
        None => String::new(),
    };
    if let (Some(met), Some(goal)) = (summary.goal_met, options.training.goal) {
        let verdict = if met { tables::goal_met(fit) } else { "not met" };
        text += &format!("; the goal of {goal:?} was {verdict}");
    }
    match summary.trained.stop {
        Stop::Diverged => format!("Training diverged, so do not use this model. {text}."),
        Stop::Interrupted => format!("Training was interrupted. {text}."),
        _ => text + ".",
    }
}

/// In the goal's own metric if there is one, so that the goal can be drawn.
fn learning_curve(summary: &Summary, options: &Options) -> Option<Figure> {
    let (trained, goal) = (&summary.trained, options.training.goal);
    if trained.history.len() < 2 {
        return None;
    }
    let measure = if goal.is_some() { options.training.goal_metric.unwrap_or(Metric::Max) } else { Metric::Rmse };
    let curve = |name: &str, of: fn(&Record) -> Option<bpfit::Errors>| {
        let points = trained.history.iter().filter_map(|one| Some((one.epoch as f64, of(one)?.measure(measure))));
        let (epochs, errors): (Vec<_>, Vec<_>) = points.unzip();
        (!epochs.is_empty()).then(|| Series::line(name, epochs, errors))
    };
    let of = if matches!(summary.train, Scores::Classes(_)) { " of the probabilities" } else { "" };
    let y = Axis::new(format!("{}{of}", metric(measure.name()))).scaled(Scale::Log);
    let mut plot = Plot::new(Axis::new("epoch").scaled(Scale::Whole), y)
        .with_all(curve("training", |one| Some(one.train)))
        .with_all(curve("validation", |one| one.validation).map(|curve| curve.colored(Color::Orange)));
    if let Some(goal) = goal {
        plot = plot.guide(Guide::Horizontal(goal), "goal");
    }
    if trained.kept_epoch != trained.epochs {
        plot = plot.guide(Guide::Vertical(trained.kept_epoch as f64), "kept");
    }
    let whose = if trained.members > 1 { "The leading network's" } else { "The" };
    let mut caption = format!("{whose} error after each epoch of {}, on a log scale.", trained.method);
    let errors = || trained.history.iter().map(|one| one.train.measure(measure));
    if trained.effective_weights.is_some() && errors().next_back() > errors().reduce(f64::min).map(|least| 1.1 * least)
    {
        caption += " It rises on purpose: bayes gives up some fit to the training rows so as not to learn their noise.";
    }
    Some(Figure::new("learning-curve", "Learning curve", plot).captioned(caption))
}

fn network(model: &Model) -> Option<Figure> {
    let (count, shape) = (model.members().len(), model.members()[0].network.shape());
    if shape.layers().len() > MOST_LAYERS_DRAWN {
        return None;
    }
    let diagram = Diagram::of(model);
    let mut caption = String::from("A line's width shows the size of its weight, which acts on scaled values.");
    if diagram.is_cut() {
        caption += " Of a wide layer, only the units with the largest weights are drawn.";
    }
    if !shape.embedding().is_empty() {
        caption += " A line from an input also sums the weights of the features that are made from it.";
    }
    let title = if count > 1 { format!("The leading network of {count}") } else { "The network".into() };
    Some(Figure::new("network", title, Chart::Network(diagram)).captioned(caption))
}

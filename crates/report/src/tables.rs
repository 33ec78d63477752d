//! The tables and remarks that both the command and a report show.

use bpfit::{Fit, Held, Metric, Options, Scores, Stop, Summary, Trained, ValueScores};

pub use crate::compare::{comparison, comparison_key};
pub use crate::explain::table::{explanation, explanation_key};
pub use crate::forecast::{backtest, forecast_facts, future, future_key};
pub use crate::optimize::{settings, settings_key};
use crate::text::{layers, names, network, number};
use crate::{Grid, row};

/// What was trained on what, and why it stopped.
pub fn facts(fit: &Fit, options: &Options) -> Grid {
    let (summary, trained) = (&fit.summary, &fit.summary.trained);
    let task = fit.model.outputs().labels().map_or("regression".into(), |labels| format!("{} classes", labels.len()));
    let mut facts =
        vec![row!["Target", format!("{} ({task})", names(&summary.target))], row!["Inputs", names(&summary.inputs)]];
    let network = network(&trained.layers, &trained.activations);
    facts.push(match trained.members {
        1 => row!["Network", format!("{network}, {} weights", trained.weights)],
        count => row!["Networks", format!("{count} with {} weights in all, led by {network}", trained.weights)],
    });
    facts.push(row!["Training", format!("{} {}", trained.method, trained.settings)]);
    facts.push(row!["Stopped", stop(trained)]);
    facts.extend(
        trained
            .effective_weights
            .filter(|_| trained.members == 1)
            .map(|count| row!["Effective", format!("{count:.1} weights")]),
    );
    facts.extend(options.training.goal.map(|goal| {
        let verdict = if summary.goal_met == Some(true) { goal_met(fit) } else { "NOT met" };
        row!["Goal", format!("{} error of {goal:?}: {verdict}", options.training.goal_metric.unwrap_or(Metric::Max))]
    }));
    Grid::facts(facts)
}

/// Says where a goal that was met holds.
pub(crate) fn goal_met(fit: &Fit) -> &'static str {
    match fit.model.accuracy() {
        Some(accuracy) if accuracy.goal.is_some() => "met",
        Some(_) => "met on the training points",
        None => "met on the training rows",
    }
}

fn stop(trained: &Trained) -> String {
    let reason = match trained.stop {
        Stop::Goal => "the goal was met",
        Stop::Epochs => "the epoch limit was reached",
        Stop::Validation => "the validation error stopped improving",
        Stop::Converged => "no step lowers the error any more",
        Stop::Diverged => "training diverged",
        Stop::Work => "the budget of work was spent",
        Stop::TimeLimit => "the time limit passed",
        Stop::Interrupted => "interrupted",
    };
    if trained.epochs == 0 && trained.stop == Stop::Goal {
        return "at once: the starting weights met the goal".into();
    }
    let mut text = format!("after {} epochs: {reason}", trained.epochs);
    if trained.kept_epoch != trained.epochs {
        text += &format!("; kept epoch {}", trained.kept_epoch);
    }
    if trained.dropped_starts > 0 {
        text += &format!("; dropped {} hopeless starts early", trained.dropped_starts);
    }
    text
}

/// The networks that were tried on the way; no rows if there were none.
pub fn tried(summary: &Summary) -> Grid {
    const MOST_LINES: usize = 14;
    let tried = &summary.trained.tried;
    let measure =
        if summary.check.is_some() { "error".into() } else { format!("held-out {}", summary.train.error().0) };
    let mut rows = vec![row!["Tried", "method", "weights", measure, "share"]];
    for (_, one) in tried.iter().enumerate().filter(|(at, one)| at + MOST_LINES >= tried.len() || one.share > 0.0) {
        let share = if one.share > 0.0 { format!("{:.0}%", 100.0 * one.share) } else { String::new() };
        rows.push(row![layers(&one.layers), one.method, one.weights, number(one.error), share]);
    }
    Grid::new(if tried.is_empty() { vec![] } else { rows }, 2)
}

/// How to read that table, if it needs saying.
pub fn tried_key(summary: &Summary) -> &'static str {
    match summary.trained.tried.is_empty() || summary.check.is_some() {
        true => "",
        false => "These errors, on folds of the training rows, only made the choice. Judge the model by its scores.",
    }
}

/// A fit's scores on each set of rows, and its rivals'.
pub fn fit_scores(summary: &Summary) -> Grid {
    let crossed = summary.test_kind == Some(Held::CrossValidation);
    let mut lines = vec![("train".into(), &summary.train)];
    lines.extend(summary.cross_validation.iter().map(|scores| ("cross-validation".into(), scores)));
    lines.extend(summary.test.iter().filter(|_| !crossed).map(|scores| ("test".into(), scores)));
    lines.extend(summary.check.iter().map(|scores| ("check".into(), scores)));
    let rows = if crossed { "cross-validation" } else { summary.test.as_ref().map_or("train", |_| "test") };
    lines.extend(summary.baseline.iter().map(|rival| (format!("{} baseline ({rows})", rival.kind), &rival.scores)));
    lines.extend(summary.committee.iter().map(|rival| (format!("committee ({rows})"), &rival.scores)));
    scores(&lines)
}

/// What to bear in mind about those scores, one sentence to a line.
pub fn remarks(summary: &Summary) -> String {
    let mut text = String::new();
    let own = summary.test.as_ref().unwrap_or(&summary.train).error();
    if let Some(committee) = &summary.committee {
        let change = 100.0 * (own.1 / committee.scores.error().1 - 1.0);
        let side = if change < 0.0 { "below" } else { "above" };
        text += &format!("The simple network's {} is {:.0}% {side} the committee's.\n", own.0, change.abs());
    }
    if let Some(baseline) = summary.baseline.as_ref().filter(|baseline| baseline.scores.error().1 < 0.98 * own.1) {
        text += &format!("The {} baseline does better than this model.\n", baseline.kind);
    }
    if summary.check.is_some() {
        text += "The error is checked on points, not proved between them.\n";
    } else if summary.test.is_none() {
        text += "No rows were held out, so these scores flatter the model.\n";
    }
    text
}

/// A row for each set of scores, under its label.
pub fn scores(lines: &[(String, &Scores)]) -> Grid {
    let values = |label: &str, scores: &ValueScores| {
        let r2 = scores.r2.map_or("-".into(), r2);
        row![label, scores.rows, number(scores.rmse), number(scores.mae), number(scores.max_error), r2]
    };
    let mut rows = vec![match lines.first() {
        Some((_, Scores::Classes(_))) => row!["", "rows", "accuracy", "log loss", "F1"],
        _ => row!["", "rows", "rmse", "mae", "max error", "R²"],
    }];
    for (label, scores) in lines {
        match scores {
            Scores::Classes(own) => {
                rows.push(row![
                    label,
                    own.rows,
                    format!("{:.4}", own.accuracy),
                    number(own.log_loss),
                    format!("{:.4}", own.f1)
                ]);
            }
            Scores::Values(pooled) => {
                rows.push(values(label, pooled));
                rows.extend(pooled.targets.iter().map(|(name, own)| values(&format!("  {name}"), own)));
            }
        }
    }
    Grid::new(rows, 1)
}

pub(crate) fn r2(value: f64) -> String {
    if value > -100.0 { format!("{value:.4}") } else { number(value) }
}

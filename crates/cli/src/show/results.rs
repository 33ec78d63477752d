//! Each job's result, from the tables and sentences that its report has too.

use std::path::Path;

use bpfit::explain::Explanation;
use bpfit::forecast::{Backtest, Forecast};
use bpfit::optimize::Optimum;
use bpfit::{Comparison, Fit, Options};
use bpfit_report::tables;

use super::{lined, plain};

pub(crate) fn fit(fit: &Fit, options: &Options, path: &str) -> String {
    let summary = &fit.summary;
    let saved = format!("Saved {}, fitted in {:.2} s\n", plain(path), summary.seconds);
    let tried = lined(&tables::tried(summary)) + tables::tried_key(summary);
    let (facts, scores) = (lined(&tables::facts(fit, options)), lined(&tables::fit_scores(summary)));
    let parts = [facts, tried, scores, tables::remarks(summary) + &saved].into_iter();
    parts.filter(|part| !part.is_empty()).map(|part| part.trim_end().to_owned() + "\n").collect::<Vec<_>>().join("\n")
}

pub(crate) fn comparison(comparison: &Comparison) -> String {
    format!("{}\n{}", lined(&tables::comparison(comparison)), tables::comparison_key(comparison))
}

pub(crate) fn explanation(explanation: &Explanation) -> String {
    let key = tables::explanation_key(explanation).into_iter().map(|sentence| plain(&sentence) + "\n");
    lined(&tables::explanation(explanation)) + "\n" + &key.collect::<String>()
}

pub(crate) fn forecast(forecast: &Forecast, saved: Option<&Path>) -> String {
    let tested = |backtest: &Backtest| {
        backtest.verdicts.iter().fold(lined(&tables::backtest(backtest)), |text, verdict| text + verdict + "\n")
    };
    let saved = saved.map(|path| format!("Saved {}\n", plain(&path.display().to_string()))).unwrap_or_default();
    let mut parts = vec![lined(&tables::forecast_facts(forecast))];
    parts.extend(forecast.fitting.as_ref().map(|fitting| tested(&fitting.backtest)));
    parts.extend([lined(&tables::future(&forecast.future)), tables::future_key(&forecast.future) + "\n" + &saved]);
    parts.join("\n")
}

pub(crate) fn optimum(optimum: &Optimum) -> String {
    let (settings, key) = (lined(&tables::settings(optimum)), tables::settings_key(optimum));
    format!("To {}:\n\n{settings}\n{key}\n", plain(&optimum.aim()))
}

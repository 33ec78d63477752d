//! Repeats training across settings and seeds, with the same splits and seeds for each setting.

mod results;
mod run;
mod variants;

use bpfit_table::Table;

use crate::error::{Error, Result, refuse};
use crate::fit::Prepared;
use crate::runner::Runner;
use crate::{Options, Sampling, Start, Watch};
pub use results::{Comparison, Example, Setting, Spread};
use results::{rank, sum_up};
use run::run;
pub use variants::Vary;
use variants::{Variant, variants};

const MOST_RUNS: usize = 100_000;

/// What the settings are compared on.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// A table, as for `fit`.
    Table(&'a Table),
    /// A function, as for `approx`.
    Function(&'a dyn crate::Function, &'a Sampling),
}

/// Trains every combination of the varied flags `repeats` times. A search for starting weights gets a second row, of
/// plain restarts that are given the same work.
///
/// ```
/// use bpfit::{Options, Sampling, Subject, Watch};
///
/// let sampling = Sampling { ranges: vec!["x=0:3".parse().unwrap()], samples: Some(20) };
/// let (wave, options) = (sampling.formula("sin(x)")?, Options::parse(["--hidden", "3", "--epochs", "50"])?);
/// let varied = ["method=bp,lm".parse().unwrap()];
/// let comparison = bpfit::compare(Subject::Function(&wave, &sampling), &options, &varied, 5, Watch::default())?;
/// assert_eq!(comparison.settings[0].setting, "method=lm");
/// # Ok::<(), bpfit::Error>(())
/// ```
pub fn compare(
    subject: Subject,
    options: &Options,
    varied: &[Vary],
    repeats: usize,
    watch: Watch,
) -> Result<Comparison> {
    let combinations = varied.iter().fold(1, |count: usize, vary| count.saturating_mul(vary.values.len()));
    if !(1..=MOST_RUNS).contains(&combinations.saturating_mul(repeats)) {
        refuse!(Usage, "{combinations} settings with --repeats {repeats} must come to between 1 and {MOST_RUNS} runs");
    } else if options.splits.folds.is_some() {
        refuse!(Usage, "--folds would do nothing: compare draws new validation rows for each of its --repeats");
    }
    let variants = variants(subject, options, varied)?;
    let seed = options.training.seed.unwrap_or(0);
    let mut notes =
        if let Subject::Table(table) = subject { Prepared::new(table, &variants[0].options)?.notes } else { vec![] };
    let rows = Runner::training(&options.training, watch, |runner| {
        runner.begin(
            "comparing",
            variants.iter().map(|variant| repeats * variant.options.training.epochs.unwrap_or(1000)).sum(),
        );
        let jobs =
            variants.iter().flat_map(|variant| (0..repeats as u64).map(move |repeat| (variant, repeat))).collect();
        let results = runner.each(jobs, |(variant, repeat): (&Variant, u64), mut runner| {
            let mut variant = variant.clone();
            variant.options.training.seed = Some(seed.wrapping_add(repeat));
            let own = run(subject, &variant, seed, runner)?;
            let Some(Start::Searched(_)) = variant.options.network.init.take() else { return Ok((own, None)) };
            runner.restart_work = Some(own.work);
            Ok((own, Some(run(subject, &variant, seed, runner)?)))
        })?;
        if runner.interrupted() { Err(Error::Interrupted) } else { Ok(results) }
    })?;
    let mut settings = Vec::new();
    for (variant, runs) in variants.iter().zip(rows.chunks(repeats)) {
        settings.extend(sum_up(variant.label.clone(), runs.iter().map(|(own, _)| own).collect()));
        let label = format!("plain restarts with the work of {}", variant.label);
        settings.extend(sum_up(label, runs.iter().filter_map(|(_, plain)| plain.as_ref()).collect()));
    }
    let ranked_by_work = rank(&mut settings, matches!(subject, Subject::Function(..)));
    for note in settings.iter().flat_map(|setting| &setting.example.notes) {
        if !notes.contains(note) {
            notes.push(note.clone());
        }
    }
    Ok(Comparison { metric: rows[0].0.metric, repeats, ranked_by_work, settings, notes })
}

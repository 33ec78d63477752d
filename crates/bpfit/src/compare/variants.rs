//! The settings to compare: every combination of the varied flags.

use std::str::FromStr;

use clap::{Args, Command};

use super::Subject;
use crate::error::{Result, refuse};
use crate::options::{Job, apply_flags};
use crate::{Options, Sampling};

/// Settings are only comparable on the same columns, rows and seeds.
const FIXED_FLAGS: [&str; 11] =
    ["target", "task", "test", "folds", "split", "group", "ordered", "seed", "threads", "range", "from"];

/// A flag, and the values to try for it.
#[derive(Clone, Debug)]
pub struct Vary {
    /// Its name, without dashes in front.
    pub flag: String,
    /// The values, as they would be typed.
    pub values: Vec<String>,
}

impl FromStr for Vary {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let (flag, values) = text.split_once('=').ok_or("give FLAG=VALUE,VALUE, such as momentum=0,0.5,0.9")?;
        let values =
            values.split(if values.contains(';') { ';' } else { ',' }).map(|value| value.trim().into()).collect();
        Ok(Self { flag: flag.trim().trim_start_matches('-').replace('_', "-"), values })
    }
}

#[derive(Clone)]
pub(super) struct Variant {
    pub label: String,
    pub options: Options,
    pub sampling: Sampling,
}

/// Every combination, less the flags that do nothing in it; those that then coincide count once.
pub(super) fn variants(subject: Subject, options: &Options, varied: &[Vary]) -> Result<Vec<Variant>> {
    let (job, sampling) = match subject {
        Subject::Table(_) => (Job::Table, Sampling::default()),
        Subject::Function(_, sampling) => (Job::Formula, sampling.clone()),
    };
    let mut combinations: Vec<Vec<(&str, &str)>> = vec![vec![]];
    let flags: Vec<String> = varied.iter().map(|vary| full_name(&vary.flag)).collect::<Result<_>>()?;
    for (index, (flag, Vary { values, .. })) in flags.iter().zip(varied).enumerate() {
        if let Some((_, twice)) = values.iter().enumerate().find(|(at, value)| values[..*at].contains(value)) {
            refuse!(Usage, "--vary {flag} has {twice} twice; commas part the values, so write a network as 4-6-4");
        }
        if FIXED_FLAGS.contains(&flag.as_str()) || flags[..index].contains(flag) {
            refuse!(Usage, "--vary {flag}: give each flag once, and keep the targets, rows and seeds the same for all");
        }
        let extended = |so_far: &Vec<_>| {
            values.iter().map(|value| [&so_far[..], &[(flag.as_str(), value.as_str())]].concat()).collect::<Vec<_>>()
        };
        combinations = combinations.iter().flat_map(extended).collect();
    }
    let (mut variants, mut always_idle) = (Vec::<Variant>::new(), None::<Vec<_>>);
    for mut combination in combinations {
        let (mut options, mut sampling) = (options.clone(), sampling.clone());
        for &(flag, value) in &combination {
            let words = [format!("--{flag}={value}")];
            if job == Job::Formula && flag == "samples" {
                apply_flags(&mut sampling, words)?
            } else {
                apply_flags(&mut options, words)?
            }
        }
        let idle = options.remove_idle(job);
        options.check(job)?;
        combination.retain(|(flag, _)| idle.iter().all(|idle| idle.flag != *flag));
        let flags: Vec<&str> = idle.iter().map(|idle| idle.flag).collect();
        always_idle.get_or_insert(idle).retain(|idle| flags.contains(&idle.flag));
        let words: Vec<String> = combination.iter().map(|(flag, value)| format!("{flag}={value}")).collect();
        let label = if words.is_empty() { "as given".into() } else { words.join(" ") };
        if variants.iter().all(|earlier| earlier.label != label) {
            variants.push(Variant { label, options, sampling });
        }
    }
    always_idle.unwrap_or_default().first().map_or(Ok(variants), |idle| idle.refuse())
}

/// A flag's own name, from that or an alias.
fn full_name(flag: &str) -> Result<String> {
    let command = Sampling::augment_args(Options::augment_args(Command::new("bpfit")));
    let is_named =
        |arg: &&clap::Arg| arg.get_long() == Some(flag) || arg.get_all_aliases().unwrap_or_default().contains(&flag);
    match command.get_arguments().find(is_named).and_then(clap::Arg::get_long) {
        Some(name) => Ok(name.into()),
        None => {
            let names =
                command.get_arguments().filter_map(clap::Arg::get_long).filter(|name| !FIXED_FLAGS.contains(name));
            refuse!(Usage, "--vary: there is no flag --{flag}; there are {}", names.collect::<Vec<_>>().join(", "))
        }
    }
}

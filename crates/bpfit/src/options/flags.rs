//! Reads flags outside the command line, for `compare --vary` and for other programs.

use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{Args, Command};

use crate::error::{Error, Result};

pub(crate) fn parse_flags<A: Args + Default, S: Into<OsString> + Clone>(
    flags: impl IntoIterator<Item = S>,
) -> Result<A> {
    let mut options = A::default();
    apply_flags(&mut options, flags)?;
    Ok(options)
}

/// Changes the fields that the flags name, and no others.
pub(crate) fn apply_flags<S: Into<OsString> + Clone>(
    to: &mut impl Args,
    flags: impl IntoIterator<Item = S>,
) -> Result<()> {
    fn command<A: Args>(_: &A) -> Command {
        A::augment_args_for_update(Command::new("bpfit").no_binary_name(true).disable_help_flag(true))
    }
    let usage = |error: clap::Error| {
        let text = error.to_string();
        Error::Usage(text.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned())
    };
    let mut matches = command(to).try_get_matches_from(flags).map_err(usage)?;
    let defaulted = |id: &&clap::Id| matches.value_source(id.as_str()) == Some(ValueSource::DefaultValue);
    for id in matches.ids().filter(defaulted).cloned().collect::<Vec<_>>() {
        matches.try_clear_id(id.as_str()).map_err(|error| Error::Usage(error.to_string()))?;
    }
    to.update_from_arg_matches(&matches).map_err(usage)
}

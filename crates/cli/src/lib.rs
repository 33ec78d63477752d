//! The `bpfit` command: flags, progress and printing.

mod commands;
mod console;
mod destination;
mod interrupt;
mod reading;
mod reporting;
mod show;

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

/// The exit statuses.
#[derive(Clone, Copy)]
enum Exit {
    Done = 0,
    Failed = 1,
    Usage = 2,
    GoalMissed = 3,
    Interrupted = 130,
}

/// Back-propagation networks for a table of measurements, or a function to approximate.
#[derive(Parser)]
#[command(name = "bpfit", version, max_term_width = 120)]
#[command(
    after_help = "Exit status: 0 done, 1 bad input or a failure, 2 wrong usage, 3 --goal not met, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Train on a table, print how good the model is, and save it
    #[command(alias = "train", allow_negative_numbers = true)]
    Fit(commands::Fit),
    /// Train on a formula to a stated error
    #[command(allow_negative_numbers = true)]
    Approx(commands::Approx),
    /// Apply a model to new rows
    Predict(commands::Predict),
    /// Score a model on rows with known targets
    Evaluate(commands::Evaluate),
    /// Show how a table is read, or what a model holds
    Inspect(commands::Inspect),
    /// Repeat training across settings and seeds, and tabulate
    #[command(allow_negative_numbers = true)]
    Compare(commands::Compare),
    /// Show which inputs matter to a model, and how
    Explain(commands::Explain),
    /// Find the inputs that maximise, minimise or hit an output
    #[command(alias = "optimise", allow_negative_numbers = true)]
    Optimize(commands::Optimize),
    /// Continue a time series
    #[command(allow_negative_numbers = true)]
    Forecast(commands::Forecast),
    /// Write a model as C, ONNX, Python, MATLAB, Excel, a formula or LaTeX
    Export(commands::Export),
    /// Print completions for a shell
    Completions {
        /// Which shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command on its words, the program's name first, and returns the exit status.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let words: Vec<OsString> = words.into_iter().collect();
    let command = match Cli::try_parse_from(&words) {
        Ok(cli) => cli.command,
        Err(error) => {
            // A closed pipe after --help is no failure.
            let _ = error.print();
            tip(&words, &error).inspect(|tip| console::tell("tip", tip));
            return if error.use_stderr() { Exit::Usage } else { Exit::Done } as u8;
        }
    };
    let result = match command {
        Command::Fit(command) => command.run(&words),
        Command::Approx(command) => command.run(&words),
        Command::Predict(command) => command.run(),
        Command::Evaluate(command) => command.run(&words),
        Command::Inspect(command) => command.run(),
        Command::Compare(command) => command.run(&words),
        Command::Explain(command) => command.run(&words),
        Command::Export(command) => command.run(),
        Command::Optimize(command) => command.run(&words),
        Command::Forecast(command) => command.run(&words),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bpfit", &mut script);
            console::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Done)
        }
    };
    result.unwrap_or_else(|error| explain(&error)) as u8
}

/// `compare --momentum 0,0.5` is a natural guess.
fn tip(words: &[OsString], error: &clap::Error) -> Option<String> {
    let [flag, values] =
        [ContextKind::InvalidArg, ContextKind::InvalidValue].map(|kind| error.get(kind).map(ToString::to_string));
    let is_list =
        error.kind() == ErrorKind::ValueValidation && words.get(1)? == "compare" && values.as_ref()?.contains(',');
    let flag = flag?.strip_prefix("--")?.split(' ').next()?.to_owned();
    (is_list && flag != "vary" && flag != "range")
        .then_some(format!("to try several values, give --vary {flag}={}", values?))
}

fn explain(error: &anyhow::Error) -> Exit {
    let table_error = match error.downcast_ref() {
        Some(bpfit::Error::Table(error)) => Some(error),
        _ => error.downcast_ref::<bpfit::TableError>(),
    };
    if table_error.is_some_and(bpfit::TableError::is_closed_pipe) {
        return Exit::Done;
    }
    console::tell("error", &error.to_string());
    match error.downcast_ref() {
        Some(bpfit::Error::Usage(_)) => Exit::Usage,
        Some(bpfit::Error::Interrupted) => Exit::Interrupted,
        _ => Exit::Failed,
    }
}

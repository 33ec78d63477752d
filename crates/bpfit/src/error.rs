//! Everything that can go wrong, in words that name the cause.

use std::path::PathBuf;

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An option is out of range, would do nothing, or contradicts another.
    #[error("{0}")]
    Usage(String),
    /// The data does not suit the job.
    #[error("{0}")]
    Data(String),
    /// A formula cannot be read.
    #[error("cannot read the formula at character {position}: {problem}")]
    Formula {
        /// Counted from 1.
        position: usize,
        /// What is wrong there.
        problem: String,
    },
    /// A model file cannot be used.
    #[error("{}: {problem}", path.display())]
    Model {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The caller cancelled a job that has no partial result.
    #[error("interrupted")]
    Interrupted,
    /// The threads could not be started.
    #[error("cannot start the threads: {0}; try a smaller --threads")]
    Threads(String),
    /// A table could not be read or written.
    #[error(transparent)]
    Table(#[from] bpfit_table::Error),
    /// The network cannot be built or trained.
    #[error(transparent)]
    Engine(#[from] bpfit_engine::Error),
}

pub(crate) type Result<A> = std::result::Result<A, Error>;

/// Returns an error of one of the kinds that hold a message.
macro_rules! refuse {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::Error::$kind(format!($($message)+)))
    };
}
pub(crate) use {bpfit_table::listed, refuse};

/// Refuses the first flag whose value is not from its least to its most.
pub(crate) fn check_counts(flags: &[(&str, Option<usize>, usize, usize)]) -> Result<()> {
    for &(flag, value, least, most) in flags {
        if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
            refuse!(Usage, "--{flag} must be from {least} to {most}, not {value}");
        }
    }
    Ok(())
}

//! `export`.

use std::path::PathBuf;

use anyhow::Result;
use bpfit::export::{Format, Settings, export, missed_goal, notes};
use bpfit::{AtomicFile, Model, Precision};
use clap::Args;

use super::usage;
use crate::console::{self, Console};
use crate::{Exit, destination};

#[derive(Args)]
pub(crate) struct Export {
    /// A saved model
    model: PathBuf,
    /// c, onnx, python, matlab, excel, formula or latex (default: from the extension of --out)
    #[arg(long, value_name = "FORMAT", required_unless_present = "out")]
    to: Option<Format>,
    /// The file, whose name also names the functions in C and MATLAB (default: standard output)
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// For c and onnx: compute in f64, or in f32, which agrees to 1e-4 of the target's spread (default: f64)
    #[arg(long, value_name = "TYPE")]
    precision: Option<Precision>,
    /// For formula and latex: round to this many significant digits (default: keep all)
    #[arg(long, value_name = "N")]
    digits: Option<usize>,
    /// Print no notes
    #[arg(long, short)]
    quiet: bool,
}

impl Export {
    pub fn run(self) -> Result<Exit> {
        let out = self.out.as_deref();
        let Some(format) = self.to.or_else(|| out.and_then(Format::of_path)) else {
            return usage(
                "the extension of --out names no format; add --to c, onnx, python, matlab, excel, formula or latex",
            );
        };
        match out {
            Some(out) => destination::check(out, [self.model.as_path()])?,
            None if format.is_text() => {}
            None => return usage(&format!("{format} is not text, so it needs --out FILE")),
        }
        let name = out.and_then(|out| out.file_stem()).map(|stem| stem.to_string_lossy().into());
        let settings = Settings { name, precision: self.precision, digits: self.digits };
        let model = Model::load(&self.model)?;
        let bytes = export(&model, format, &settings)?;
        match out {
            Some(out) => AtomicFile::write_whole(out, &bytes)?,
            None => console::print(&String::from_utf8_lossy(&bytes))?,
        }
        Console { json: false, quiet: self.quiet }.notes(&notes(&model, &settings)?);
        let Some(why) = missed_goal(&model, &settings)? else { return Ok(Exit::Done) };
        console::tell("goal not met", &why);
        Ok(Exit::GoalMissed)
    }
}

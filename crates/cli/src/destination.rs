//! Where output files go, and the checks that come before any work.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bpfit::export::Format;
use bpfit::{AtomicFile, Writer};

/// Refuses a path that is one of the inputs or cannot be written.
pub(crate) fn check<'a>(out: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    // Opening a device or a pipe just to try it would end its reader's input.
    if out.exists() && !out.is_file() && !out.is_dir() {
        return Ok(());
    }
    if out.exists() && inputs.into_iter().any(|input| resolved(input) == resolved(out)) {
        bail!("{} is one of this command's inputs, and would be overwritten; give another name", out.display());
    }
    AtomicFile::create(out)?;
    Ok(())
}

/// The same for a table. `others` are all the other files that the command reads or writes.
pub(crate) fn check_rows(flag: &str, out: &Path, others: &[&Path]) -> Result<()> {
    check(out, others.iter().copied())?;
    // Trying the format would end the input of a pipe's reader.
    if out.is_file() || !out.exists() {
        keep_apart(flag, out, others)?;
        Writer::create(Some(out), &[])?;
    }
    Ok(())
}

/// Also refuses a file that is yet to be written.
pub(crate) fn keep_apart(flag: &str, path: &Path, others: &[impl AsRef<Path>]) -> Result<()> {
    if others.iter().any(|other| resolved(other.as_ref()) == resolved(path)) {
        bail!("{flag} would overwrite {}, which this command also reads or writes", path.display());
    }
    Ok(())
}

/// Where a model is saved.
pub(crate) struct ModelPath {
    path: PathBuf,
    stated: bool,
}

impl ModelPath {
    /// `--out`, or else `<name>.model.json` in the current folder.
    pub fn new<'a>(out: Option<PathBuf>, name: &str, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        let stated = out.is_some();
        let path = out.unwrap_or_else(|| format!("{name}.model.json").into());
        check(&path, inputs)?;
        let is_other = |format| format != Format::Formula;
        if Format::of_path(&path).is_some_and(is_other)
            || path.extension().is_some_and(|end| end == "csv" || end == "html")
        {
            let why = "the model is saved as JSON; export writes it as code or a formula, and predict gives rows";
            return Err(bpfit::Error::Usage(format!("{} is no name for a model: {why}", path.display())).into());
        }
        Ok(Self { path, stated })
    }

    pub fn finished(&self) -> &Path {
        &self.path
    }

    /// A model whose training was cut short never replaces a file: it goes to `<name>.<why>.json` beside it.
    pub fn unfinished(&self, why: &str) -> PathBuf {
        if self.stated && !self.path.is_file() {
            return self.path.clone();
        }
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.trim_end_matches(".json").trim_end_matches(".model");
        let numbered =
            |count: u32| if count == 1 { format!("{name}.{why}.json") } else { format!("{name}.{count}.{why}.json") };
        (1..).map(|count| self.path.with_file_name(numbered(count))).find(|path| !path.exists()).unwrap_or_default()
    }
}

/// Follows links, even on the way to a file that does not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
    let in_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

/// What the files that are made from this one are named after.
pub(crate) fn stem(data: &Path) -> String {
    data.file_stem().filter(|stem| *stem != "-").map_or("stdin".into(), |stem| stem.to_string_lossy().into())
}

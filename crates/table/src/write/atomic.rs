//! Files that appear whole or not at all.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use crate::Error;

/// A file that replaces its target only on [`AtomicFile::commit`]. Dropping it leaves nothing behind.
///
/// A symbolic link is followed. A device or a pipe is written directly. A folder or a read-only file is refused.
#[derive(Debug)]
pub struct AtomicFile {
    name: String,
    output: BufWriter<File>,
    /// The temporary file and the path that it is to take.
    rename: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Starts the file, so that an unwritable path fails before any work is done.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        match open(path) {
            Ok((file, rename)) => Ok(Self { name, output: BufWriter::with_capacity(64 << 10, file), rename }),
            Err(cause) => Err(Error::Write { file: name, cause }),
        }
    }

    /// Writes a whole file.
    pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let mut file = Self::create(path)?;
        file.write_all(bytes).map_err(|cause| Error::Write { file: file.name.clone(), cause })?;
        file.commit()
    }

    /// Puts the content on disk and gives it the target's name.
    pub fn commit(self) -> Result<(), Error> {
        let finish = || {
            let file = self.output.into_inner()?;
            let Some((temporary, target)) = self.rename else { return Ok(()) };
            file.sync_all()?;
            drop(file);
            Ok(temporary.persist(target)?)
        };
        finish().map_err(|cause| Error::Write { file: self.name, cause })
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let permissions = match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
        Ok(found) if !found.is_file() => return Ok((OpenOptions::new().write(true).open(path)?, None)),
        Ok(found) if found.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        // A rename would succeed even on another user's file, so ask whether we may write to it.
        Ok(found) => OpenOptions::new().write(true).open(path).map(|_| Some(found.permissions()))?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // Following links by hand also reaches a target that does not exist yet. A loop of links has failed above.
    let mut target = path.to_owned();
    while let Ok(link) = fs::read_link(&target) {
        target.set_file_name(link);
    }
    if target.file_name().is_none() || target.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it does not name a file"));
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opening the file ourselves gives it ordinary permissions, where tempfile's own would be private.
    let temporary =
        tempfile::Builder::new().prefix(".bpfit-").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
    let (file, temporary) = temporary.into_parts();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    Ok((file, Some((temporary, target))))
}

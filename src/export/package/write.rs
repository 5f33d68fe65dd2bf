//! Writes a package to disk in such a way that a failure leaves no partial package behind.

use super::format::{Files, Format};
use anyhow::{ensure, Context, Result};
use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use zip::write::{SimpleFileOptions, ZipWriter};

/// Names a destination that was checked to be free: a path that does not exist yet, or an empty
/// directory.
pub struct Target {
    path: PathBuf,
    is_zip: bool,
}

impl Target {
    pub fn new(path: &Path, format: Format) -> Result<Target> {
        // Collecting the components drops a final `/` or `/.`, on which the rename would fail.
        let target = Target { path: path.components().collect(), is_zip: format == Format::Domjudge };
        target.ensure_free()?;
        Ok(target)
    }

    /// Writes `files` to a hidden temporary directory on the same file system, and then renames
    /// them into place.
    pub fn write(&self, files: &Files) -> Result<()> {
        self.ensure_free()?;
        self.stage_and_rename(files).with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn stage_and_rename(&self, files: &Files) -> io::Result<()> {
        // An existing empty directory is filled instead of replaced, because it may be the working
        // directory of someone's shell.
        let fills = self.path.is_dir();
        let home = if fills { &self.path } else { self.path.parent().unwrap_or(&self.path) };
        // The parent of a bare file name is the empty path, which is not a valid directory until
        // `.` is put before it.
        let home = Path::new(".").join(home);
        fs::create_dir_all(&home)?;
        let stage = tempfile::Builder::new().prefix(".tumble-").tempdir_in(home)?;
        let staged = stage.path().join("package");
        if self.is_zip {
            write_zip(files, &staged)?;
        } else {
            write_directory(files, &staged)?;
        }
        if fills {
            move_entries(&staged, &self.path)
        } else {
            fs::rename(&staged, &self.path)
        }
    }

    /// Returns a warning if the contest system will object to the name of the written package.
    pub fn warning(&self) -> Option<&'static str> {
        let path = self.path.canonicalize().ok()?;
        let name = path.file_name()?.to_string_lossy();
        if self.is_zip {
            let is_id = |id: &str| !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
            if !name.strip_suffix(".zip").is_some_and(is_id) {
                return Some("DOMjudge takes the problem's id from the name: use letters, digits, - and _, then .zip");
            }
        } else if !name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit()) {
            return Some("the format takes only lower-case letters and digits in the directory's name");
        }
        None
    }

    fn ensure_free(&self) -> Result<()> {
        let name = self.path.display();
        if self.path.symlink_metadata().is_err() {
            return Ok(());
        }
        ensure!(!self.is_zip, "{name} exists; a package for DOMjudge needs a new file, such as problem.zip");
        let is_empty = fs::read_dir(&self.path).with_context(|| format!("cannot write {name}"))?.next().is_none();
        ensure!(is_empty, "{name} is not empty; a package needs a new or empty directory");
        Ok(())
    }
}

fn write_zip(files: &Files, path: &Path) -> io::Result<()> {
    // The zip is built in memory, because a `ZipWriter` whose file cannot be written prints an
    // error message of its own when it is dropped.
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o644))?;
        zip.write_all(content)?;
    }
    let mut file = File::create(path)?;
    file.write_all(zip.finish()?.get_ref())?;
    file.sync_all()
}

fn write_directory(files: &Files, directory: &Path) -> io::Result<()> {
    for (name, content) in files {
        let path = directory.join(name);
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut options = File::options();
        #[cfg(unix)]
        if name.ends_with("/build") {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
        }
        options.write(true).create_new(true).open(path)?.write_all(content)?;
    }
    Ok(())
}

/// Moves every entry of the directory `from` into `to`. If one move fails, the entries already
/// moved are moved back.
fn move_entries(from: &Path, to: &Path) -> io::Result<()> {
    let names = fs::read_dir(from)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    for (moved, name) in names.iter().enumerate() {
        if let Err(error) = fs::rename(from.join(name), to.join(name)) {
            for name in &names[..moved] {
                let _ = fs::rename(to.join(name), from.join(name));
            }
            return Err(error);
        }
    }
    Ok(())
}

//! A student's files in a folder of their own, and a copy of that folder for each run.
//!
//! A copy is lent to one run at a time. Before the next, whatever that run changed is put right, which costs far less
//! than copying everything again.

#![cfg_attr(not(unix), allow(dead_code, reason = "only Unix runs programs"))]

use super::os;
use super::program::Command;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::path::{self, Path, PathBuf, MAIN_SEPARATOR};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, io};
use tempfile::TempDir;
use walkdir::WalkDir;

/// Every copied file is dated so long after 1970. Any write then shows, however coarse the system's clock is.
const DATE_OF_COPIES: Duration = Duration::from_secs(1_000_000_000);

/// Its path is absolute and has no links in it, as a program that looks for itself would find it.
pub fn temporary_folder() -> Result<TempDir> {
    let make = || tempfile::Builder::new().prefix("tumble-").tempdir_in(fs::canonicalize(env::temp_dir())?);
    make().with_context(|| format!("cannot make a folder in {}", env::temp_dir().display()))
}

/// A temporary folder for one student's files.
pub struct OwnFolder(TempDir);

impl OwnFolder {
    pub fn new() -> Result<OwnFolder> {
        let folder = OwnFolder(temporary_folder()?);
        fs::create_dir(folder.path())?;
        Ok(folder)
    }

    /// It is one level down, so that `..` is the student's own too.
    pub fn path(&self) -> PathBuf {
        self.0.path().join("files")
    }

    /// What to cut from a message, so that it names files as the student does.
    pub fn prefix(&self) -> String {
        format!("{}{MAIN_SEPARATOR}", self.path().display())
    }

    /// Copies a file in. A folder is only linked to.
    pub fn add(&self, source: &Path, name: &Path) -> io::Result<()> {
        let copy = self.path().join(name);
        fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
        if source.is_dir() {
            return os::symlink(path::absolute(source)?, copy);
        }
        fs::copy(source, &copy)?;
        // Archives and learning platforms lose permissions, so they say nothing of the student.
        os::allow_all_to_owner(&copy)
    }
}

/// The command that starts a program, given the folder that holds its files.
pub type CommandIn = Box<dyn Fn(&Path) -> Result<Command> + Send + Sync>;

pub struct Copies {
    original: OwnFolder,
    /// All that the original holds. A folder comes before what is in it.
    contents: BTreeMap<PathBuf, Metadata>,
    command_in: CommandIn,
    idle: Mutex<Vec<OwnFolder>>,
}

/// A copy that one run has to itself. It goes back when this is dropped.
pub struct Loan<'a> {
    lender: &'a Copies,
    copy: Option<OwnFolder>,
}

impl Copies {
    pub fn new(original: OwnFolder, command_in: CommandIn) -> Result<Copies> {
        let mut contents = BTreeMap::new();
        for entry in WalkDir::new(original.0.path()).min_depth(1) {
            let entry = entry?;
            contents.insert(entry.path().strip_prefix(original.0.path())?.to_path_buf(), entry.metadata()?);
        }
        Ok(Copies { original, contents, command_in, idle: Mutex::default() })
    }

    /// A copy that is just like the original, and the command that starts the program in it.
    pub fn lend(&self) -> Result<(Loan<'_>, Command)> {
        let used = self.idle().pop();
        let copy = match used {
            Some(used) if self.restore(&used).is_ok() => used,
            _ => {
                let fresh = OwnFolder::new()?;
                self.restore(&fresh).with_context(|| format!("cannot write in {}", env::temp_dir().display()))?;
                fresh
            }
        };
        let command = (self.command_in)(&copy.path())?;
        Ok((Loan { lender: self, copy: Some(copy) }, command))
    }

    fn restore(&self, copy: &OwnFolder) -> Result<()> {
        let top = copy.0.path();
        let mut missing: BTreeMap<&Path, &Metadata> = self.contents.iter().map(|(name, it)| (&**name, it)).collect();
        let mut entries = WalkDir::new(top).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let name = entry.path().strip_prefix(top)?;
            let found = entry.metadata()?;
            if missing.get(name).is_some_and(|original| is_untouched(&found, original)) {
                missing.remove(name);
            } else if found.is_dir() {
                entries.skip_current_dir();
                fs::remove_dir_all(entry.path())?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        for (name, original) in missing {
            copy_entry(&self.original.0.path().join(name), original, &top.join(name))?;
        }
        Ok(())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<OwnFolder>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A link has no date of ours to tell by, so it is made again each time.
fn is_untouched(copy: &Metadata, original: &Metadata) -> bool {
    if copy.file_type() != original.file_type() || copy.permissions() != original.permissions() {
        return false;
    }
    let has_our_date = copy.modified().is_ok_and(|date| date == SystemTime::UNIX_EPOCH + DATE_OF_COPIES);
    copy.is_dir() || (has_our_date && copy.len() == original.len())
}

fn copy_entry(source: &Path, metadata: &Metadata, copy: &Path) -> io::Result<()> {
    if metadata.is_dir() {
        return fs::create_dir(copy);
    }
    if metadata.is_symlink() {
        return os::symlink(fs::read_link(source)?, copy);
    }
    fs::copy(source, copy)?;
    File::open(copy)?.set_modified(SystemTime::UNIX_EPOCH + DATE_OF_COPIES)
}

impl Loan<'_> {
    /// The beginnings of paths that a message should leave out.
    pub fn prefixes(&self) -> Vec<String> {
        self.copy.iter().chain([&self.lender.original]).map(OwnFolder::prefix).collect()
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.lender.idle().extend(self.copy.take());
    }
}

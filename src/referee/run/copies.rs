//! A student's files in a temporary folder, and a copy of them for each run.
//!
//! ```text
//! tumble-XXXXXX/       all that the student's programs may read, beside the tools
//!     .python-version  and the like: the coach's, where tools look for them
//!     0/files/         the original
//!     1/files/         a copy, lent to one run at a time
//!     1/home/          that run's home and temporary folder
//!     build-XXXXXX/    what a compiler made
//! ```
//!
//! Before a copy is lent again, whatever the last run changed is put right. That costs far less than a new copy.

#![cfg_attr(not(unix), allow(dead_code, reason = "only Unix runs programs"))]

use super::environment::{callers_version_files, VERSION_FILES};
use super::os;
use super::sandbox::{Confinement, Sandbox};
use crate::text::path_text;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf, MAIN_SEPARATOR};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, io};
use tempfile::TempDir;
use walkdir::WalkDir;

const FILES: &str = "files";
const HOME: &str = "home";
/// Every copied file is dated so long after 1970. Any write then shows, however coarse the system's clock is.
const DATE_OF_COPIES: Duration = Duration::from_secs(1_000_000_000);

/// Its path is absolute and has no links in it, as a program that looks for itself would find it.
pub fn temporary_folder() -> Result<TempDir> {
    let make = || tempfile::Builder::new().prefix("tumble-").tempdir_in(fs::canonicalize(env::temp_dir())?);
    make().with_context(|| format!("cannot make a folder in {}", env::temp_dir().display()))
}

/// Copies a file, and makes the folders above the copy.
pub fn copy_file(source: &Path, copy: &Path) -> io::Result<()> {
    fs::create_dir_all(copy.parent().unwrap_or(copy))?;
    fs::copy(source, copy)?;
    // Archives and learning platforms lose permissions, so they say nothing of the student.
    os::allow_all_to_owner(copy)?;
    File::open(copy)?.set_modified(SystemTime::UNIX_EPOCH + DATE_OF_COPIES)
}

/// Whether [`copy_file`] made it, and nothing has written to it since.
pub fn is_as_copied(file: &Metadata) -> bool {
    file.modified().is_ok_and(|date| date == SystemTime::UNIX_EPOCH + DATE_OF_COPIES)
}

fn link(target: &Path, link: &Path) -> io::Result<()> {
    fs::create_dir_all(link.parent().unwrap_or(link))?;
    os::symlink(target, link)
}

pub struct Copies {
    root: TempDir,
    pub sandbox: Option<Arc<Sandbox>>,
    /// The student's folders that were linked to, and not copied.
    linked: Vec<PathBuf>,
    /// All that the original holds. A folder comes before what is in it.
    contents: BTreeMap<PathBuf, Metadata>,
    /// The number of the newest copy.
    newest: AtomicUsize,
    idle: Mutex<Vec<PathBuf>>,
}

/// A copy that one run has to itself. It goes back when this is dropped.
pub struct WorkingCopy<'a> {
    copies: &'a Copies,
    top: PathBuf,
}

impl Copies {
    /// `files` are where each is now, and its name among the others. A folder that holds anything is only linked to.
    pub fn new(files: &[(&Path, &Path)], sandbox: Option<Arc<Sandbox>>) -> Result<Copies> {
        let root = temporary_folder()?;
        let top = root.path().join("0");
        fs::create_dir_all(top.join(FILES))?;
        fs::create_dir(top.join(HOME))?;
        for file in callers_version_files() {
            copy_file(&file, &root.path().join(file.file_name().unwrap_or_default()))?;
        }
        for (name, target) in sandbox.iter().flat_map(|sandbox| &sandbox.home_links) {
            link(target, &top.join(HOME).join(name))?;
        }

        let mut linked = Vec::new();
        for &(source, name) in files {
            let copy = top.join(FILES).join(name);
            if source.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
                fs::create_dir_all(copy)?;
            } else if source.is_dir() {
                let folder = fs::canonicalize(source)?;
                link(&folder, &copy)?;
                linked.push(folder);
            } else if !VERSION_FILES.iter().any(|file| name.ends_with(file)) {
                copy_file(source, &copy).with_context(|| format!("cannot copy {}", path_text(name)))?;
            }
        }

        let mut contents = BTreeMap::new();
        for entry in WalkDir::new(&top).min_depth(1) {
            let entry = entry?;
            contents.insert(entry.path().strip_prefix(&top)?.to_path_buf(), entry.metadata()?);
        }
        Ok(Copies { root, sandbox, linked, contents, newest: AtomicUsize::new(0), idle: Mutex::default() })
    }

    /// Where the student's files are, as they were handed in.
    pub fn original(&self) -> PathBuf {
        self.top(0).join(FILES)
    }

    /// A new folder that all the student's runs can read.
    pub fn build_folder(&self) -> Result<TempDir> {
        let folder = tempfile::Builder::new().prefix("build-").tempdir_in(&self.root);
        folder.with_context(|| format!("cannot make a folder in {}", env::temp_dir().display()))
    }

    /// What to cut from a message, so that it names files as the student does.
    pub fn prefixes(&self) -> Vec<String> {
        let tops = (0..=self.newest.load(Ordering::Relaxed)).map(|number| self.top(number));
        let folders = tops.flat_map(|top| [top.join(FILES), top.join(HOME)]);
        folders.map(|folder| format!("{}{MAIN_SEPARATOR}", folder.display())).collect()
    }

    /// A copy that is just like the original.
    pub fn lend(&self) -> Result<WorkingCopy<'_>> {
        let used = self.idle().pop();
        let top = match used {
            Some(used) if self.restore(&used).is_ok() => used,
            _ => {
                let fresh = self.top(self.newest.fetch_add(1, Ordering::Relaxed) + 1);
                self.restore(&fresh).with_context(|| format!("cannot write in {}", env::temp_dir().display()))?;
                fresh
            }
        };
        Ok(WorkingCopy { copies: self, top })
    }

    fn restore(&self, top: &Path) -> Result<()> {
        fs::create_dir_all(top)?;
        let mut missing: BTreeMap<&Path, &Metadata> = self.contents.iter().map(|(name, it)| (&**name, it)).collect();
        let mut entries = WalkDir::new(top).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let name = entry.path().strip_prefix(top)?;
            let found = entry.metadata()?;
            if missing.get(name).is_some_and(|original| self.is_untouched(name, entry.path(), &found, original)) {
                missing.remove(name);
            } else if found.is_dir() {
                entries.skip_current_dir();
                fs::remove_dir_all(entry.path())?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        for (name, original) in missing {
            let source = self.top(0).join(name);
            if original.is_dir() {
                fs::create_dir(top.join(name))?;
            } else if original.is_symlink() {
                link(&fs::read_link(source)?, &top.join(name))?;
            } else {
                copy_file(&source, &top.join(name))?;
            }
        }
        Ok(())
    }

    fn is_untouched(&self, name: &Path, copy: &Path, found: &Metadata, original: &Metadata) -> bool {
        if found.file_type() != original.file_type() || found.permissions() != original.permissions() {
            return false;
        }
        if found.is_symlink() {
            return fs::read_link(copy).ok() == fs::read_link(self.top(0).join(name)).ok();
        }
        found.is_dir() || (is_as_copied(found) && found.len() == original.len())
    }

    fn top(&self, number: usize) -> PathBuf {
        self.root.path().join(number.to_string())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WorkingCopy<'_> {
    /// Where a path of the original is in this copy. Any other path stays as it is.
    pub fn path_of(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(self.copies.original()) {
            Ok(name) => self.top.join(FILES).iter().chain(name).collect(),
            Err(_) => path.to_path_buf(),
        }
    }

    /// The run's home and temporary folder, if it is confined.
    pub fn home(&self) -> Option<PathBuf> {
        self.copies.sandbox.is_some().then(|| self.top.join(HOME))
    }

    pub fn confinement(&self) -> Option<Confinement> {
        let Copies { root, sandbox, linked, .. } = self.copies;
        let mut readable = sandbox.as_ref()?.readable.clone();
        readable.push(root.path().to_path_buf());
        readable.extend_from_slice(linked);
        Some(Confinement { readable, writable: vec![self.top.clone()] })
    }

    pub fn prefixes(&self) -> Vec<String> {
        self.copies.prefixes()
    }

    pub fn has_file_as_large_as(&self, bytes: u64) -> bool {
        let mut entries = WalkDir::new(&self.top).into_iter().flatten();
        entries.any(|entry| entry.metadata().is_ok_and(|file| file.len() >= bytes))
    }
}

impl Drop for WorkingCopy<'_> {
    fn drop(&mut self) {
        self.copies.idle().push(self.top.clone());
    }
}

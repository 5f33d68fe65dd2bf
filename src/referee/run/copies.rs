//! A project's files in a temporary folder, and a working copy of them for each run.
//!
//! ```text
//! tumble-XXXXXX/       all that the project's programs may read, beside the tools
//!     .python-version  the user's files that choose versions of tools, where the tools look for them
//!     0/files/         the master copy, in which nothing runs
//!     1/files/         a working copy, which one run has at a time
//!     1/home/          that run's home and temporary folder
//!     tumble-XXXXXX/   what a compiler made
//! ```
//!
//! After each run, whatever it changed in its working copy is put back. That costs far less than a new copy.

#![cfg_attr(not(unix), allow(dead_code, reason = "only Unix runs programs"))]

use super::environment::users_version_files;
use super::interrupt;
use super::os;
use super::sandbox::{Confinement, Sandbox};
use super::temp::{cannot_write, check_for_a_shortage, remove_folder, TempFolder};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf, MAIN_SEPARATOR};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// No file that a program writes while it runs in a working copy may be larger than this.
pub const LARGEST_FILE_MIB: u64 = 256;

const FILES: &str = "files";
const HOME: &str = "home";
/// Every copied file is dated this long after 1970. Any write then shows, however coarse the system's clock is.
const DATE_OF_COPIES: Duration = Duration::from_secs(1_000_000_000);

/// Copies a file, and makes the folders above the copy.
pub fn copy_file(source: &Path, copy: &Path) -> io::Result<()> {
    fs::create_dir_all(copy.parent().unwrap_or(copy))?;
    fs::copy(source, copy)?;
    mark_as_copied(copy)
}

/// Gives a file the date and the permissions that every copied file has.
pub fn mark_as_copied(copy: &Path) -> io::Result<()> {
    // Archives and learning platforms lose permissions, so a script must not depend on having kept its own.
    os::allow_all_to_owner(copy)?;
    File::open(copy)?.set_modified(SystemTime::UNIX_EPOCH + DATE_OF_COPIES)
}

/// Returns whether a file was copied by tumble, and nothing has written to it since.
pub fn is_as_copied(file: &Metadata) -> bool {
    file.modified().is_ok_and(|date| date == SystemTime::UNIX_EPOCH + DATE_OF_COPIES)
}

/// Makes a symbolic link, and the folders above it.
pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    fs::create_dir_all(link.parent().unwrap_or(link))?;
    os::symlink(target, link)
}

/// The master copy of a project, and its working copies.
pub struct Copies {
    root: TempFolder,
    pub sandbox: Option<Arc<Sandbox>>,
    /// Everything that a working copy must hold, by its path in the copy. A folder sorts before its contents.
    contents: BTreeMap<PathBuf, Metadata>,
    /// The number of the newest working copy.
    newest: AtomicUsize,
    /// The working copies that are clean, and that no run has now.
    idle: Mutex<Vec<PathBuf>>,
}

/// A copy that one run has to itself. Dropping this cleans the copy and makes it available to the next run.
pub struct WorkingCopy<'a> {
    copies: &'a Copies,
    top: PathBuf,
}

impl Copies {
    /// Makes the master copy. `fill` is given an empty folder to put the project's files in, and what it returns is
    /// passed on.
    pub fn new<T>(sandbox: Option<Arc<Sandbox>>, fill: impl FnOnce(&Path) -> Result<T>) -> Result<(Copies, T)> {
        let root = TempFolder::new()?;
        let top = root.path().join("0");
        let lay_out = || {
            fs::create_dir_all(top.join(FILES))?;
            fs::create_dir(top.join(HOME))?;
            for file in users_version_files() {
                copy_file(&file, &root.path().join(file.file_name().unwrap_or_default()))?;
            }
            for (name, target) in sandbox.iter().flat_map(|sandbox| &sandbox.home_links) {
                make_link(target, &top.join(HOME).join(name))?;
            }
            io::Result::Ok(())
        };
        lay_out().with_context(cannot_write)?;
        let filled = fill(&top.join(FILES))?;

        let mut contents = BTreeMap::new();
        for entry in WalkDir::new(&top).min_depth(1) {
            let entry = entry?;
            contents.insert(entry.path().strip_prefix(&top)?.to_path_buf(), entry.metadata()?);
        }
        Ok((Copies { root, sandbox, contents, newest: AtomicUsize::new(0), idle: Mutex::default() }, filled))
    }

    /// Returns the folder that holds the master copy of the project's files.
    pub fn master(&self) -> PathBuf {
        self.top(0).join(FILES)
    }

    /// Makes a folder that all the project's runs can read.
    pub fn build_folder(&self) -> Result<TempFolder> {
        TempFolder::inside(self.root.path())
    }

    /// Returns the temporary paths that stand before the names of the project's files in a message.
    pub fn prefixes(&self) -> Vec<String> {
        let tops = (0..=self.newest.load(Ordering::Relaxed)).map(|number| self.top(number));
        let folders = tops.flat_map(|top| [top.join(FILES), top.join(HOME)]);
        folders.map(|folder| format!("{}{MAIN_SEPARATOR}", folder.display())).collect()
    }

    /// Returns a working copy that is the same as the master copy.
    pub fn check_out(&self) -> Result<WorkingCopy<'_>> {
        if let Some(top) = self.idle().pop() {
            return Ok(WorkingCopy { copies: self, top });
        }
        let top = self.top(self.newest.fetch_add(1, Ordering::Relaxed) + 1);
        self.restore(&top).with_context(cannot_write)?;
        Ok(WorkingCopy { copies: self, top })
    }

    /// Makes a working copy the same as the master copy, by replacing only what differs.
    fn restore(&self, top: &Path) -> Result<()> {
        fs::create_dir_all(top)?;
        os::allow_all_to_owner(top)?;
        let mut missing: BTreeMap<&Path, &Metadata> = self.contents.iter().map(|(name, it)| (&**name, it)).collect();
        let mut entries = WalkDir::new(top).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let name = entry.path().strip_prefix(top)?;
            let found = entry.metadata()?;
            if missing.get(name).is_some_and(|master| self.is_untouched(name, entry.path(), &found, master)) {
                missing.remove(name);
            } else if found.is_dir() {
                entries.skip_current_dir();
                remove_folder(entry.path())?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        for (name, master) in missing {
            interrupt::check()?;
            let source = self.top(0).join(name);
            if master.is_dir() {
                fs::create_dir(top.join(name))?;
            } else if master.is_symlink() {
                make_link(&fs::read_link(source)?, &top.join(name))?;
            } else {
                copy_file(&source, &top.join(name))?;
            }
        }
        Ok(())
    }

    fn is_untouched(&self, name: &Path, copy: &Path, found: &Metadata, master: &Metadata) -> bool {
        if found.file_type() != master.file_type() || found.permissions() != master.permissions() {
            return false;
        }
        if found.is_symlink() {
            return fs::read_link(copy).ok() == fs::read_link(self.top(0).join(name)).ok();
        }
        found.is_dir() || (is_as_copied(found) && found.len() == master.len())
    }

    fn top(&self, number: usize) -> PathBuf {
        self.root.path().join(number.to_string())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WorkingCopy<'_> {
    /// Translates a path in the master copy to the same place in this copy. Any other path stays as it is.
    pub fn path_of(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(self.copies.top(0)) {
            Ok(name) => self.top.iter().chain(name).collect(),
            Err(_) => path.to_path_buf(),
        }
    }

    /// Returns the run's home and temporary folder. Without a sandbox there is none, and the run uses the user's.
    pub fn home(&self) -> Option<PathBuf> {
        self.copies.sandbox.is_some().then(|| self.top.join(HOME))
    }

    /// Returns what a run in this copy may read and write, if there is a sandbox.
    pub fn confinement(&self) -> Option<Confinement> {
        let mut readable = self.copies.sandbox.as_ref()?.readable.clone();
        readable.push(self.copies.root.path().to_path_buf());
        Some(Confinement { readable, writable: vec![self.top.clone()] })
    }

    pub fn prefixes(&self) -> Vec<String> {
        self.copies.prefixes()
    }

    /// Returns whether a file in this copy has grown to [`LARGEST_FILE_MIB`].
    pub fn has_full_file(&self) -> bool {
        let mut entries = WalkDir::new(&self.top).into_iter().flatten();
        entries.any(|entry| entry.metadata().is_ok_and(|file| file.len() >= LARGEST_FILE_MIB << 20))
    }
}

impl Drop for WorkingCopy<'_> {
    /// Cleans the copy at once, so that the room that a run took is free for everyone else.
    fn drop(&mut self) {
        check_for_a_shortage();
        if self.copies.restore(&self.top).is_ok() {
            self.copies.idle().push(self.top.clone());
        } else {
            let _ = remove_folder(&self.top);
        }
    }
}

//! Temporary folders, and the room that is left for them on the disk.

use super::obstacle::Obstacle;
use super::os;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, fs, io};

/// With less room than this, a compiler or a program may fail through no fault of its own.
const ROOM_TO_WORK_MIB: u64 = 64;
const MAKE_ROOM: &str = "Make room there, or set TMPDIR to another folder";

static SHORTAGES: AtomicU64 = AtomicU64::new(0);

/// A folder that is removed when this is dropped, whatever permissions a program has set inside it.
///
/// The path is absolute and has no links in it, so it equals the path that a program finds for itself.
pub struct TempFolder(PathBuf);

impl TempFolder {
    pub fn new() -> Result<TempFolder> {
        TempFolder::inside(&env::temp_dir())
    }

    pub fn inside(parent: &Path) -> Result<TempFolder> {
        let make = || tempfile::Builder::new().prefix("tumble-").tempdir_in(fs::canonicalize(parent)?);
        Ok(TempFolder(make().with_context(cannot_write)?.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        check_for_a_shortage();
        let _ = remove_folder(&self.0);
    }
}

/// Returns the context for an error in writing a temporary file.
pub fn cannot_write() -> String {
    format!("cannot write in {}", env::temp_dir().display())
}

/// Removes a folder with all that is in it, even if a program has made parts of it read-only.
pub fn remove_folder(folder: &Path) -> io::Result<()> {
    if fs::remove_dir_all(folder).is_ok() {
        return Ok(());
    }
    let mut locked = vec![folder.to_path_buf()];
    while let Some(folder) = locked.pop() {
        os::allow_all_to_owner(&folder)?;
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                locked.push(entry.path());
            }
        }
    }
    fs::remove_dir_all(folder)
}

/// Fails if the temporary folder's disk is nearly full, and counts that as one of the [`shortages`].
pub fn ensure_room() -> Result<(), Obstacle> {
    let folder = env::temp_dir();
    let Some(free) = os::free_mib(&folder).filter(|&free| free < ROOM_TO_WORK_MIB) else { return Ok(()) };
    SHORTAGES.fetch_add(1, Ordering::Relaxed);
    let cause = format!("only {free} MiB were free in {}", folder.display());
    Err(Obstacle::new(cause, MAKE_ROOM))
}

/// Returns the obstacle if an error in writing a temporary file came from a full disk or quota.
pub fn lack_of_room(error: &anyhow::Error) -> Option<Obstacle> {
    let cause = error.downcast_ref::<io::Error>()?;
    let is_full = matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded);
    is_full.then(|| Obstacle::new(format!("{}: {cause}", cannot_write()), MAKE_ROOM))
}

/// Counts a shortage if there is one now. This is called before anything is cleaned up, so that none goes unseen.
pub fn check_for_a_shortage() {
    let _ = ensure_room();
}

/// Returns how often the disk has been found nearly full. Work during which this number grew may have been spoiled.
pub fn shortages() -> u64 {
    SHORTAGES.load(Ordering::Relaxed)
}

//! How a user singles out one program of a folder, so that it runs in place.

use super::archive::is_zip;
use super::target::Named;
use std::fmt;
use std::path::{Path, PathBuf};

/// One program of a folder, as `--main` names it.
#[derive(Debug)]
pub struct Selection {
    pub folder: PathBuf,
    /// The values of `--main`, which are paths in the folder.
    pub mains: Vec<PathBuf>,
    /// The folder that the program starts in, relative to `folder`.
    pub start: PathBuf,
}

impl Selection {
    /// Selects the program that these files of a folder make, and starts it at the top.
    pub fn new(folder: &Path, files: impl IntoIterator<Item = impl AsRef<Path>>) -> Selection {
        let relative = |file: &Path| file.strip_prefix(folder).unwrap_or(file).to_path_buf();
        let mains = files.into_iter().map(|file| relative(file.as_ref())).collect();
        Selection { folder: folder.into(), mains, start: PathBuf::new() }
    }

    /// Returns whether the program is inside a zip, where it cannot run in place.
    pub fn is_in_a_zip(&self) -> bool {
        let is_a_zip = |path: &Path| is_zip(path) && path.is_file();
        self.mains.iter().any(|main| self.folder.join(main).ancestors().any(is_a_zip))
    }
}

/// The error for a folder that cannot be judged as a whole, with the programs that the user could choose instead.
#[derive(Debug)]
pub struct Unchosen {
    pub cause: anyhow::Error,
    pub candidates: Vec<Selection>,
    /// The folder's name in `--bot`, if it was given in that way.
    pub label: Option<String>,
}

impl Unchosen {
    pub fn new(named: &Named, cause: anyhow::Error, candidates: Vec<Selection>) -> Unchosen {
        Unchosen { cause, candidates, label: named.label.clone() }
    }
}

impl fmt::Display for Unchosen {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:#}", self.cause)
    }
}

impl std::error::Error for Unchosen {}

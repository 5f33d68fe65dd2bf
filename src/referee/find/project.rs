//! The files of one folder or one student.

use super::kind::looks_executable;
use crate::referee::languages::Languages;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct Project {
    pub top: PathBuf,
    /// Every path starts with `top`.
    pub files: Vec<PathBuf>,
    /// The files that may be a program or a part of one: sources, scripts, executables and build files.
    pub code: Vec<PathBuf>,
    /// The files that `--main` names. If there are none, every program counts.
    pub chosen: BTreeSet<PathBuf>,
}

impl Project {
    /// `mains` are the values of `--main`.
    pub fn new(top: PathBuf, files: Vec<PathBuf>, mains: &[PathBuf], languages: &Languages) -> Project {
        let chosen = mains.iter().flat_map(|main| named_by(main, &top, &files)).cloned().collect();
        let is_code = |file: &&PathBuf| languages.of(file).is_some() || looks_executable(file);
        let code = files.iter().filter(is_code).cloned().collect();
        Project { top, files, code, chosen }
    }

    pub fn is_chosen(&self) -> bool {
        !self.chosen.is_empty()
    }

    /// Returns the folders that hold a file, from its own up to the project's top.
    pub fn folders_around<'a>(&self, file: &'a Path) -> Vec<&'a Path> {
        file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.top)).collect()
    }
}

/// Returns a key that sorts files by how near they are to `origin`. Its own folder comes first, then the folders
/// below that, and then the folders beside it.
pub fn distance(origin: &Path, file: &Path) -> impl Ord + use<> {
    let folder = origin.parent().unwrap_or(origin);
    let shared = folder.iter().zip(file).take_while(|(a, b)| a == b).count();
    (Reverse(shared), file.iter().count())
}

/// Returns the file whose path in the project is `main`, or else all the files whose paths end in `main`.
fn named_by<'a>(main: &Path, top: &Path, files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    match files.iter().find(|file| **file == top.join(main)) {
        Some(exact) => vec![exact],
        None => files.iter().filter(|file| file.ends_with(main)).collect(),
    }
}

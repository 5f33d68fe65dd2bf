//! A folder that holds programs.

use super::kind::looks_executable;
use crate::referee::languages::Languages;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct Project {
    pub top: PathBuf,
    /// Every path starts with `top`.
    pub files: Vec<PathBuf>,
    /// The sources, scripts, executables and build files.
    pub candidates: Vec<PathBuf>,
    /// Whether `--main` has chosen them.
    pub is_chosen: bool,
}

impl Project {
    /// `mains` are the values of `--main`. If they name none of the files, they change nothing.
    pub fn new(top: PathBuf, files: Vec<PathBuf>, mains: &[PathBuf], languages: &Languages) -> Project {
        let mut candidates: BTreeSet<&PathBuf> = mains.iter().flat_map(|main| named_by(main, &top, &files)).collect();
        let is_chosen = !candidates.is_empty();
        if !is_chosen {
            candidates.extend(files.iter().filter(|file| languages.of(file).is_some() || looks_executable(file)));
        }
        let candidates = candidates.into_iter().cloned().collect();
        Project { top, files, candidates, is_chosen }
    }

    /// The folders that hold a file: its own, and each above it up to the top.
    pub fn folders_around<'a>(&self, file: &'a Path) -> Vec<&'a Path> {
        file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.top)).collect()
    }

    /// What to try building a program with: all of `parts`, those in each smaller folder around it,
    /// those beside it, and none. More comes before fewer, since a part may stand in for a function of the system's.
    pub fn choices_of_parts<'a>(&self, main: &Path, parts: &[&'a Path]) -> Vec<Vec<&'a Path>> {
        let parts = parts.iter().copied();
        let mut choices: Vec<Vec<&Path>> = Vec::new();
        for folder in self.folders_around(main).into_iter().rev() {
            choices.push(parts.clone().filter(|part| part.starts_with(folder)).collect());
        }
        choices.push(parts.filter(|part| part.parent() == main.parent()).collect());
        choices.push(Vec::new());
        choices.dedup();
        choices
    }

    /// Every folder in it, the nearest to a file first.
    pub fn folders_from(&self, main: &Path) -> Vec<&Path> {
        let folders: BTreeSet<&Path> = self.files.iter().flat_map(|file| self.folders_around(file)).collect();
        let mut folders = Vec::from_iter(folders);
        folders.sort_by_key(|folder| Reverse(folder.iter().zip(main).take_while(|(a, b)| a == b).count()));
        folders
    }
}

/// The file with just that path, or else all whose paths end in it.
fn named_by<'a>(main: &Path, top: &Path, files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    match files.iter().find(|file| **file == top.join(main)) {
        Some(exact) => vec![exact],
        None => files.iter().filter(|file| file.ends_with(main)).collect(),
    }
}

//! A folder's files, by the part that each plays.

use super::kind::looks_executable;
use super::source::Source;
use crate::referee::languages::{Language, Languages};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct Project {
    pub top: PathBuf,
    /// Every path starts with `top`.
    pub files: Vec<PathBuf>,
    /// The scripts, executables, build files and sources that have `main`. Only a run tells which are modules.
    pub programs: Vec<PathBuf>,
    /// Whether `--main` has chosen them.
    pub is_chosen: bool,
    /// The sources that have no `main`.
    parts: Vec<PathBuf>,
}

impl Project {
    /// `mains` are the values of `--main`. If they name none of the files, they change nothing.
    pub fn new(top: PathBuf, files: Vec<PathBuf>, mains: &[PathBuf], languages: &Languages) -> Project {
        let mut programs = Vec::new();
        let mut parts = Vec::new();
        for file in &files {
            match languages.of(file) {
                Some(language) if is_a_part(file, language) => parts.push(file.clone()),
                None if !looks_executable(file) => {}
                _ => programs.push(file.clone()),
            }
        }
        // The compiler says best what is wrong with these.
        if programs.is_empty() {
            programs.clone_from(&parts);
        }

        let chosen: BTreeSet<&PathBuf> = mains.iter().flat_map(|main| named_by(main, &top, &files)).collect();
        let is_chosen = !chosen.is_empty();
        if is_chosen {
            programs = chosen.into_iter().cloned().collect();
        }
        Project { top, files, programs, is_chosen, parts }
    }

    /// The folders that hold a file: its own, and each above it up to the top.
    pub fn folders_around<'a>(&self, file: &'a Path) -> Vec<&'a Path> {
        file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.top)).collect()
    }

    /// The parts that a program's compiler can take.
    pub fn parts_for(&self, main: &Path, language: &Language) -> Vec<&Path> {
        self.parts.iter().map(PathBuf::as_path).filter(|&part| part != main && language.links_with(part)).collect()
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

/// One that cannot be read is a program, so that it is reported.
fn is_a_part(file: &Path, language: &Language) -> bool {
    !language.is_script() && Source::read(file).is_ok_and(|source| !source.has_main(language))
}

/// The file with just that path, or else all whose paths end in it.
fn named_by<'a>(main: &Path, top: &Path, files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    match files.iter().find(|file| **file == top.join(main)) {
        Some(exact) => vec![exact],
        None => files.iter().filter(|file| file.ends_with(main)).collect(),
    }
}

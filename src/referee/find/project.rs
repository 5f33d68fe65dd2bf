//! The files of one folder or one student.

use super::kind::can_be_built_or_run;
use crate::referee::languages::Languages;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Project {
    pub top: PathBuf,
    /// Every path starts with `top`.
    pub files: Vec<PathBuf>,
    /// The files that may be a program or a part of one: sources, scripts, executables and build files.
    pub code: Vec<PathBuf>,
    /// The files that `--main` names. If there are none, every program counts.
    pub chosen: BTreeSet<PathBuf>,
    /// The artifacts that `--main` names, as it names `bot` in `--main 'Makefile (bot)'`.
    pub chosen_artifacts: BTreeSet<OsString>,
}

impl Project {
    /// `mains` are the values of `--main`.
    pub fn new(top: PathBuf, files: Vec<PathBuf>, mains: &[PathBuf], languages: &Languages) -> Project {
        let mut chosen = BTreeSet::new();
        let mut chosen_artifacts = BTreeSet::new();
        for main in mains {
            let (file, artifact) = file_and_artifact(main, languages);
            chosen.extend(named_by(file, &top, &files).into_iter().cloned());
            chosen_artifacts.extend(artifact);
        }
        let code = files.iter().filter(|file| can_be_built_or_run(file, languages)).cloned().collect();
        Project { top, files, code, chosen, chosen_artifacts }
    }

    /// Returns the files that one value of `--main` fits.
    pub fn files_called(&self, main: &Path, languages: &Languages) -> Vec<&PathBuf> {
        named_by(file_and_artifact(main, languages).0, &self.top, &self.files)
    }

    /// Returns the files to make programs of: those that `--main` names, or else all the code.
    pub fn wanted(&self) -> Vec<&PathBuf> {
        if self.is_chosen() {
            self.chosen.iter().collect()
        } else {
            self.code.iter().collect()
        }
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

/// Splits a value of `--main` such as `Makefile (bot)`. Any other value is only a file.
fn file_and_artifact<'a>(main: &'a Path, languages: &Languages) -> (&'a Path, Option<OsString>) {
    match main.to_str().and_then(|main| main.strip_suffix(')')?.rsplit_once(" (")) {
        Some((file, artifact)) if languages.for_program(Path::new(file)).is_build_tool() => {
            (Path::new(file), Some(artifact.into()))
        }
        _ => (main, None),
    }
}

/// Returns the file whose path in the project is `main`, or else all the files whose paths end in `main`.
fn named_by<'a>(main: &Path, top: &Path, files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    match files.iter().find(|file| **file == top.join(main)) {
        Some(exact) => vec![exact],
        None => files.iter().filter(|file| file.ends_with(main)).collect(),
    }
}

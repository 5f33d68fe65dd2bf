//! The programs that a user names: files, folders of them, and commands.

use super::command::{self, looks_executable};
use super::folder::files_in;
use super::source::{modules_of, SourceFile};
use super::{Found, Sources};
use crate::referee::languages::Languages;
use crate::referee::run::program::Command;
use crate::text::path_text;
use anyhow::Result;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Named {
    /// What reports and results call it.
    pub name: String,
    /// Its source or its executable, unless it is a command.
    pub file: Option<PathBuf>,
    /// The file or the tool, with its arguments.
    pub command: Command,
}

impl Named {
    pub fn file(path: PathBuf, arguments: &[OsString]) -> Named {
        Named { name: path_text(&path), command: Command::new(&path, arguments), file: Some(path) }
    }

    pub fn command(command: Command) -> Named {
        Named { name: command.line(), file: None, command }
    }

    /// Every file that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = command::files_among(&self.command.arguments);
        match &self.file {
            Some(file) => files.push(file.clone()),
            None => files.extend(which::which(&self.command.path)),
        }
        files
    }

    pub fn find<'a>(&self, languages: &'a Languages) -> Result<Found<'a>> {
        let Some(file) = &self.file else { return Ok(Found::Command(self.command.clone())) };
        if let Some(language) = languages.of(file) {
            return Ok(Found::Sources(Sources::around(SourceFile::read(file, language)?)));
        }
        // A bare name would be looked for on the PATH.
        let path = if file.components().count() > 1 { file.clone() } else { Path::new(".").join(file) };
        command::check(&Command::new(&path, &[]), languages)?;
        Ok(Found::Command(Command::new(path, &self.command.arguments)))
    }
}

/// The files in a folder, by the part that each plays.
#[derive(Default)]
pub struct Contents {
    /// The executables, and the sources that are not modules.
    pub programs: Vec<PathBuf>,
    /// The sources that have no `main`, and that another imports.
    pub modules: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
}

impl Contents {
    pub fn of(folder: &Path, languages: &Languages) -> Result<Contents> {
        let files = files_in(folder)?;
        let sources: Vec<PathBuf> = files.iter().filter(|file| languages.of(file).is_some()).cloned().collect();
        let mut modules = modules_of(&sources, &sources, languages);
        // Sources that only import each other are all there is to judge.
        if modules.len() == sources.len() {
            modules.clear();
        }
        let mut contents = Contents::default();
        for file in files {
            if modules.contains(&file) {
                contents.modules.push(file);
            } else if languages.of(&file).is_some() || looks_executable(&file) {
                contents.programs.push(file);
            } else {
                contents.others.push(file);
            }
        }
        Ok(contents)
    }
}

//! What a user names to be judged: a file, a folder or a command.

use super::command::files_among;
use super::folder::files_in;
use super::project::Project;
use crate::referee::languages::Languages;
use crate::referee::run::program::Command;
use anyhow::{ensure, Context, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Named {
    pub target: Target,
    pub arguments: Vec<OsString>,
    /// What to call it, if the user has said.
    pub label: Option<String>,
}

pub enum Target {
    /// A program by itself.
    File(PathBuf),
    Folder(Project),
    /// Its first word.
    Command(OsString),
}

impl Named {
    /// `mains` are the values of `--main`.
    pub fn path(path: &Path, arguments: &[OsString], mains: &[PathBuf], languages: &Languages) -> Result<Named> {
        path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        let folder = |top: &Path, mains: &[PathBuf]| {
            let project = Project::new(top.into(), files_in(top)?, mains, languages);
            let name = top.display();
            ensure!(!project.candidates.is_empty(), "{name} holds no program in a language that tumble builds");
            Ok(Target::Folder(project))
        };
        let target = match (languages.of(path), path.parent(), path.file_name()) {
            _ if path.is_dir() => folder(path, mains)?,
            // A build file is nothing without its folder.
            (Some(language), Some(parent), Some(name)) if language.is_build_tool() => {
                folder(if parent == Path::new("") { Path::new(".") } else { parent }, &[name.into()])?
            }
            _ => Target::File(path.into()),
        };
        Ok(Named { target, arguments: arguments.to_vec(), label: None })
    }

    pub fn command(command: Command) -> Named {
        Named { target: Target::Command(command.path), arguments: command.arguments, label: None }
    }

    pub fn project(&self) -> Option<&Project> {
        match &self.target {
            Target::Folder(project) => Some(project),
            _ => None,
        }
    }

    /// Every file that it is known to read.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = files_among(&self.arguments);
        match &self.target {
            Target::File(file) => files.push(file.clone()),
            Target::Folder(project) => files.extend_from_slice(&project.candidates),
            Target::Command(tool) => files.extend(which::which(tool)),
        }
        files
    }
}

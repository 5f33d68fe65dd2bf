//! What a user names to be judged: a file, a folder, a zip or a command.

use super::archive::is_zip;
use super::command::files_among;
use super::folder::files_in;
use super::project::Project;
use crate::referee::languages::Languages;
use crate::referee::run::program::Command;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A target, with the arguments that its programs are to get.
pub struct Named {
    pub target: Target,
    pub arguments: Vec<OsString>,
    /// What to call its program, if the user has said.
    pub label: Option<String>,
}

pub enum Target {
    /// A program that is built by itself.
    File(PathBuf),
    Folder(Project),
    /// A build file, with the rest of its folder.
    BuildFile {
        project: Project,
        name: PathBuf,
    },
    Zip(PathBuf),
    /// The first word of a command.
    Command(OsString),
}

impl Named {
    /// `mains` are the values of `--main`.
    pub fn path(path: &Path, arguments: &[OsString], mains: &[PathBuf], languages: &Languages) -> Result<Named> {
        path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        let project =
            |top: &Path, mains: &[PathBuf]| anyhow::Ok(Project::new(top.into(), files_in(top)?, mains, languages));
        let target = match (languages.of(path), path.parent(), path.file_name()) {
            _ if path.is_dir() => Target::Folder(project(path, mains)?),
            _ if is_zip(path) => Target::Zip(path.into()),
            // A build file needs the rest of its folder, so it is taken as that folder's `--main`.
            (Some(language), Some(parent), Some(name)) if language.is_build_tool() => {
                let top = if parent == Path::new("") { Path::new(".") } else { parent };
                Target::BuildFile { project: project(top, &[name.into()])?, name: name.into() }
            }
            _ => Target::File(path.into()),
        };
        Ok(Named { target, arguments: arguments.to_vec(), label: None })
    }

    pub fn command(command: Command) -> Named {
        Named { target: Target::Command(command.path), arguments: command.arguments, label: None }
    }

    /// Returns the folder or the zip that was named, if one was.
    pub fn folder(&self) -> Option<&Path> {
        match &self.target {
            Target::Folder(project) | Target::BuildFile { project, .. } => Some(&project.top),
            Target::Zip(zip) => Some(zip),
            Target::File(_) | Target::Command(_) => None,
        }
    }

    /// Returns every file that the target is known to read.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = files_among(&self.arguments);
        match &self.target {
            Target::File(file) | Target::Zip(file) => files.push(file.clone()),
            Target::Folder(project) | Target::BuildFile { project, .. } => {
                files.extend(project.code.iter().chain(&project.chosen).cloned());
                files.extend(project.files.iter().filter(|file| is_zip(file)).cloned());
            }
            Target::Command(tool) => files.extend(which::which(tool)),
        }
        files
    }
}

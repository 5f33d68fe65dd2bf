//! Which of a project's files are programs, and which are only parts of them.

use super::Builder;
use crate::referee::find::kind::looks_executable;
use crate::referee::find::source::Source;
use crate::referee::languages::Language;
use crate::referee::run::batch;
use anyhow::Result;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Roles {
    /// The scripts, executables, build files and sources that have `main`. Only a run tells which are modules.
    pub programs: Vec<PathBuf>,
    pub parts: Vec<Part>,
}

/// A source that has no `main`.
pub struct Part {
    pub path: PathBuf,
    /// It does not compile, as when it is a test whose framework is not here.
    pub is_broken: bool,
}

impl Builder<'_> {
    pub fn roles(&self, jobs: usize) -> Result<Roles> {
        let Some(project) = self.project else { return Ok(Roles::default()) };
        let everything = project.candidates.clone();
        let takes_parts = |file: &PathBuf| self.languages.of(file).is_some_and(|language| language.links());
        let is_settled = if project.is_chosen { !everything.iter().any(takes_parts) } else { everything.len() == 1 };
        if is_settled {
            return Ok(Roles { programs: everything, parts: Vec::new() });
        }

        let parts =
            Vec::from_iter(batch::map(&project.files, jobs, |file| self.as_a_part(file))?.into_iter().flatten());
        let without_main: HashSet<&PathBuf> = parts.iter().map(|part| &part.path).collect();
        let programs: Vec<PathBuf> = everything.iter().filter(|file| !without_main.contains(file)).cloned().collect();
        // If nothing has `main`, the compiler says best what is wrong.
        Ok(Roles { programs: if project.is_chosen || programs.is_empty() { everything } else { programs }, parts })
    }

    /// The compiler is asked if it can be, since `main` may lie under an `#if`, or come from a header.
    fn as_a_part(&self, file: &Path) -> Option<Part> {
        let language = self.languages.of(file).filter(|language| !language.is_script())?;
        let answer = language.to_assembly.as_ref().map(|options| self.defines_main(file, language, options));
        let has_main = match answer {
            Some(Some(has_main)) => has_main,
            // One that cannot be read is a program, so that it is reported.
            _ => Source::read(file).ok()?.has_main(language),
        };
        (!has_main).then(|| Part { path: file.into(), is_broken: answer == Some(None) })
    }

    /// None if it does not compile.
    fn defines_main(&self, file: &Path, language: &Language, options: &[String]) -> Option<bool> {
        let compiled = self.compile(file, &[], language, options).ok().filter(|it| it.outcome.is_ok())?;
        let is_the_label = |line: &[u8]| line.starts_with(b"main:") || line.starts_with(b"_main:");
        let has_label =
            |output: &Path| fs::read(output).is_ok_and(|text| text.split(|&b| b == b'\n').any(is_the_label));
        let mut outputs = compiled.folder.path().read_dir().ok()?.flatten().map(|entry| entry.path());
        // A coach's own command may pass over the options, and link.
        Some(outputs.any(|output| looks_executable(&output) || has_label(&output)))
    }
}

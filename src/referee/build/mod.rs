//! From a file to the programs that it makes, by the table of languages.

mod compile;
pub mod error;
mod launch;
pub mod roles;
mod sample;
mod start;

use super::find::command;
use super::find::kind::looks_executable;
use super::find::project::Project;
use super::languages::{Language, Languages, EXECUTABLE};
use super::run::copies::{is_as_copied, Copies};
use super::run::os;
use super::run::program::{Command, Limits, Program};
use anyhow::{bail, Result};
use compile::Compiled;
use error::{BuildFailure, CompileError};
use roles::Part;
use start::Built;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

pub use sample::Toolchain;

/// With less room than this on the disk, a failed build says nothing about its source.
const ROOM_TO_BUILD_MIB: u64 = 64;

/// Where and how programs are built.
pub struct Builder<'a> {
    pub languages: &'a Languages,
    pub limits: Limits,
    /// None for a file that was named by itself.
    pub project: Option<&'a Project>,
    /// None for the caller's own files.
    pub copies: Option<&'a Arc<Copies>>,
    pub arguments: &'a [OsString],
}

/// How a program was made. Its paths are as its author knows them.
#[derive(Clone, Default)]
pub struct BuildNotes {
    /// The other sources that the compiler or the build tool was given.
    pub parts: Vec<PathBuf>,
    /// Which it is, if a build file makes several.
    pub product: Option<OsString>,
    /// The folder that a student's program starts in, unless that is its own.
    pub start: Option<PathBuf>,
    /// Its language, and the compiler or interpreter with its flags.
    pub tool: Option<String>,
    /// What the compiler wrote, if it warned.
    pub warnings: Option<String>,
}

impl Builder<'_> {
    pub fn toolchain(&self, main: &Path) -> Toolchain {
        Toolchain {
            language: Arc::clone(self.languages.of(main).unwrap_or(&EXECUTABLE)),
            limits: self.limits,
            sandbox: self.copies.and_then(|copies| copies.sandbox.clone()),
        }
    }

    /// A file as its author knows it.
    pub fn name_of<'p>(&self, file: &'p Path) -> &'p Path {
        self.copies.and_then(|copies| file.strip_prefix(copies.original()).ok()).unwrap_or(file)
    }

    /// A message, with its files as their author knows them.
    pub fn tidied(&self, mut text: String) -> String {
        for prefix in self.copies.iter().flat_map(|copies| copies.prefixes()) {
            text = text.replace(&prefix, "");
        }
        text
    }

    /// A build file may make any number of programs. A student's comes once for each folder that it may start in.
    pub fn build(&self, main: &Path, parts: &[Part]) -> Result<Vec<(Program, BuildNotes)>, BuildFailure> {
        if self.languages.of(main).is_none() {
            // A bare name would be looked for on the PATH.
            let path = if main.components().count() > 1 { main.into() } else { Path::new(".").join(main) };
            command::check(&Command::new(path, &[]), self.languages)?;
        }
        let toolchain = self.toolchain(main);
        let built = self.build_in(&toolchain.language, main, parts);
        if let Err(BuildFailure::Source(error)) = &built {
            ensure_nothing_was_lacking(error, &toolchain.language)?;
            toolchain.check()?;
        }
        built
    }

    fn build_in(
        &self,
        language: &Language,
        main: &Path,
        parts: &[Part],
    ) -> Result<Vec<(Program, BuildNotes)>, BuildFailure> {
        let run = language.run.with_tool_chosen()?;
        let (Compiled { folder, values, compiler, outcome }, parts) = self.compile_with_parts(main, parts, language)?;
        let products = if language.is_build_tool() { products(folder.path(), language) } else { vec![main.into()] };
        let message = match outcome {
            Ok(message) => message,
            // A Makefile may go on to something that fails, such as a run without its input.
            Err(error) if language.is_build_tool() && !products.is_empty() => error.message,
            Err(error) => return Err(BuildFailure::Source(error)),
        };
        let tool = compiler.as_ref().filter(|_| run.starts_an_artifact()).unwrap_or(&run).gist();
        let parts = if language.is_build_tool() { self.sources_under(main) } else { parts };
        let notes = BuildNotes {
            parts: parts.iter().map(|part| self.name_of(part).into()).collect(),
            tool: self.languages.of(main).map(|language| format!("{}: {tool}", language.name)),
            warnings: message.to_lowercase().contains("warning:").then_some(message),
            ..BuildNotes::default()
        };

        let folder = Arc::new(folder);
        let mut programs = Vec::new();
        for product in &products {
            let mut built = Built {
                main,
                language,
                run: &run,
                values: values.clone(),
                folder: Arc::clone(&folder),
                notes: notes.clone(),
            };
            built.values.insert("{product}", vec![product.into()]);
            built.notes.product = product.file_name().filter(|_| products.len() > 1).map(OsString::from);
            programs.extend(self.starts(&built)?);
        }
        Ok(programs)
    }

    /// With all the project's parts, or else with fewer. If nothing works, the first error says most.
    fn compile_with_parts<'p>(
        &self,
        main: &Path,
        parts: &'p [Part],
        language: &Language,
    ) -> Result<(Compiled, Vec<&'p Path>), BuildFailure> {
        let parts = parts.iter().filter(|part| part.path != main && language.links_with(&part.path));
        let all: Vec<&Path> = parts.clone().map(|part| &*part.path).collect();
        let first = self.compile(main, &all, language, &[])?;
        let is_refused = first.outcome.as_ref().is_err_and(|error| error.is_refusal);
        let Some(project) = self.project.filter(|_| is_refused) else { return Ok((first, all)) };

        let sound: Vec<&Path> = parts.filter(|part| !part.is_broken).map(|part| &*part.path).collect();
        for parts in project.choices_of_parts(main, &sound).into_iter().filter(|parts| *parts != all) {
            let compiled = self.compile(main, &parts, language, &[])?;
            if compiled.outcome.is_ok() {
                return Ok((compiled, parts));
            }
        }
        Ok((first, all))
    }

    /// The sources of compiled languages in a build file's folder.
    fn sources_under(&self, build_file: &Path) -> Vec<&Path> {
        let files = self.project.iter().flat_map(|project| &project.files).map(PathBuf::as_path);
        let is_compiled = |file| self.languages.of(file).is_some_and(|it| !it.is_script() && !it.is_build_tool());
        files.filter(|&file| file.starts_with(build_file.with_file_name("")) && is_compiled(file)).collect()
    }
}

/// The programs that a build tool has left in a folder.
fn products(folder: &Path, language: &Language) -> Vec<PathBuf> {
    let mut products = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        let is_new = entry.metadata().is_ok_and(|file| file.is_file() && !is_as_copied(&file));
        let is_a_program = || match &language.products {
            Some(pattern) => pattern.0.is_match(&entry.path().to_string_lossy()),
            None => looks_executable(entry.path()),
        };
        if is_new && is_a_program() {
            products.push(entry.into_path());
        }
    }
    products
}

fn ensure_nothing_was_lacking(error: &CompileError, language: &Language) -> Result<()> {
    if language.missing.as_ref().is_some_and(|missing| missing.0.is_match(&error.message)) {
        bail!("this machine lacks something that it needs: {}", error.gist());
    }
    let folder = env::temp_dir();
    match os::free_mib(&folder) {
        Some(free) if free < ROOM_TO_BUILD_MIB => {
            bail!("the build failed with only {free} MiB free in {}: {}", folder.display(), error.gist())
        }
        _ => Ok(()),
    }
}

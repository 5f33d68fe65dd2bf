//! Turns files into programs that can be started, by the table of languages.
//!
//! [`Builder::plans`] works out which programs a project has, and which sources go into each. It runs nothing but the
//! C and C++ compilers. [`Builder::build`] then carries out one plan.

mod cache;
mod compile;
pub mod error;
mod headers;
mod launch;
mod left_files;
mod mirror;
mod objects;
pub mod plan;
mod resolve;
mod sample;
mod start;

use super::find::command;
use super::find::kind::looks_executable;
use super::find::project::Project;
use super::find::submission::Submission;
use super::languages::{Language, Languages};
use super::run::copies::{is_as_copied, Copies};
use super::run::program::{Command, Limits, Program};
use super::run::temp::ensure_room;
use crate::text::path_text;
use compile::{Compiled, Step};
use error::{BuildFailure, CompileError};
use plan::{Method, Plan};
use start::Built;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

pub use resolve::MOST_CHOICES;
pub use sample::Toolchain;

/// Builds the programs of one file or one project.
#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub languages: &'a Languages,
    /// The limits of the programs. Compilers have their own.
    pub limits: Limits,
    pub site: Site<'a>,
    /// The arguments that each program gets.
    pub arguments: &'a [OsString],
    /// How many compilers or programs may run at a time.
    pub jobs: usize,
}

/// Where programs are built and run.
#[derive(Clone, Copy)]
pub enum Site<'a> {
    /// A file that the user named is built by itself, and runs in the user's folder.
    Alone,
    /// A program is built from the user's own project, and runs in the user's folder.
    InPlace(&'a Project),
    /// Every compiler and every run gets a fresh copy of the project.
    InCopy(&'a Submission),
}

/// How a program was made, for its report. Files are named as their author knows them.
#[derive(Clone, Default)]
pub struct BuildNotes {
    /// The other sources, headers and jars that went into the program. For a build file, these are the sources in its
    /// folder, which it need not all have used.
    pub parts: Vec<PathBuf>,
    /// The parts that tell this program from others that have the same main source.
    pub choice: Vec<PathBuf>,
    /// Whether its main source could be linked in more ways than [`MOST_CHOICES`].
    pub has_untried_choices: bool,
    /// The name of the artifact, if a build file makes several.
    pub artifact: Option<OsString>,
    /// The folder of a copy that the program starts in, relative to the top.
    pub start: Option<PathBuf>,
    /// The language, and the compiler or interpreter with its chief flags.
    pub tool: Option<String>,
    /// What the compiler wrote, if it warned.
    pub warnings: Option<String>,
}

/// The ways to start one program. They differ in the folder that it starts in, or in how it finds its imports.
pub type Starts = Vec<(Program, BuildNotes)>;

/// What came of a plan.
pub struct Made {
    /// Only a build file can make several programs, or none.
    pub programs: Vec<Starts>,
    /// The error of a build file that made some of its programs, but not all.
    pub partial_failure: Option<CompileError>,
}

impl<'a> Builder<'a> {
    pub fn project(&self) -> Option<&'a Project> {
        match self.site {
            Site::Alone => None,
            Site::InPlace(project) => Some(project),
            Site::InCopy(submission) => Some(&submission.project),
        }
    }

    pub fn copies(&self) -> Option<&'a Arc<Copies>> {
        match self.site {
            Site::Alone | Site::InPlace(_) => None,
            Site::InCopy(submission) => Some(&submission.copies),
        }
    }

    pub fn toolchain(&self, main: &Path) -> Toolchain {
        Toolchain {
            language: Arc::clone(self.languages.for_program(main)),
            limits: self.limits,
            sandbox: self.copies().and_then(|copies| copies.sandbox.clone()),
        }
    }

    /// Returns the name that a file's author knows it by.
    pub fn name_of(&self, file: &Path) -> PathBuf {
        match self.site {
            Site::Alone | Site::InPlace(_) => file.into(),
            Site::InCopy(submission) => submission.name_of(file),
        }
    }

    /// Rewrites a message so that it names files as their author does, and not by their temporary copies.
    pub fn tidied(&self, mut text: String) -> String {
        if let Site::InCopy(submission) = self.site {
            let shown_under = path_text(&submission.shown_under.join(""));
            for prefix in submission.copies.prefixes() {
                text = text.replace(&prefix, &shown_under);
            }
        }
        text
    }

    /// Carries out a plan. A failure is blamed on the source only if the disk has room and the language's sample works.
    pub fn build(&self, plan: &Plan) -> Result<Made, BuildFailure> {
        let main = &plan.main;
        if self.languages.of(main).is_none() {
            // A bare name would be looked for on the PATH.
            let path = if main.components().count() > 1 { main.clone() } else { Path::new(".").join(main) };
            command::check(&Command::new(path, &[]), self.languages)?;
        }
        let built = self.build_without_blame(plan);
        if matches!(built, Err(BuildFailure::Source(_))) {
            ensure_room().map_err(BuildFailure::Machine)?;
            self.toolchain(main).check().map_err(BuildFailure::Machine)?;
        }
        built
    }

    /// Returns what is known of a plan's program before it is built.
    fn notes_on(&self, plan: &Plan) -> BuildNotes {
        let language = self.languages.for_program(&plan.main);
        let mut parts = if language.is_build_tool() { self.sources_under(&plan.main) } else { plan.parts.clone() };
        let sources: Vec<&Path> = [&plan.main].into_iter().chain(&parts).map(PathBuf::as_path).collect();
        let headers = self.includes(&sources).files;
        parts.extend(headers.into_iter().chain(self.jars(language)));
        BuildNotes {
            parts: parts.iter().map(|part| self.name_of(part)).collect(),
            has_untried_choices: plan.has_untried_choices,
            ..BuildNotes::default()
        }
    }

    /// Returns the same for a plan that has failed. If it did not link, the sources that did not compile count among its
    /// parts, since its error starts with theirs.
    pub fn notes_on_a_failure(&self, plan: &Plan) -> BuildNotes {
        let mut notes = self.notes_on(plan);
        if let Method::Link(linking) = &plan.method {
            notes.parts.extend(linking.broken_parts.iter().map(|(part, _)| self.name_of(part)));
        }
        notes
    }

    fn build_without_blame(&self, plan: &Plan) -> Result<Made, BuildFailure> {
        let main = &*plan.main;
        let objects;
        let (language, step) = match &plan.method {
            Method::Compile => (self.languages.for_program(main), Step::Whole(&plan.parts)),
            Method::Link(linking) => {
                objects = linking.inputs();
                (linking.linker(), Step::Link(&objects))
            }
            Method::Fail(failure) => return Err(failure.clone()),
        };
        let run = language.run.with_tool_chosen()?;
        let Compiled { folder, values, compiler, outcome } = self.compile(main, language, step)?;
        let artifacts = if language.is_build_tool() { artifacts(folder.path(), language) } else { vec![main.into()] };
        let mut partial_failure = None;
        let message = match (outcome, &plan.method) {
            (Ok(message), Method::Link(linking)) => linking.compiler_messages() + &message,
            (Ok(message), _) => message,
            (Err(error), Method::Link(linking)) => return Err(BuildFailure::Source(linking.explain(error))),
            // A Makefile may build all its programs and then go on to something that fails, such as a run without
            // input.
            (Err(error), _) if language.is_build_tool() && !artifacts.is_empty() => {
                let mains = self.sources_under(main).iter().filter(|source| self.seems_a_program(source)).count();
                partial_failure = (artifacts.len() < mains).then(|| error.clone());
                error.message
            }
            (Err(error), _) => return Err(BuildFailure::Source(error)),
        };
        let tool = compiler.as_ref().filter(|_| run.starts_an_artifact()).unwrap_or(&run).summary();
        let notes = BuildNotes {
            tool: self.languages.of(main).map(|_| format!("{}: {tool}", language.name)),
            warnings: message.to_lowercase().contains("warning:").then_some(message),
            ..self.notes_on(plan)
        };

        let folder = Arc::new(folder);
        let needs_names = artifacts.len() > 1 || partial_failure.is_some();
        let mut programs = Vec::new();
        for artifact in &artifacts {
            let mut built =
                Built { main, language, run: &run, values: values.clone(), folder: &folder, notes: notes.clone() };
            built.values.insert("{product}", vec![artifact.into()]);
            built.notes.artifact = artifact.file_name().filter(|_| needs_names).map(OsString::from);
            programs.push(self.starts(&built)?);
        }
        Ok(Made { programs, partial_failure })
    }

    /// Returns the sources of compiled languages that are in a build file's folder or below it.
    fn sources_under(&self, build_file: &Path) -> Vec<PathBuf> {
        let folder = build_file.with_file_name("");
        let code = self.project().into_iter().flat_map(|project| &project.code);
        code.filter(|file| file.starts_with(&folder) && self.languages.for_program(file).is_compiled())
            .cloned()
            .collect()
    }
}

/// Returns the programs that a build tool has made in a folder.
fn artifacts(folder: &Path, language: &Language) -> Vec<PathBuf> {
    let mut artifacts = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        let is_new = entry.metadata().is_ok_and(|file| file.is_file() && !is_as_copied(&file));
        let is_a_program = || match &language.products {
            Some(pattern) => pattern.0.is_match(&entry.path().to_string_lossy()),
            None => looks_executable(entry.path()),
        };
        if is_new && is_a_program() {
            artifacts.push(entry.into_path());
        }
    }
    artifacts
}

//! Anyone who is judged: found and built, or with the reason why not.

use super::build::{build, check_tools, BuildFailure, CompileError};
use super::find::named::Named;
use super::find::student::{Chosen, Student};
use super::languages::{Language, Languages};
use super::run::os;
use super::run::outcome::Attempt;
use super::run::program::{Limits, Program};
use crate::verdict::Verdict;
use anyhow::{bail, Result};
use std::path::PathBuf;
use std::sync::Arc;

pub struct Entrant<P = Program> {
    /// What reports and results call it.
    pub name: String,
    /// None for a command, a built-in player, or a student who has no program.
    pub main: Option<MainFile>,
    pub readiness: Readiness<P>,
    pub limits: Limits,
}

/// The source or the executable that starts a program.
pub struct MainFile {
    /// Where the user has it.
    pub path: PathBuf,
    /// What its author calls it.
    pub name: PathBuf,
    /// Whether it was chosen among a student's sources.
    pub is_one_of_several: bool,
    language: Option<Arc<Language>>,
}

pub enum Readiness<P> {
    Ready(P),
    NotCompiled(CompileError),
    /// It cannot be judged here, for a reason that is no fault of its text.
    Unavailable(String),
}

impl From<Result<Program, BuildFailure>> for Readiness<Program> {
    fn from(built: Result<Program, BuildFailure>) -> Readiness<Program> {
        match built {
            Ok(program) => Readiness::Ready(program),
            Err(BuildFailure::Source(error)) => Readiness::NotCompiled(error),
            Err(BuildFailure::Machine(error)) => Readiness::Unavailable(format!("{error:#}")),
        }
    }
}

impl Entrant {
    pub fn named(named: &Named, languages: &Languages, limits: Limits) -> Entrant {
        let built = match named.find(languages) {
            Ok(found) => build(found, &named.command.arguments, limits),
            Err(error) => Err(error.into()),
        };
        let main = named.file.as_ref().map(|path| MainFile {
            path: path.clone(),
            name: path.clone(),
            is_one_of_several: false,
            language: languages.of(path).cloned(),
        });
        Entrant { name: named.name.clone(), main, readiness: built.into(), limits }
    }

    /// `mains` are the values of `--main`.
    pub fn student(student: &Student, mains: &[PathBuf], languages: &Languages, limits: Limits) -> Entrant {
        let (main, built) = match student.find(mains, languages) {
            Ok(Chosen { found, main, is_one_of_several }) => {
                let language = languages.of(&main.name).cloned();
                let main = MainFile { path: main.path, name: main.name, is_one_of_several, language };
                (Some(main), build(found, &[], limits))
            }
            Err(error) => (None, Err(error.into())),
        };
        Entrant { name: student.name.clone(), main, readiness: built.into(), limits }
    }
}

impl<P> Entrant<P> {
    pub fn ready(name: String, player: P, limits: Limits) -> Entrant<P> {
        Entrant { name, main: None, readiness: Readiness::Ready(player), limits }
    }

    pub fn player(&self) -> Option<&P> {
        match &self.readiness {
            Readiness::Ready(player) => Some(player),
            _ => None,
        }
    }

    pub fn map<Q>(self, change: impl FnOnce(P) -> Q) -> Entrant<Q> {
        let readiness = match self.readiness {
            Readiness::Ready(player) => Readiness::Ready(change(player)),
            Readiness::NotCompiled(error) => Readiness::NotCompiled(error),
            Readiness::Unavailable(why) => Readiness::Unavailable(why),
        };
        Entrant { name: self.name, main: self.main, readiness, limits: self.limits }
    }

    /// Its attempt, unless that crashed as a right program could on this machine.
    pub fn vouch_for<T>(&self, attempt: Attempt<T>) -> Result<Attempt<T>> {
        if attempt.verdict() != Verdict::RuntimeError {
            return Ok(attempt);
        }
        if let Some(shortage) = stack_shortage(self.limits) {
            if attempt.run.may_have_overflowed() {
                bail!("it crashed, perhaps only because {shortage}");
            }
        }
        if let Some(MainFile { language: Some(language), .. }) = &self.main {
            check_tools(language, self.limits)?;
        }
        Ok(attempt)
    }
}

/// What to say if programs cannot have the stack that they are promised.
pub fn stack_shortage(limits: Limits) -> Option<String> {
    let most = os::largest_stack_mib()?;
    let promised = limits.stack_mib();
    if most >= promised {
        return None;
    }
    Some(format!("the stack is limited to {most} MiB here, where programs should have {promised} MiB (see ulimit -Hs)"))
}

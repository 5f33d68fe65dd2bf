//! Anyone who is judged: found and built, or with the reason why not.

use super::build::error::{BuildFailure, CompileError};
use super::build::roles::Part;
use super::build::{BuildNotes, Builder, Toolchain};
use super::languages::Language;
use super::run::os::{self, Process};
use super::run::outcome::Attempt;
use super::run::program::{Limits, Program};
use crate::text::path_text;
use crate::verdict::Verdict;
use anyhow::{bail, Result};
use std::io::Read;
use std::path::{Path, PathBuf};

pub struct Entrant<P = Program> {
    /// What reports and results call it.
    pub name: String,
    /// None for a command, a built-in player, or a student who has no program.
    pub origin: Option<Origin>,
    pub readiness: Readiness<P>,
    pub limits: Limits,
}

/// The files that a program came from.
pub struct Origin {
    /// Its source, its executable or its build file, as its author knows it.
    pub main: PathBuf,
    /// Whether that was named by itself, and not found in a folder.
    pub is_alone: bool,
    pub notes: BuildNotes,
    toolchain: Toolchain,
}

pub enum Readiness<P> {
    Ready(P),
    NotCompiled(CompileError),
    /// It cannot be judged here, for a reason that is no fault of its text.
    Unavailable(String),
}

impl Origin {
    pub fn language(&self) -> &Language {
        &self.toolchain.language
    }

    /// What tells it from the other programs in its folder.
    pub fn title(&self) -> String {
        match &self.notes.product {
            Some(product) => format!("{} ({})", path_text(&self.main), path_text(Path::new(product))),
            None => path_text(&self.main),
        }
    }
}

impl Entrant {
    /// An entrant for each program that a file makes, or one that says why it makes none.
    pub fn built(builder: &Builder, main: &Path, parts: &[Part]) -> Vec<Entrant> {
        let entrant = |readiness, notes| {
            let origin = Origin {
                main: builder.name_of(main).into(),
                is_alone: builder.project.is_none(),
                notes,
                toolchain: builder.toolchain(main),
            };
            Entrant { name: origin.title(), origin: Some(origin), readiness, limits: builder.limits }
        };
        let failure = match builder.build(main, parts) {
            Ok(programs) => {
                return programs.into_iter().map(|(program, notes)| entrant(Readiness::Ready(program), notes)).collect()
            }
            Err(BuildFailure::Source(error)) => Readiness::NotCompiled(error),
            Err(BuildFailure::Machine(error)) => Readiness::Unavailable(builder.tidied(format!("{error:#}"))),
        };
        vec![entrant(failure, BuildNotes::default())]
    }

    pub fn is_from_a_build_file(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.language().is_build_tool())
    }

    /// Whether it is a script that reads nothing, prints nothing and exits with 0.
    pub fn is_a_module(&self) -> bool {
        let is_script = self.origin.as_ref().is_some_and(|origin| origin.language().is_script());
        let Some(program) = self.player().filter(|_| is_script) else { return false };
        let Ok(mut process) = Process::start_on(program, b"1\n") else { return false };
        if !matches!(process.read(&mut [0]), Ok(0)) {
            return false;
        }
        let run = process.wait();
        run.ignored_input && run.failure().is_none()
    }
}

/// Passes over build files that fail, if they can hide no code: everything else in their project was built.
pub fn drop_needless_build_files(entrants: &mut Vec<Entrant>) {
    let has_failed = |entrant: &Entrant| entrant.is_from_a_build_file() && entrant.player().is_none();
    let others: Vec<&Entrant> = entrants.iter().filter(|entrant| !has_failed(entrant)).collect();
    if !others.is_empty() && others.iter().all(|other| other.player().is_some()) {
        entrants.retain(|entrant| !has_failed(entrant));
    }
}

impl<P> Entrant<P> {
    pub fn ready(name: String, player: P, limits: Limits) -> Entrant<P> {
        Entrant { name, origin: None, readiness: Readiness::Ready(player), limits }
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
        Entrant { name: self.name, origin: self.origin, readiness, limits: self.limits }
    }

    /// Its attempt, unless that crashed as a right program could on this machine.
    pub fn unless_the_machine_failed<T>(&self, attempt: Attempt<T>) -> Result<Attempt<T>> {
        if attempt.verdict() != Verdict::RuntimeError {
            return Ok(attempt);
        }
        if let Some(shortage) = stack_shortage(self.limits) {
            if attempt.run.may_have_overflowed() {
                bail!("it crashed, perhaps only because {shortage}");
            }
        }
        if let Some(origin) = &self.origin {
            origin.toolchain.check()?;
        }
        Ok(attempt)
    }
}

/// What to say if programs cannot have the stack that they are promised.
pub fn stack_shortage(limits: Limits) -> Option<String> {
    let most = os::largest_stack_mib()?;
    let promised = limits.stack_mib;
    if most >= promised {
        return None;
    }
    Some(format!("the stack is limited to {most} MiB here, where programs should have {promised} MiB (see ulimit -Hs)"))
}

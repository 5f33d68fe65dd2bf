//! Anyone who is judged: found and built, or with the reason why not.

use super::build::error::{BuildFailure, CompileError};
use super::build::{Making, Toolchain, Workshop};
use super::languages::Language;
use super::run::batch;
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
    pub making: Making,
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
        match &self.making.product {
            Some(product) => format!("{} ({})", path_text(&self.main), path_text(Path::new(product))),
            None => path_text(&self.main),
        }
    }
}

impl Entrant {
    /// An entrant for each program that a file makes, or one that says why it makes none.
    pub fn built(workshop: &Workshop, main: &Path) -> Vec<Entrant> {
        let entrant = |readiness, making| {
            let origin = Origin {
                main: workshop.name_of(main).into(),
                is_alone: workshop.project.is_none(),
                making,
                toolchain: workshop.toolchain(main),
            };
            Entrant { name: origin.title(), origin: Some(origin), readiness, limits: workshop.limits }
        };
        let failure = match workshop.build(main) {
            Ok(programs) => {
                return programs
                    .into_iter()
                    .map(|(program, making)| entrant(Readiness::Ready(program), making))
                    .collect()
            }
            Err(BuildFailure::Source(error)) => Readiness::NotCompiled(error),
            Err(BuildFailure::Machine(error)) => Readiness::Unavailable(workshop.tidied(format!("{error:#}"))),
        };
        vec![entrant(failure, Making::default())]
    }

    /// Whether it is a script that reads nothing, prints nothing and exits with 0.
    fn is_a_module(&self) -> bool {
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

/// One folder's entrants, less its modules. If it has nothing else, they stay, to be told that they print nothing.
pub fn without_modules(entrants: Vec<Entrant>, jobs: usize) -> Result<Vec<Entrant>> {
    if entrants.iter().all(|entrant| entrant.name == entrants[0].name) {
        return Ok(entrants);
    }
    let are_modules = batch::map(&entrants, jobs, Entrant::is_a_module)?;
    let has_program = are_modules.contains(&false);
    let marked = entrants.into_iter().zip(are_modules);
    Ok(marked.filter(|&(_, is_a_module)| !(is_a_module && has_program)).map(|(entrant, _)| entrant).collect())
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

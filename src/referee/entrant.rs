//! An entrant is whoever is judged: a program, a command or a built-in player.

use super::build::error::{BuildFailure, CompileError};
use super::build::plan::Plan;
use super::build::{BuildNotes, Builder, Made, Site, Toolchain};
use super::find::selection::Selection;
use super::languages::Language;
use super::run::obstacle::Obstacle;
use super::run::os;
use super::run::outcome::Attempt;
use super::run::program::{Limits, Program};
use crate::text::{list, path_text};
use crate::verdict::Verdict;
use anyhow::{bail, Result};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub struct Entrant<P = Program> {
    /// What reports and results call the entrant.
    pub name: String,
    /// This is `None` for a command, a built-in player, or a student who has no program.
    pub origin: Option<Origin>,
    pub readiness: Readiness<P>,
    pub limits: Limits,
}

/// The files that a program came from.
pub struct Origin {
    /// The program's main source, executable or build file, as its author knows it.
    pub main: PathBuf,
    /// The folder or zip that the file was found in, unless it was named by itself.
    pub folder: Option<PathBuf>,
    pub is_in_a_copy: bool,
    pub notes: BuildNotes,
    toolchain: Toolchain,
}

/// Whether an entrant can take tests.
pub enum Readiness<P> {
    Ready(P),
    NotCompiled(CompileError),
    /// It cannot be judged on this machine, which is no fault of its code.
    Unavailable(Obstacle),
}

impl Origin {
    pub fn language(&self) -> &Language {
        &self.toolchain.language
    }

    /// Returns the name that tells the program from the others in its folder.
    pub fn title(&self) -> String {
        let main = path_text(&self.main);
        match (&self.notes.artifact, &self.notes.choice[..]) {
            (Some(artifact), _) => format!("{main} ({})", path_text(Path::new(artifact))),
            (None, []) => main,
            (None, choice) => format!("{main} (with {})", list(choice.iter().map(|part| path_text(part)))),
        }
    }

    /// Returns the way to single the program out in its folder, if it was found in one.
    pub fn selection(&self) -> Option<Selection> {
        let mut main = self.main.clone();
        if let Some(artifact) = &self.notes.artifact {
            main.as_mut_os_string().extend([OsStr::new(" ("), artifact, OsStr::new(")")]);
        }
        let selection = Selection::new(self.folder.as_ref()?, [&main].into_iter().chain(&self.notes.choice));
        Some(Selection { start: self.notes.start.clone().unwrap_or_default(), ..selection })
    }

    /// Returns the main file, and then the other files that went into the program.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.main].into_iter().chain(&self.notes.parts)
    }
}

impl Entrant {
    /// Carries out a plan. Each program that it makes comes as a list of entrants, one for each way to start it. A plan
    /// that fails gives one entrant, which holds the reason.
    pub fn built(builder: &Builder, plan: &Plan) -> Vec<Vec<Entrant>> {
        let entrant = |readiness, notes| {
            let origin = Origin {
                main: builder.name_of(&plan.main),
                folder: match builder.site {
                    Site::Alone => None,
                    Site::InPlace(project) => Some(project.top.clone()),
                    Site::InCopy(submission) => Some(submission.shown_under.clone()),
                },
                is_in_a_copy: builder.copies().is_some(),
                notes,
                toolchain: builder.toolchain(&plan.main),
            };
            Entrant { name: origin.title(), origin: Some(origin), readiness, limits: builder.limits }
        };
        let failure = match builder.build(plan) {
            Ok(Made { programs, partial_failure }) => {
                let ready = |(program, notes)| entrant(Readiness::Ready(program), notes);
                let ready = programs.into_iter().map(|starts| starts.into_iter().map(ready).collect());
                let failed = |error| vec![entrant(Readiness::NotCompiled(error), builder.notes_on_a_failure(plan))];
                return ready.chain(partial_failure.map(failed)).collect();
            }
            Err(BuildFailure::Source(error)) => Readiness::NotCompiled(error),
            Err(BuildFailure::Machine(Obstacle { cause, remedy })) => Readiness::Unavailable(Obstacle {
                cause: builder.tidied(cause),
                remedy: remedy.map(|it| builder.tidied(it)),
            }),
        };
        vec![vec![entrant(failure, builder.notes_on_a_failure(plan))]]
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

    /// Passes an attempt on, unless it is a crash that a right program could also have on this machine.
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

/// Returns an explanation if programs cannot have as much stack as `limits` promises.
pub fn stack_shortage(limits: Limits) -> Option<String> {
    let most = os::largest_stack_mib()?;
    let promised = limits.stack_mib;
    if most >= promised {
        return None;
    }
    Some(format!("the stack is limited to {most} MiB here, where programs should have {promised} MiB (see ulimit -Hs)"))
}

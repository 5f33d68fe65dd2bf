//! From what the user named to something that can be run, or the reason why it cannot.

use crate::referee::build::{build, check_tools, BuildFailure, CompileError};
use crate::referee::find::command;
use crate::referee::languages::{Language, Languages};
use crate::referee::run::os;
use crate::referee::run::program::{Limits, Program, Run};
use crate::text::escape_non_utf8;
use anyhow::{bail, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Something to judge, not yet built.
pub struct Nominee {
    /// What reports and results call it.
    pub name: String,
    pub nomination: Nomination,
}

pub enum Nomination {
    /// A source or an executable.
    File {
        path: PathBuf,
        arguments: Vec<OsString>,
    },
    Command(Program),
    /// No program, for this reason.
    Nothing(String),
}

pub struct Entrant<P = Program> {
    pub name: String,
    /// Its source or its executable, unless it is a command.
    pub file: Option<PathBuf>,
    pub readiness: Readiness<P>,
    language: Option<Arc<Language>>,
    limits: Limits,
}

pub enum Readiness<P> {
    Ready(P),
    NotCompiled(CompileError),
    /// It cannot be judged here, for a reason that is no fault of its text.
    Unavailable(String),
}

impl Nominee {
    pub fn file(path: PathBuf) -> Nominee {
        let name = escape_non_utf8(path.as_os_str().as_encoded_bytes());
        Nominee { name, nomination: Nomination::File { path, arguments: Vec::new() } }
    }

    /// Every file that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.nomination {
            Nomination::File { path, arguments } => {
                [path.clone()].into_iter().chain(command::files_among(arguments)).collect()
            }
            Nomination::Command(program) => {
                which::which(&program.path).into_iter().chain(command::files_among(&program.arguments)).collect()
            }
            Nomination::Nothing(_) => Vec::new(),
        }
    }

    /// Builds it, if it is a source.
    pub fn enter(&self, languages: &Languages, limits: Limits) -> Entrant {
        let (file, readiness) = match &self.nomination {
            Nomination::File { path, arguments } => (Some(path.clone()), prepare(path, arguments, languages, limits)),
            Nomination::Command(program) => (None, Readiness::Ready(program.clone())),
            Nomination::Nothing(why) => (None, Readiness::Unavailable(why.clone())),
        };
        let language = file.as_ref().and_then(|file| languages.of(file)).cloned();
        Entrant { name: self.name.clone(), file, readiness, language, limits }
    }
}

fn prepare(path: &Path, arguments: &[OsString], languages: &Languages, limits: Limits) -> Readiness<Program> {
    let built = match languages.of(path) {
        Some(language) => build(path, language, limits),
        None => {
            let path = if path.components().count() > 1 { path.to_path_buf() } else { Path::new(".").join(path) };
            let program = Program::new(path.into(), Vec::new(), limits);
            command::check(&program, languages).map(|()| program).map_err(BuildFailure::Machine)
        }
    };
    match built {
        Ok(program) => Readiness::Ready(Program { arguments: [&program.arguments, arguments].concat(), ..program }),
        Err(BuildFailure::Source(error)) => Readiness::NotCompiled(error),
        Err(BuildFailure::Machine(error)) => Readiness::Unavailable(format!("{error:#}")),
    }
}

impl<P> Entrant<P> {
    pub fn ready(name: String, player: P, limits: Limits) -> Entrant<P> {
        Entrant { name, file: None, readiness: Readiness::Ready(player), language: None, limits }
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
        Entrant { name: self.name, file: self.file, readiness, language: self.language, limits: self.limits }
    }

    /// Fails if this machine could have made a right program crash in that way.
    pub fn check_machine(&self, crash: &Run) -> Result<()> {
        if let Some(shortage) = stack_shortage(self.limits).filter(|_| crash.may_have_overflowed()) {
            bail!("it crashed, perhaps only because {shortage}");
        }
        self.language.as_ref().map_or(Ok(()), |language| check_tools(language, self.limits))
    }
}

/// What to say if programs cannot have the stack that they are promised.
pub fn stack_shortage(limits: Limits) -> Option<String> {
    let (most, promised) = (os::largest_stack_mib()?, limits.stack_mib());
    (most < promised).then(|| {
        format!("the stack is limited to {most} MiB here, where programs should have {promised} MiB (see ulimit -Hs)")
    })
}

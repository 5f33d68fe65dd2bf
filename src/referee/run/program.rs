//! A program that is ready to run, and its limits.

#![cfg_attr(not(unix), allow(dead_code, reason = "only Unix runs programs"))]

use super::copies::{Copies, WorkingCopy};
use super::sandbox::Confinement;
use super::stamp::Stamp;
use super::stderr::StderrLog;
use super::temp::TempFolder;
use crate::text::shell_word;
use anyhow::Result;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// macOS allows a little less than 64 MiB. Elsewhere each thread reserves as much, which is refused if it is absurd.
const LARGEST_STACK_MIB: u64 = if cfg!(target_vendor = "apple") { 63 } else { 2048 };
/// Endless recursion must end, and soon.
const USUAL_STACK_MIB: u64 = if cfg!(target_vendor = "apple") { LARGEST_STACK_MIB } else { 256 };

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub memory_mib: Option<u64>,
    pub stack_mib: u64,
}

impl Limits {
    /// For one input of Dice or Schedule, unless the user says otherwise.
    pub const CASE: Limits = Limits { time: Duration::from_secs(2), memory_mib: None, stack_mib: USUAL_STACK_MIB };
    /// For a game of Tetris, unless the user says otherwise.
    pub const GAME: Limits = Limits { time: Duration::from_secs(60), ..Limits::CASE };

    /// As on contest judges, the stack may take all of it.
    pub fn with_memory(self, mib: u64) -> Limits {
        Limits { memory_mib: Some(mib), stack_mib: mib.min(LARGEST_STACK_MIB), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    pub path: OsString,
    pub arguments: Vec<OsString>,
    /// Environment variables, on top of those that every program gets.
    pub environment: Vec<(OsString, OsString)>,
    /// Where it starts, if not in the caller's folder.
    pub folder: Option<PathBuf>,
    /// None if it has the caller's rights.
    pub confinement: Option<Confinement>,
    /// The size past which a file that it writes cannot grow.
    pub largest_file_mib: Option<u64>,
}

impl Command {
    pub fn new(path: impl Into<OsString>, arguments: &[OsString]) -> Command {
        Command { path: path.into(), arguments: arguments.to_vec(), ..Command::default() }
    }

    /// The command as a shell would need it.
    pub fn line(&self) -> String {
        let mut line = shell_word(&self.path.to_string_lossy()).into_owned();
        for argument in &self.arguments {
            line.push(' ');
            line += &shell_word(&argument.to_string_lossy());
        }
        line
    }
}

/// The command that starts a program in one copy of its files.
pub type CommandIn = Box<dyn Fn(&WorkingCopy) -> Result<Command> + Send + Sync>;

/// How each run of a program is started.
pub enum Start {
    /// By the same command, among the caller's own files.
    InPlace(Command),
    /// In a copy of a student's files.
    InCopy(Arc<Copies>, CommandIn),
}

pub struct Program {
    pub start: Start,
    pub limits: Limits,
    /// What its language's runtime may hold on top of the memory limit. The runtime is told of the limit, and so
    /// collects its garbage before the judge has cause to complain.
    pub runtime_mib: u64,
    /// What that runtime says when the limit is not enough.
    pub out_of_memory: Option<String>,
    /// The caller's files that each run loads anew.
    pub stamps: Vec<Stamp>,
    /// Where it was built. The folder goes when its last program does.
    pub _build: Option<Arc<TempFolder>>,
}

impl Program {
    pub fn new(start: Start, limits: Limits) -> Program {
        Program { start, limits, runtime_mib: 0, out_of_memory: None, stamps: Vec::new(), _build: None }
    }

    /// The same program, given all the settings of the caller's shell.
    pub fn with_callers_environment(mut self) -> Program {
        if let Start::InPlace(command) = &mut self.start {
            command.environment.splice(..0, std::env::vars_os());
        }
        self
    }

    /// The command for one run, and the copy that must be held until it ends.
    pub fn prepare(&self) -> Result<(Command, Option<WorkingCopy<'_>>)> {
        match &self.start {
            Start::InPlace(command) => Ok((command.clone(), None)),
            Start::InCopy(copies, command_in) => {
                let working_copy = copies.check_out()?;
                Ok((command_in(&working_copy)?, Some(working_copy)))
            }
        }
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        self.stamps.iter().try_for_each(Stamp::check)
    }

    /// Returns the memory past which a run is stopped.
    pub fn most_mib(&self) -> Option<u64> {
        self.limits.memory_mib.map(|limit| limit.saturating_add(self.runtime_mib))
    }

    pub fn ran_out_of_heap(&self, stderr: &StderrLog) -> bool {
        match &self.out_of_memory {
            Some(words) => self.limits.memory_mib.is_some() && stderr.text().contains(words),
            None => false,
        }
    }
}

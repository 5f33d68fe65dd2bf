//! Describes a program that is ready to run, and its limits.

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

/// The largest stack that a program is given. macOS allows a little less than 64 MiB. On other systems each of the
/// program's threads reserves this much too, so a larger value would make starting threads fail.
const LARGEST_STACK_MIB: u64 = if cfg!(target_vendor = "apple") { 63 } else { 2048 };
/// The default stack. It is large enough for deep recursion, and small enough that endless recursion soon crashes.
const USUAL_STACK_MIB: u64 = if cfg!(target_vendor = "apple") { LARGEST_STACK_MIB } else { 256 };

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub memory_mib: Option<u64>,
    pub stack_mib: u64,
}

impl Limits {
    /// The default limits for one case of Dice or Schedule.
    pub const CASE: Limits = Limits { time: Duration::from_secs(2), memory_mib: None, stack_mib: USUAL_STACK_MIB };
    /// The default limits for one game of Tetris.
    pub const GAME: Limits = Limits { time: Duration::from_secs(60), ..Limits::CASE };

    /// Sets the memory limit. As on contest judges, the stack may then use all of that memory.
    pub fn with_memory(self, mib: u64) -> Limits {
        Limits { memory_mib: Some(mib), stack_mib: mib.min(LARGEST_STACK_MIB), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    pub path: OsString,
    pub arguments: Vec<OsString>,
    /// Environment variables that are added to those which every program gets.
    pub environment: Vec<(OsString, OsString)>,
    /// The folder to start in, if that is not the user's.
    pub folder: Option<PathBuf>,
    /// The paths that the program may use. Without a confinement, it has all the user's rights.
    pub confinement: Option<Confinement>,
    /// The size past which no file that the program writes can grow.
    pub largest_file_mib: Option<u64>,
}

impl Command {
    pub fn new(path: impl Into<OsString>, arguments: &[OsString]) -> Command {
        Command { path: path.into(), arguments: arguments.to_vec(), ..Command::default() }
    }

    /// Returns the command as it would be typed in a shell.
    pub fn line(&self) -> String {
        let mut line = shell_word(&self.path.to_string_lossy()).into_owned();
        for argument in &self.arguments {
            line.push(' ');
            line += &shell_word(&argument.to_string_lossy());
        }
        line
    }
}

/// A function that returns the command which starts a program in a given working copy.
pub type CommandIn = Box<dyn Fn(&WorkingCopy) -> Result<Command> + Send + Sync>;

/// How each run of a program is started.
pub enum Start {
    /// Every run uses the same command, among the user's own files.
    InPlace(Command),
    /// Every run gets a working copy of the project's files.
    InCopy(Arc<Copies>, CommandIn),
}

pub struct Program {
    pub start: Start,
    pub limits: Limits,
    /// The memory that the language's runtime may use on top of the limit. The runtime is told the limit itself, so it
    /// collects garbage before the program would be stopped.
    pub runtime_mib: u64,
    /// The words that the runtime prints when the memory limit is too small for the program.
    pub out_of_memory: Option<String>,
    /// The user's scripts that each run loads again. They must not change while the program is judged.
    pub stamps: Vec<Stamp>,
    /// The folder that the program was built in, which is kept for as long as some program needs it.
    pub _build: Option<Arc<TempFolder>>,
}

impl Program {
    pub fn new(start: Start, limits: Limits) -> Program {
        Program { start, limits, runtime_mib: 0, out_of_memory: None, stamps: Vec::new(), _build: None }
    }

    /// Returns the same program with all the user's environment variables.
    pub fn with_users_environment(mut self) -> Program {
        if let Start::InPlace(command) = &mut self.start {
            command.environment.splice(..0, std::env::vars_os());
        }
        self
    }

    /// Returns the command for one run. A working copy that comes with it must be held until the run ends.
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

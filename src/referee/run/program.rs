//! A program that is ready to run, and its limits.

use super::copies::Copies;
use crate::text::shell_word;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use tempfile::TempDir;

/// macOS allows a little less than 64 MiB. Elsewhere each thread reserves as much, which is refused if it is absurd.
const LARGEST_STACK_MIB: u64 = if cfg!(target_vendor = "apple") { 63 } else { 2048 };
/// Without a memory limit, endless recursion must still end.
const USUAL_STACK_MIB: u64 = 256;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub memory_mib: Option<u64>,
}

impl Limits {
    /// For one input of Dice or Schedule, unless the user says otherwise.
    pub const CASE: Limits = Limits { time: Duration::from_secs(2), memory_mib: None };
    /// For a game of Tetris, unless the user says otherwise.
    pub const GAME: Limits = Limits { time: Duration::from_secs(60), memory_mib: None };

    /// As on contest judges, the stack may take all the memory.
    pub fn stack_mib(self) -> u64 {
        self.memory_mib.unwrap_or(USUAL_STACK_MIB).min(LARGEST_STACK_MIB)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    pub path: OsString,
    pub arguments: Vec<OsString>,
    /// Environment variables, on top of those that every program gets.
    pub settings: Vec<(OsString, OsString)>,
    /// Where it starts, if not in the caller's folder.
    pub folder: Option<PathBuf>,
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

/// How each run of a program is started.
#[cfg_attr(not(unix), allow(dead_code, reason = "only Unix runs programs"))]
pub enum Start {
    /// By the same command, in the same folder.
    Alike(Command),
    /// In a copy of a student's files.
    Apart(Copies),
}

#[cfg_attr(not(unix), allow(dead_code, reason = "only Unix runs programs"))]
pub struct Program {
    pub start: Start,
    pub limits: Limits,
    /// What its language's runtime may hold on top of the memory limit. The runtime is told of the limit, and so
    /// collects its garbage before the judge has cause to complain.
    pub runtime_mib: u64,
    /// What that runtime says when the limit is not enough.
    pub out_of_memory: Option<String>,
    /// Its language, and the compiler or interpreter with its flags.
    pub built_by: Option<String>,
    /// Where it was built. The folder goes when the program does.
    pub _folder: Option<TempDir>,
}

impl Program {
    /// One that needed no building.
    pub fn new(start: Start, limits: Limits) -> Program {
        Program { start, limits, runtime_mib: 0, out_of_memory: None, built_by: None, _folder: None }
    }

    /// The same program, given all the settings of the caller's shell.
    pub fn with_callers_settings(mut self) -> Program {
        if let Start::Alike(command) = &mut self.start {
            command.settings.splice(..0, std::env::vars_os());
        }
        self
    }

    /// The memory past which it is stopped.
    #[cfg(unix)]
    pub fn most_mib(&self) -> Option<u64> {
        self.limits.memory_mib.map(|limit| limit.saturating_add(self.runtime_mib))
    }

    #[cfg(unix)]
    pub fn ran_out_of_heap(&self, stderr: &super::stderr::StderrLog) -> bool {
        match &self.out_of_memory {
            Some(words) => self.limits.memory_mib.is_some() && stderr.text().contains(words),
            None => false,
        }
    }
}

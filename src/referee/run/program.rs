//! A program under test, its limits, and how a run of it ended.

use crate::text::{shell_word, tells_of_a_crash};
use crate::verdict::{Failure, Verdict};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;
use tempfile::TempDir;

/// macOS allows a little less than 64 MiB. Elsewhere each thread reserves as much, which is refused if it is absurd.
const LARGEST_STACK_MIB: u64 = if cfg!(target_vendor = "apple") { 63 } else { 2048 };

#[derive(Clone, Debug)]
#[cfg_attr(not(unix), allow(dead_code, reason = "only Unix runs programs"))]
pub struct Program {
    pub path: OsString,
    pub arguments: Vec<OsString>,
    pub environment: Vec<(String, OsString)>,
    pub limits: Limits,
    /// What its language's runtime may hold on top of the memory limit. The runtime is told of the limit, and so
    /// collects its garbage before the judge has cause to complain.
    pub runtime_mib: u64,
    /// What that runtime says when the limit is not enough.
    pub out_of_memory: Option<String>,
    /// Its language, and the compiler or interpreter with its flags.
    pub built_by: Option<String>,
    /// Where it was built. The folder goes with the last copy of the program.
    pub _folder: Option<Arc<TempDir>>,
}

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

    /// As on contest judges, the stack may take all the memory. Without a limit, endless recursion must still end.
    pub fn stack_mib(self) -> u64 {
        self.memory_mib.unwrap_or(256).min(LARGEST_STACK_MIB)
    }
}

impl Program {
    pub fn new(path: OsString, arguments: Vec<OsString>, limits: Limits) -> Program {
        Program {
            path,
            arguments,
            environment: Vec::new(),
            limits,
            runtime_mib: 0,
            out_of_memory: None,
            built_by: None,
            _folder: None,
        }
    }

    /// The memory past which it is stopped.
    #[cfg(unix)]
    pub fn most_mib(&self) -> Option<u64> {
        self.limits.memory_mib.map(|limit| limit.saturating_add(self.runtime_mib))
    }

    #[cfg(unix)]
    pub fn ran_out_of_heap(&self, stderr: &StderrLog) -> bool {
        self.limits.memory_mib.is_some()
            && self.out_of_memory.as_ref().is_some_and(|words| stderr.text().contains(words))
    }

    /// The command as a shell would need it.
    pub fn command_line(&self) -> String {
        let words = [&self.path].into_iter().chain(&self.arguments);
        words.map(|word| shell_word(&word.to_string_lossy()).into_owned()).collect::<Vec<_>>().join(" ")
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(unix), allow(dead_code))]
pub enum Ending {
    Exited(ExitStatus),
    OutOfTime {
        /// Whether it had been silent for most of its time, and not just slow.
        hung: bool,
    },
    /// It waited for input while the judge waited for its output.
    Deadlock,
    OutOfMemory {
        mib: u64,
    },
    /// Its runtime refused it memory past the limit, so that it crashed without ever holding too much.
    OutOfHeap,
    /// The judge had seen enough.
    #[default]
    Dismissed,
    Interrupted,
}

/// A finished run.
#[derive(Default)]
pub struct Run {
    pub ending: Ending,
    /// What counts against the limit: its time on a processor or asleep.
    pub time: Duration,
    pub cpu: Duration,
    pub stderr: StderrLog,
}

impl Run {
    /// What was wrong with the way that it ended, whatever it printed.
    pub fn failure(&self) -> Option<Failure> {
        let (verdict, reason) = match self.ending {
            Ending::Exited(status) if !status.success() => (Verdict::RuntimeError, format!("it ended with {status}")),
            Ending::OutOfTime { .. } => {
                let (time, cpu) = (self.time.as_secs_f64(), self.cpu.as_secs_f64());
                (Verdict::TimeLimit, format!("time ran out after {time:.2} s, with {cpu:.2} s of CPU used"))
            }
            Ending::Deadlock => {
                (Verdict::TimeLimit, "it was waiting for input while the judge was waiting for its reply".into())
            }
            Ending::OutOfMemory { mib } => {
                (Verdict::MemoryLimit, format!("it held {mib} MiB, which is past the limit"))
            }
            Ending::OutOfHeap => (Verdict::MemoryLimit, "it ran out of memory".into()),
            Ending::Exited(_) | Ending::Dismissed | Ending::Interrupted => return None,
        };
        Some(Failure { verdict, reason })
    }

    /// Whether its time went mostly on waiting, not on computing.
    pub fn timed_out_idle(&self) -> bool {
        matches!(self.ending, Ending::OutOfTime { .. }) && self.cpu < self.time / 2
    }

    /// Whether it crashed as a program does when its stack is full.
    pub fn may_have_overflowed(&self) -> bool {
        #[cfg(unix)]
        if let Ending::Exited(status) = &self.ending {
            if std::os::unix::process::ExitStatusExt::signal(status) == Some(libc::SIGSEGV) {
                return true;
            }
        }
        // Rust catches that signal, and aborts.
        self.stderr.text().contains("thread 'main'") && self.stderr.text().contains("has overflowed its stack")
    }
}

/// A program's stderr: all of it, or its beginning and its end.
#[derive(Clone, Default)]
pub struct StderrLog {
    first: Vec<u8>,
    last: VecDeque<u8>,
    dropped: u64,
}

impl StderrLog {
    #[cfg(unix)]
    pub fn push(&mut self, bytes: &[u8]) {
        const FIRST_BYTES: usize = 1 << 16;
        const LAST_BYTES: usize = (1 << 20) - FIRST_BYTES;
        let (first, rest) = bytes.split_at(bytes.len().min(FIRST_BYTES - self.first.len()));
        self.first.extend(first);
        self.last.extend(rest);
        let excess = self.last.len().saturating_sub(LAST_BYTES);
        self.last.drain(..excess);
        self.dropped += excess as u64;
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let notice = (self.dropped > 0).then(|| format!("\n[{} bytes were dropped here]\n", self.dropped));
        let (front, back) = self.last.as_slices();
        [&self.first, notice.unwrap_or_default().as_bytes(), front, back].concat()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.to_bytes()).into_owned()
    }

    /// The first line that tells of a crash.
    pub fn crash(&self) -> Option<String> {
        self.text().lines().find(|line| tells_of_a_crash(line)).map(String::from)
    }
}

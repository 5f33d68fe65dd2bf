//! A program under test, its limits, and how a run of it ended.

use super::verdict::{Failure, Verdict};
use crate::text::{shell_word, tail};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::process::ExitStatus;
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Program {
    pub path: OsString,
    pub arguments: Vec<OsString>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub wall: Duration,
    pub memory_mib: Option<u64>,
}

impl Program {
    /// The command as a shell would need it.
    pub fn command_line(&self) -> String {
        let words = [&self.path].into_iter().chain(&self.arguments);
        words.map(|word| shell_word(&word.to_string_lossy()).into_owned()).collect::<Vec<_>>().join(" ")
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    OutOfMemory {
        mib: u64,
    },
    /// The judge had seen enough.
    Dismissed,
    Interrupted,
}

/// A finished run.
pub struct Run {
    pub ending: Ending,
    pub wall: Duration,
    pub cpu: Duration,
    pub stderr: Log,
}

impl Run {
    /// What was wrong with the way that it ended, whatever it printed.
    pub fn failure(&self) -> Option<Failure> {
        let (verdict, reason) = match self.ending {
            Ending::Exited(status) if !status.success() => (Verdict::RuntimeError, format!("it ended with {status}")),
            Ending::OutOfTime => {
                let (wall, cpu) = (self.wall.as_secs_f64(), self.cpu.as_secs_f64());
                (Verdict::TimeLimit, format!("time ran out after {wall:.2} s, with {cpu:.2} s of CPU used"))
            }
            Ending::OutOfMemory { mib } => {
                (Verdict::MemoryLimit, format!("it held {mib} MiB, which is past the limit"))
            }
            Ending::Exited(_) | Ending::Dismissed | Ending::Interrupted => return None,
        };
        Some(Failure { verdict, reason })
    }

    /// Whether its time went mostly on waiting, not on computing.
    pub fn timed_out_idle(&self) -> bool {
        matches!(self.ending, Ending::OutOfTime) && self.cpu < self.wall / 2
    }
}

/// The end of a program's stderr.
#[derive(Clone, Default)]
pub struct Log {
    kept: VecDeque<u8>,
    dropped: u64,
}

impl Log {
    const MOST_BYTES: usize = 1 << 20;

    pub fn push(&mut self, bytes: &[u8]) {
        self.kept.extend(bytes);
        let excess = self.kept.len().saturating_sub(Self::MOST_BYTES);
        self.kept.drain(..excess);
        self.dropped += excess as u64;
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let notice = (self.dropped > 0).then(|| format!("[the first {} bytes were dropped]\n", self.dropped));
        notice.unwrap_or_default().bytes().chain(self.kept.iter().copied()).collect()
    }

    /// The last lines under a heading, or nothing if there are none.
    pub fn section(&self) -> String {
        match self.kept.is_empty() {
            true => String::new(),
            false => format!("The end of its stderr:\n{}", tail(&self.to_bytes(), 10)),
        }
    }
}

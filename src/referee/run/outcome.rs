//! Describes how a run ended, and which verdict that gives.

use super::copies::LARGEST_FILE_MIB;
use super::stderr::StderrLog;
use crate::text::shortened;
use crate::verdict::{Failure, Verdict};
use std::process::ExitStatus;
use std::time::Duration;

/// Why a run ended.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(unix), allow(dead_code))]
pub enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    /// The program waited for input while the judge waited for its output.
    Deadlock,
    OutOfMemory {
        mib: u64,
    },
    /// The language's runtime refused the program more memory than the limit, so it crashed without ever exceeding it.
    OutOfHeap,
    /// The program crashed when a file that it wrote reached [`LARGEST_FILE_MIB`].
    FileTooLarge,
    /// The judge ended the program, because it needed no more of its output.
    #[default]
    Killed,
    Interrupted,
}

/// A finished run.
#[derive(Default)]
pub struct Run {
    pub ending: Ending,
    /// The time that counts against the limit, which the program spent on a processor or asleep.
    pub time: Duration,
    pub cpu: Duration,
    /// The most memory that any one of the program's processes held, if the system can tell.
    pub peak_bytes: Option<u64>,
    /// Whether the program is known to have read none of its input.
    pub ignored_input: bool,
    /// Whether the program wrote nothing on stdout.
    pub is_silent: bool,
    pub stderr: StderrLog,
}

impl Run {
    /// Returns what was wrong with the way that the run ended, whatever the program printed.
    pub fn failure(&self) -> Option<Failure> {
        let (verdict, reason) = match self.ending {
            Ending::Exited(status) if !status.success() => (Verdict::RuntimeError, format!("it ended with {status}")),
            Ending::OutOfTime => {
                let time = self.time.as_secs_f64();
                let cpu = self.cpu.as_secs_f64();
                (Verdict::TimeLimit, format!("time ran out after {time:.2} s, with {cpu:.2} s of CPU used"))
            }
            Ending::Deadlock => {
                (Verdict::TimeLimit, "it was waiting for input while the judge was waiting for its reply".into())
            }
            Ending::OutOfMemory { mib } => {
                (Verdict::MemoryLimit, format!("it held {mib} MiB, which is past the memory limit"))
            }
            Ending::OutOfHeap => (Verdict::MemoryLimit, "it reached the memory limit".into()),
            Ending::FileTooLarge => {
                (Verdict::RuntimeError, format!("a file that it wrote reached the limit of {LARGEST_FILE_MIB} MiB"))
            }
            Ending::Exited(_) | Ending::Killed | Ending::Interrupted => return None,
        };
        Some(Failure { verdict, reason })
    }

    /// Returns whether the run timed out after spending most of its time waiting, and not computing.
    pub fn timed_out_idle(&self) -> bool {
        matches!(self.ending, Ending::OutOfTime) && self.cpu < self.time / 2
    }

    /// Returns whether the program crashed in the way that a stack overflow does.
    pub fn may_have_overflowed(&self) -> bool {
        #[cfg(unix)]
        if let Ending::Exited(status) = &self.ending {
            if std::os::unix::process::ExitStatusExt::signal(status) == Some(libc::SIGSEGV) {
                return true;
            }
        }
        // A Rust program catches that signal itself, prints a message and aborts.
        let stderr = self.stderr.text();
        stderr.contains("thread 'main'") && stderr.contains("has overflowed its stack")
    }
}

/// Converts bytes to MiB, with one decimal.
pub fn mebibytes(bytes: u64) -> f64 {
    (bytes as f64 / f64::from(1 << 20) * 10.0).round() / 10.0
}

/// One run of one test, and its verdict.
pub struct Attempt<T> {
    /// What the program made: the bytes that it printed, or the game that it played.
    pub output: T,
    pub failure: Option<Failure>,
    pub run: Run,
    /// Whether the test failed, but not in the same way when it was run again.
    pub flaky: bool,
    /// Whether an earlier try of this test ran out of time, although this one did not.
    pub was_slow: bool,
}

impl<T> Attempt<T> {
    pub fn new(output: T, mut failure: Option<Failure>, run: Run) -> Attempt<T> {
        if let Some(failure) = failure.as_mut().filter(|_| run.ignored_input) {
            failure.reason += "; it read none of its input";
        }
        Attempt { output, failure, run, flaky: false, was_slow: false }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Attempt<U> {
        let Attempt { output, failure, run, flaky, was_slow } = self;
        Attempt { output: change(output), failure, run, flaky, was_slow }
    }

    pub fn verdict(&self) -> Verdict {
        self.failure.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict)
    }

    pub fn reason(&self) -> &str {
        self.failure.as_ref().map_or("", |failure| &failure.reason)
    }

    /// Says why the attempt failed, briefly enough for a table. For a crash, the runtime's own message says more than
    /// the exit status.
    pub fn cause(&self) -> String {
        let has_crashed = self.verdict() == Verdict::RuntimeError && matches!(self.run.ending, Ending::Exited(_));
        let crash = if has_crashed { self.run.stderr.crash() } else { None };
        let flaky = if self.flaky { "flaky: " } else { "" };
        format!("{flaky}{}", crash.map_or(self.reason().into(), |crash| shortened(crash.trim())))
    }
}

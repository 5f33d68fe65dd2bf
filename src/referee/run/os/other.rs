//! Stands in for the Unix code on other systems, where everything works except running other people's programs.

use crate::referee::run::outcome::Run;
use crate::referee::run::program::Program;
use std::convert::Infallible;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub fn other_interrupts() -> &'static [i32] {
    &[]
}

pub fn has_other_names(_: &std::fs::Metadata) -> bool {
    false
}

/// Returns the wall time, since there is no portable clock for one thread.
pub fn thread_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

pub fn sparing_stdin() -> io::Result<impl BufRead> {
    Ok(io::stdin().lock())
}

pub fn unblock_signals() {}

pub fn has_hung_up() -> bool {
    false
}

pub fn is_executable(_: &Path) -> bool {
    true
}

pub fn free_mib(_: &Path) -> Option<u64> {
    None
}

pub fn largest_stack_mib() -> Option<u64> {
    None
}

pub fn allow_all_to_owner(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn symlink(_: impl AsRef<Path>, _: impl AsRef<Path>) -> io::Result<()> {
    Err(unsupported())
}

fn unsupported() -> io::Error {
    io::Error::other("judging a program needs Linux or macOS; on Windows, use WSL")
}

pub fn supervise_if_asked() {}

/// A process can never be started here, so no value of this type can exist.
pub struct Process<'a>(&'a Infallible);

impl<'a> Process<'a> {
    pub fn start(_: &'a Program, _: &'a dyn Fn()) -> anyhow::Result<Process<'a>> {
        Err(unsupported().into())
    }

    pub fn start_on(_: &'a Program, _: &[u8]) -> anyhow::Result<Process<'a>> {
        Err(unsupported().into())
    }

    pub fn send(&mut self, _: &[u8]) {}

    pub fn close_input(&mut self) {}

    pub fn await_first_read(&mut self) {}

    pub fn excuse(&mut self, _: Duration) {}

    pub fn wait(self) -> Run {
        match *self.0 {}
    }

    pub fn kill(self) -> Run {
        match *self.0 {}
    }
}

impl Read for Process<'_> {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        match *self.0 {}
    }
}

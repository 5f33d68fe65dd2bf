//! Clocks, signals and standard streams on Unix.

use rustix::time::{clock_gettime, ClockId};
use signal_hook::consts::{SIGHUP, SIGQUIT};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::fd::AsFd;
use std::time::Duration;

pub const OTHER_INTERRUPTS: &[i32] = &[SIGHUP, SIGQUIT];

/// The CPU time that this thread has used.
pub fn thread_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// Standard input, read a byte at a time so that what is not needed is left for the next reader.
pub fn sparing_stdin() -> io::Result<impl BufRead> {
    Ok(BufReader::with_capacity(1, File::from(io::stdin().as_fd().try_clone_to_owned()?)))
}

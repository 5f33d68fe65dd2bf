//! Turns Ctrl-C and similar signals into a flag, so that tumble can kill its programs and report what is finished.

use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{fmt, io};

/// The exit status of a command that was interrupted.
pub const EXIT_STATUS: u8 = 130;

static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static REQUESTED: AtomicBool = AtomicBool::new(false);
/// This is true until there are programs to kill or results to report.
static EXITS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

/// The error that work returns when an interrupt has cut it short.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("it was interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// Makes Ctrl-C and SIGTERM end this process with [`EXIT_STATUS`], until [`catch`] is called.
pub fn exit_on_signals() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, EXIT_STATUS.into(), Arc::clone(&EXITS_AT_ONCE))?;
    }
    Ok(())
}

/// Makes the signals set the flag from now on, instead of ending this process.
pub fn catch() -> io::Result<()> {
    for &signal in [SIGINT, SIGTERM].iter().chain(super::os::other_interrupts()) {
        signal_hook::flag::register(signal, Arc::clone(&SIGNALLED))?;
    }
    EXITS_AT_ONCE.store(false, Ordering::Relaxed);
    super::os::unblock_signals();
    Ok(())
}

/// Sets the flag, which stops the work in progress as a signal would.
pub fn request() {
    REQUESTED.store(true, Ordering::Relaxed);
}

pub fn requested() -> bool {
    signalled() || REQUESTED.load(Ordering::Relaxed)
}

/// Returns whether a signal has been caught.
pub fn signalled() -> bool {
    SIGNALLED.load(Ordering::Relaxed)
}

pub fn check() -> Result<(), Interrupted> {
    if requested() {
        return Err(Interrupted);
    }
    Ok(())
}

/// Runs work that may block for ever, such as a write to a full pipe. Returns `None` if the work is still blocked a
/// second after an interrupt. It is then left behind on a thread of its own.
pub fn unless_stuck<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    if EXITS_AT_ONCE.load(Ordering::Relaxed) {
        return Some(work());
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()));
    let mut patience = 10;
    while patience > 0 {
        match receiver.recv_timeout(Duration::from_millis(100)) {
            Err(RecvTimeoutError::Timeout) if requested() => patience -= 1,
            Err(RecvTimeoutError::Timeout) => {}
            outcome => return outcome.ok(),
        }
    }
    None
}

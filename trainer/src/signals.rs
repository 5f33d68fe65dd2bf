//! The signals on which a run saves and stops.

use signal_hook::consts::signal;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;

/// Tells whether there has been an interrupt, a request to end, or a terminal closing.
pub fn catch() -> io::Result<impl Fn() -> bool + Sync> {
    let caught = Arc::new(AtomicBool::new(false));
    for signal in [signal::SIGINT, signal::SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&caught))?;
    }
    #[cfg(unix)]
    if !is_under_nohup() {
        signal_hook::flag::register(signal::SIGHUP, Arc::clone(&caught))?;
    }
    Ok(move || caught.load(Ordering::Relaxed))
}

/// `nohup` starts a program with hang-ups ignored, and catching them would undo that.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills in the present one.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal::SIGHUP, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}

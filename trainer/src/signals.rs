//! Catches the signals that should make a run save its state and stop.

use signal_hook::consts::signal;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;

/// Installs the signal handlers. Returns a function that tells whether an interrupt, a termination
/// request or a hang-up has arrived.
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

/// Returns whether hang-ups are being ignored, as they are under `nohup`. Catching them would then
/// defeat the purpose of `nohup`.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`. With a null new action, the call only writes the
    // current action to `present`.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal::SIGHUP, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}

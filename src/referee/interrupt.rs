//! Ctrl-C and its kin, turned into a flag so that programs are killed and results are kept.

use signal_hook::consts::{SIGINT, SIGTERM};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, the signals set the flag instead of ending this process.
pub fn catch() -> io::Result<()> {
    for &signal in [SIGINT, SIGTERM].iter().chain(super::os::other_interrupts()) {
        signal_hook::flag::register(signal, Arc::clone(&REQUESTED))?;
    }
    Ok(())
}

/// Stops the work in hand as a signal would.
pub fn request() {
    REQUESTED.store(true, Ordering::Relaxed);
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

//! Everything that depends on the operating system.

#[cfg(unix)]
mod group;
#[cfg(unix)]
mod process;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use {process::Process, unix::*};

#[cfg(not(unix))]
mod other;
#[cfg(not(unix))]
pub use other::*;

//! Everything that depends on the operating system.

#[cfg(unix)]
mod clock;
#[cfg(unix)]
mod keeper;
#[cfg(unix)]
mod keeping;
#[cfg(unix)]
mod pipes;
#[cfg(unix)]
mod process;
#[cfg(unix)]
#[cfg_attr(not(target_os = "linux"), path = "unseen_tree.rs")]
mod tree;
#[cfg(unix)]
mod unix;
#[cfg(target_os = "linux")]
mod waiting;
#[cfg(unix)]
pub use {keeping::keep_if_asked, process::Process, unix::*};

#[cfg(not(unix))]
mod other;
#[cfg(not(unix))]
pub use other::*;

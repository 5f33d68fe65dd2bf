//! Everything that depends on the operating system.

#[cfg(unix)]
mod clock;
#[cfg(unix)]
mod input_file;
#[cfg(unix)]
mod pipes;
#[cfg(unix)]
mod process;
#[cfg(unix)]
mod supervisor;
#[cfg(unix)]
#[cfg_attr(not(target_os = "linux"), path = "unseen_tree.rs")]
mod tree;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use {process::Process, supervisor::main::supervise_if_asked, unix::*};

#[cfg(target_os = "linux")]
mod confine;
#[cfg(target_os = "linux")]
mod waiting;
#[cfg(target_os = "linux")]
pub use confine::gaps_in_confinement;

#[cfg(not(target_os = "linux"))]
pub fn gaps_in_confinement() -> Option<Vec<&'static str>> {
    None
}

#[cfg(not(unix))]
mod other;
#[cfg(not(unix))]
pub use other::*;

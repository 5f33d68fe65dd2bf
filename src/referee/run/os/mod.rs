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
mod waiting;

// The sandbox exists on the systems that seccompiler supports. Cargo.toml has the same condition.
#[cfg_attr(
    not(all(
        target_os = "linux",
        target_endian = "little",
        target_pointer_width = "64",
        any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")
    )),
    path = "unconfined.rs"
)]
mod confine;
pub use confine::gaps_in_confinement;

#[cfg(not(unix))]
mod other;
#[cfg(not(unix))]
pub use other::*;

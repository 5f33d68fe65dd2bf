//! Stands in for `tree.rs` on systems without Linux's `/proc`, where a program's descendants cannot be watched.

use rustix::process::Pid;
use std::time::Duration;

pub const CAN_BE_SEEN: bool = false;

pub struct Tree;

impl Tree {
    pub fn under(_: Pid) -> Tree {
        Tree
    }

    pub fn poll(&mut self, _: Duration) {}

    pub fn ids(&self) -> Vec<Pid> {
        Vec::new()
    }

    pub fn cpu(&self) -> Duration {
        Duration::ZERO
    }

    pub fn unrecorded_cpu(&self) -> Duration {
        Duration::ZERO
    }

    /// Always answers yes, which makes a program's time equal to its wall time.
    pub fn is_asleep(&self) -> bool {
        true
    }

    pub fn is_idle(&self) -> bool {
        true
    }

    pub fn is_stuck(&mut self) -> bool {
        false
    }

    pub fn memory_past(&self, _: u64) -> Option<u64> {
        None
    }
}

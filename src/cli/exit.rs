//! The exit status.

use crate::referee::run::interrupt;

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// The program or file under test is at fault.
    Failed = 1,
    /// The usage or the input was bad, or a program got no verdict.
    Trouble = 2,
    Interrupted = interrupt::EXIT_STATUS as isize,
}

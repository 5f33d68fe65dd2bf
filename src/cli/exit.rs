//! The exit status.

/// How a verb ended, unless with an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// The program or file under test is at fault.
    Failed = 1,
    Interrupted = 130,
}

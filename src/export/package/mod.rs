//! Problem packages. A `Package` is what a host needs, and a `Format` lays it out as files.

mod exact;
mod format;
mod parts;
mod statement;
mod tetris;
mod write;

pub use format::Format;
pub use parts::{Grading, Package};
pub use tetris::USUAL_PASS_MARK;
pub use write::Target;

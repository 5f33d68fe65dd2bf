//! Builds problem packages, which let a contest system host one of the problems. A `Package` holds
//! the statement, test data and solutions, and a `Format` says how they are laid out as files.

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

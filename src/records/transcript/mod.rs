//! Recorded games and other people's logs (see `docs/formats.md`).
//!
//! The first move decides a file's `form`, and `replay` then plays each `line` in that form. Nothing is guessed:
//! a line among the moves that does not fit is refused.

mod format;
mod header;
mod line;
mod name;
mod notes;
mod read;
mod replay;
mod write;

pub use read::{read_deal, BadLine, Transcript};
pub use write::write;

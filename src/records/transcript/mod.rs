//! Writes recorded games, and reads both those and other people's logs (see `docs/formats.md`).
//!
//! The first move decides a file's `format`, and `replay` then plays each line in that format. Nothing is guessed: a
//! line among the moves that does not fit the format is refused.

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

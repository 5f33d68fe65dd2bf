//! Recorded games and other people's logs (see `docs/review.md`).
//!
//! A log is read in three steps: `line` finds each line's values, `pattern` decides once for the
//! file which lines are moves and what their values mean, and `read` plays them.

mod line;
mod notes;
mod pattern;
mod read;
mod write;

pub use read::{read_deal, BadLine, Transcript};
pub use write::write;

//! Recorded games and other people's logs (see `docs/review.md`).
//!
//! `read` takes a log through four steps: `line` finds each line's values, `pattern` decides once for the file which
//! lines are moves and what their values mean, `replay` plays them, and `check` refuses a reading that is in doubt.

mod check;
mod field;
mod line;
mod notes;
mod pattern;
mod read;
mod replay;
mod write;

pub use read::{read_deal, BadLine, Transcript};
pub use write::write;

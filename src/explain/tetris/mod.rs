//! A game of Tetris, looked at again.
//!
//! A `review` holds the facts about one game, and a `summary` those about several. Serde writes them as they are.
//! A `report` puts them into words, once, and `text` and `page` lay that out.

mod advice;
mod analysis;
mod attribution;
pub mod grid;
mod habit;
mod kind;
pub mod page;
mod points;
pub mod ranking;
mod report;
mod rescue;
pub mod review;
mod rotation;
mod round;
mod sentences;
pub mod summary;
pub mod text;
mod top_out;

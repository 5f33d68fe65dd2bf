//! A game of Tetris, looked at again.
//!
//! A `review` holds the facts about one game, and a `summary` those about several. Serde writes them as they are.
//! A `report` puts them into words, once, and `text` and `page` lay that out.

mod account;
mod advice;
mod critic;
pub mod grid;
mod habit;
mod kind;
pub mod page;
mod points;
pub mod ranking;
mod report;
mod rescue;
pub mod review;
mod round;
mod story;
pub mod summary;
pub mod text;
mod top_out;
mod turning;

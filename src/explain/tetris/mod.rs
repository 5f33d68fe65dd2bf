//! A game of Tetris, looked at again.

mod account;
mod critic;
pub mod grid;
pub mod json;
mod kind;
mod next_step;
pub mod overview;
pub mod page;
pub mod ranking;
pub mod report;
pub mod review;
mod top_out;

//! The three problems' rules and formats.
//!
//! Submissions are made of this code and, for Tetris, a part of `player`.
//! So it uses only `std`, compiles on Rust 1.56 in every edition, and is ASCII.

pub mod dice;
#[allow(missing_docs)]
pub mod input;
pub mod schedule;
pub mod tetris;

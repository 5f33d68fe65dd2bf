//! Implements the rules and the input and output formats of the three problems.
//!
//! The exported submissions are built from this code and, for Tetris, a part of `player`. So this
//! code must use only `std`, compile on Rust 1.56 in every edition, and contain only ASCII.

pub mod dice;
#[allow(missing_docs)]
pub mod input;
pub mod schedule;
pub mod tetris;

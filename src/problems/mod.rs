//! The three problems: all the code that a submission or a package's programs can contain.
//!
//! It uses only `std`, compiles on Rust 1.56 in every edition, and is ASCII.

pub mod dice;
#[allow(missing_docs)]
pub mod input;
pub mod schedule;
pub mod tetris;

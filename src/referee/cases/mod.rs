//! Judging a solution to a problem that has one right answer, and shrinking its failures.

mod case;
pub mod dice;
pub mod mistakes;
pub mod schedule;
pub mod shrink;
pub mod suite;
pub mod trial;

pub use case::{suite, Case};

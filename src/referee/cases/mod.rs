//! Judges solutions to the problems that have one right answer, and shrinks the inputs that they fail on.

mod case;
pub mod dice;
pub mod mistakes;
pub mod schedule;
pub mod shrink;
pub mod suite;
pub mod trial;

pub use case::{suite, Case};

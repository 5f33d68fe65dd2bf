//! Takes entrants through a test suite, and keeps the results of each.

pub mod results;
pub mod retry;
pub mod runner;

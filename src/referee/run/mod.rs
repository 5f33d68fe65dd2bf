//! From programs that are ready to a sheet of results for each.

pub mod batch;
pub mod copies;
#[cfg(unix)]
mod environment;
pub mod interrupt;
pub mod os;
pub mod outcome;
pub mod program;
pub mod runner;
pub mod second_try;
pub mod sheet;
pub mod stderr;

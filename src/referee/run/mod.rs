//! From programs that are ready to a sheet of results for each.

pub mod batch;
pub mod copies;
pub mod environment;
pub mod interrupt;
pub mod os;
pub mod outcome;
pub mod program;
pub mod runner;
pub mod sandbox;
pub mod second_try;
pub mod sheet;
pub mod stamp;
pub mod stderr;

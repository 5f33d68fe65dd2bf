//! From programs that are ready to a results of results for each.

pub mod batch;
pub mod copies;
pub mod environment;
pub mod interrupt;
pub mod os;
pub mod outcome;
pub mod program;
pub mod sandbox;
pub mod stamp;
pub mod stderr;

//! Runs one program once: under limits, in a clean environment, and if need be in a sandbox and a copy of its files.

pub mod batch;
pub mod copies;
pub mod environment;
pub mod interrupt;
pub mod obstacle;
pub mod os;
pub mod outcome;
pub mod probe;
pub mod program;
pub mod sandbox;
pub mod stamp;
pub mod stderr;
pub mod temp;

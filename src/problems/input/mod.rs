//! Reads the problems' input formats, with errors that say where the input is wrong and why.

pub mod error;
pub mod reader;
mod symbol;

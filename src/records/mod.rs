//! Reads and writes the files that games leave: recorded games, other people's logs, and result files.

pub mod results;
pub mod sequence;
pub mod transcript;

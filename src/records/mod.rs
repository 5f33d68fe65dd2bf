//! Reads and writes the files that games leave: recorded games, other people's logs, and result files.

pub mod hand;
pub mod results;
pub mod transcript;

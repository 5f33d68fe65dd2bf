//! Games between a Tetris bot and the judge, and the files that they leave.

pub mod contestant;
pub mod deals;
pub mod race;
pub mod records;
pub mod results;
pub mod tournament;
pub mod transcript;

//! Games between a Tetris bot and the judge.

pub mod contestant;
pub mod deals;
pub mod race;
pub mod records;
pub mod tournament;

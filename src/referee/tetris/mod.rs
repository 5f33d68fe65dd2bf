//! Runs games between a Tetris bot and the judge.

pub mod game;
pub mod race;
pub mod records;
pub mod sequences;
pub mod tournament;

//! Implements the rules of Interactive Tetris and both sides of its protocol. `docs/tetris.md`
//! explains the game.

pub mod board;
pub mod game;
pub mod judge;
pub mod picture;
pub mod piece;
pub mod protocol;

//! A game of Tetris, looked at again.

pub mod grid;
pub mod losses;
pub mod page;
pub mod review;

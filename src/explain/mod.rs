//! How an input or a game came to its result: in words, in pictures and as a page.

pub mod dice;
pub mod pile;
pub mod scene;
pub mod schedule;
pub mod tetris;

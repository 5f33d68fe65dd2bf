//! Explains how an input or a game came to its result, in words, in pictures and as a web page.

pub mod dice;
pub mod pile;
pub mod scene;
pub mod schedule;
pub mod tetris;

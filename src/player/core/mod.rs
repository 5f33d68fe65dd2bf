//! Holds the part of the learned player that is copied into the Tetris submission. These files must
//! use only `std` and compile on Rust 1.56.
//!
//! To follow how a move is chosen, start with `position`, which defines what the player minimises.
//! `inputs` and `network` then estimate the value of a position, `policy` picks the moves worth
//! evaluating, and `search` looks ahead.

pub mod generator;
pub mod inputs;
pub mod learned;
pub mod math;
pub mod network;
pub mod outlook;
pub mod policy;
pub mod position;
pub mod search;
pub mod table;
pub mod unpack;
pub mod vector;

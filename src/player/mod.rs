//! Implements the built-in Tetris players. All but one use a trained value network and an
//! expectimax search, which are in `core`. The exception is Dellacherie's classic player, which
//! serves as a baseline.

pub mod advice;
pub mod builtin_player;
#[clippy::msrv = "1.56"]
pub mod core;
pub mod dellacherie;
pub mod luck;
pub mod pack;
pub(crate) mod roster;
pub mod simd;
pub mod weights;

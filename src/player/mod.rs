//! Players: a value network under an expectimax search, and a linear baseline.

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

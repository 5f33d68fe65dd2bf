//! Players: a value network under an expectimax search, and a linear baseline.

pub mod advice;
#[clippy::msrv = "1.56"]
pub mod core;
pub mod dellacherie;
pub mod house;
pub mod luck;
pub mod pack;
pub(crate) mod roster;
pub mod simd;
pub mod weights;

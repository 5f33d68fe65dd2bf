//! Players: a value network under an expectimax search, and a linear baseline.

// What a submission carries: std only, and Rust 1.56.
#[clippy::msrv = "1.56"]
pub mod generator;
#[clippy::msrv = "1.56"]
pub mod inputs;
#[clippy::msrv = "1.56"]
pub mod learned;
#[clippy::msrv = "1.56"]
pub mod math;
#[clippy::msrv = "1.56"]
pub mod network;
#[clippy::msrv = "1.56"]
pub mod outlook;
#[clippy::msrv = "1.56"]
pub mod packed;
#[clippy::msrv = "1.56"]
pub mod policy;
#[clippy::msrv = "1.56"]
pub mod position;
#[clippy::msrv = "1.56"]
pub mod search;
#[clippy::msrv = "1.56"]
pub mod table;
#[clippy::msrv = "1.56"]
pub mod vector;

// What only the engine needs.
pub mod advice;
pub mod dellacherie;
pub mod house;
pub mod luck;
pub mod pack;
pub(crate) mod roster;
pub mod simd;
pub mod weights;

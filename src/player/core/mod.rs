//! The files that a submission carries. They use only `std` and Rust 1.56.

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

//! Running programs.

pub mod batch;
pub mod interrupt;
pub mod os;
pub mod program;
pub mod runner;
pub mod second_try;

//! Running and judging other people's programs.

pub mod batch;
pub mod cases;
pub mod interrupt;
pub mod os;
pub mod program;
pub mod statistics;
pub mod tetris;
pub mod verdict;

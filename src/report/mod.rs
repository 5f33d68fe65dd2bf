//! Presents what the referee found, as text, JSON and CSV. Nothing here runs a program or writes a file.

pub mod comparison;
pub mod feedback;
pub mod games;
pub mod gradebook;
mod head_to_head;
pub mod marks;
pub mod program;
pub mod scores;
pub mod solutions;

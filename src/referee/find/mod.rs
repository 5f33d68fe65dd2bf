//! Finding programs.

pub mod class;
pub mod command;
pub mod folder;
pub mod source;

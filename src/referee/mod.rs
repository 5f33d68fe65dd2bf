//! Running and judging other people's programs.
//!
//! What the user names becomes an [`entrant`], by way of [`build`] if it is a source. The [`runner`] takes entrants
//! through the tests of a contest, [`cases`] or [`tetris`], and tells what happens. Nothing here prints.

pub mod batch;
pub mod build;
pub mod cases;
pub mod class;
pub mod command;
pub mod confirm;
pub mod entrant;
pub mod folder;
pub mod interrupt;
mod java;
pub mod language;
pub mod os;
pub mod program;
pub mod runner;
pub mod source;
mod template;
pub mod tetris;

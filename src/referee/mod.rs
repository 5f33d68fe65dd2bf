//! Judging other people's programs, in three steps that go one way.
//!
//! [`find`] says which files are one program, [`build`] makes an [`entrant`] of those files by the table of
//! [`languages`], and [`run`] takes entrants through the tests of a contest: [`cases`] or [`tetris`].
//! Nothing here prints.

pub mod build;
pub mod cases;
pub mod entrant;
pub mod find;
pub mod languages;
pub mod run;
pub mod tetris;

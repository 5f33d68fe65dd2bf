//! Judging other people's programs, in three steps that go one way.
//!
//! [`find`] says which files are programs, [`build`] makes an [`entrant`] of each by the table of [`languages`], and
//! [`run`] takes entrants through the tests of a test suite: [`cases`] or [`tetris`]. [`lineup`] does the first two steps
//! for `judge`, and [`grading`] all three for one student. Nothing here prints.

pub mod build;
pub mod cases;
pub mod entrant;
pub mod find;
pub mod grading;
pub mod languages;
pub mod lineup;
pub mod run;
pub mod suite;
pub mod tetris;

//! Judges other people's programs. Nothing here prints.
//!
//! [`find`] says which files belong together, and [`build`] makes programs of them by the table of [`languages`].
//! [`programs`] does that for a whole folder, and gives each [`entrant`]. A [`suite`] of tests, which is either
//! [`cases`] or games of [`tetris`], then gives each entrant its results, by having [`run`] start it for each test.
//!
//! [`lineup`] puts the first steps together for `judge`. [`grading`] puts them all together for `grade`, and gives
//! each student a [`mark`].

pub mod build;
pub mod cases;
pub mod entrant;
pub mod find;
pub mod grading;
pub mod languages;
pub mod lineup;
pub mod mark;
pub mod programs;
pub mod run;
pub mod suite;
pub mod tetris;

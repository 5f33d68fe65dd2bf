//! Which files may be programs: those that are [`named`] for `judge`, and those of each [`student`] in a [`class`] for
//! `grade`. Both kinds of folder are a [`project`].

pub mod class;
pub mod command;
pub mod folder;
pub mod kind;
pub mod named;
pub mod names;
pub mod project;
pub mod source;
pub mod student;

//! Finds out which files belong together, without running anything.
//!
//! A user names a [`target`] for `judge`, or a [`class`] of [`student`]s for `grade`. The files of one folder or one
//! student are a [`project`]. When those must be kept safe from their own programs, they are copied into a
//! [`submission`].

pub mod archive;
pub mod class;
pub mod command;
pub mod fingerprint;
pub mod folder;
pub mod kind;
pub mod names;
pub mod project;
pub mod selection;
pub mod source;
pub mod student;
pub mod submission;
pub mod target;

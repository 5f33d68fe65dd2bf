//! `grade`: who is a student, which program counts, what mark it earns, and what is written about it.

mod bots;
mod marks;
mod outputs;
mod platforms;
mod students;

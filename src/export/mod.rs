//! Exports submissions, example programs and problem packages for use with other judges. The Rust
//! submissions and validators are built from the library's own source.

pub mod bundle;
mod edit;
pub mod example;
mod minify;
pub mod package;
// These programs are exported as text and never called. They are compiled here only so that the
// compiler checks them.
#[allow(dead_code)]
#[clippy::msrv = "1.56"]
mod programs;
pub mod submission;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Tetris,
    Dice,
    Schedule,
}

impl Problem {
    pub fn name(self) -> &'static str {
        match self {
            Problem::Tetris => "tetris",
            Problem::Dice => "dice",
            Problem::Schedule => "schedule",
        }
    }
}

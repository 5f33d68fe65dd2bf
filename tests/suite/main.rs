//! The library and the command line, as their users meet them. One binary, so that it links once.

mod compare;
mod dice;
mod exports;
mod formats;
mod input;
mod kernel;
mod players;
mod protocol;
mod review;
mod schedule;
mod support;
mod tetris_rules;

#[cfg(target_os = "linux")]
mod grading;
#[cfg(target_os = "linux")]
mod interrupts;
#[cfg(target_os = "linux")]
mod judge_cases;
#[cfg(target_os = "linux")]
mod judge_tetris;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod solutions;
#[cfg(target_os = "linux")]
mod zips;

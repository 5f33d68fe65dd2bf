//! The options that several subcommands share.

pub mod class;
pub mod folders;
pub mod programs;
pub mod running;
pub mod sandbox;

use std::time::Duration;

/// Parses a time in seconds, which may have a fraction.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e6);
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, above 0 and up to 1000000")
}

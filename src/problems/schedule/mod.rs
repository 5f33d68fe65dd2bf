//! Implements Schedule, which asks on which morning a pupil's sleep debt makes him oversleep.

pub mod debt;
pub mod format;
pub mod week;

//! Schedule: the morning when a pupil's sleep debt makes him oversleep.

pub mod debt;
pub mod format;
pub mod week;

//! Implements Biased Dice, in which dice are dropped on a pile and roll only toward their 4, 5 or
//! 6.

pub mod die;
#[allow(missing_docs)]
pub mod format;
pub mod pile;
mod pose;

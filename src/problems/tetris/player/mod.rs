//! Players: a linear baseline, and a value network under an expectimax search.

pub mod dellacherie;
pub mod features;
pub mod learned;
pub mod network;
pub mod outlook;
pub mod policy;
pub mod position;
pub mod search;
pub mod table;
pub mod weights;

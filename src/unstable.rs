//! Exposes the internals that the binary, the trainer, the tests and the benchmarks need. This
//! module is not part of the stable API, and any release may change it.

pub use crate::checksum::checksum;
#[cfg(feature = "cli")]
pub use crate::cli::main;
pub use crate::problems::dice::format as dice;
pub use crate::problems::input;
pub use crate::random::Random;

pub mod player {
    pub use crate::player::*;
}

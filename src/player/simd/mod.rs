//! Vector instructions for the network, chosen at run time.

#[cfg(target_arch = "x86_64")]
mod avx2;

use super::core::network::{Network, Pass};
use super::core::vector::{Baseline, Lanes};

/// Every forward pass that this processor can run, by name, the fastest last.
pub fn passes() -> Vec<(&'static str, Pass)> {
    let passes =
        [("portable", Network::forward::<Lanes> as Pass), ("baseline", Network::forward::<Baseline>)].into_iter();
    #[cfg(target_arch = "x86_64")]
    let passes = passes.chain(avx2::detect().map(|pass| ("avx2", pass)));
    passes.collect()
}

/// It gives the same values as the others, to the bit.
pub fn fastest_pass() -> Pass {
    passes().last().expect("the portable pass runs anywhere").1
}

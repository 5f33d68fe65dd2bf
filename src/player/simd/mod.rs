//! Vector instructions for the network, chosen at run time.

#[cfg(target_arch = "x86_64")]
mod avx2;

use super::core::network::{ForwardPass, Network};
use super::core::vector::{Baseline, Lanes};

/// Every forward pass that this processor can run, by name, the fastest last.
pub fn passes() -> Vec<(&'static str, ForwardPass)> {
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_mut))]
    let mut passes: Vec<(_, ForwardPass)> =
        vec![("portable", Network::forward::<Lanes>), ("baseline", Network::forward::<Baseline>)];
    #[cfg(target_arch = "x86_64")]
    if let Some(pass) = avx2::detect() {
        passes.push(("avx2", pass));
    }
    passes
}

/// It gives the same values as the others, to the bit.
pub fn fastest_pass() -> ForwardPass {
    passes().last().expect("the portable pass runs anywhere").1
}

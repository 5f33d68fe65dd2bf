//! Chooses at run time which vector instructions the network's forward pass uses.

#[cfg(target_arch = "x86_64")]
mod avx2;

use super::core::network::{ForwardPass, Network};
use super::core::vector::{Baseline, Lanes};

/// Returns the name and the function of every forward pass that this processor can run, with the
/// fastest last.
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

/// Returns the fastest forward pass that this processor can run. All passes give exactly the same
/// values.
pub fn fastest_pass() -> ForwardPass {
    passes().last().expect("the portable pass runs anywhere").1
}

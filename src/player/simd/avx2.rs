//! Implements the network's vector operations in AVX2.
//!
//! SAFETY, for the whole module: [`Avx2`] is private and is used only by [`pass`], which [`detect`]
//! returns only if the processor has the instructions. Each `transmute` is between plain integer
//! types of the same size.
#![allow(unsafe_code)]

use crate::player::core::network::{ForwardPass, Network};
use crate::player::core::position::Position;
use crate::player::core::vector::{Lanes, Vector, CLIP};
use std::arch::x86_64::*;
use std::mem::transmute;

/// Returns the AVX2 forward pass, or `None` if this processor lacks any of the instructions that it
/// needs.
pub fn detect() -> Option<ForwardPass> {
    let present = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt");
    if !present {
        return None;
    }
    Some(|network, position| unsafe { pass(network, position) })
}

/// Runs the forward pass with AVX2. The bit-manipulation instructions are enabled too, because they
/// speed up the feature extraction that is inlined here.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe fn pass(network: &Network, position: &Position) -> f32 {
    network.forward::<Avx2>(position)
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Vector for Avx2 {
    #[inline(always)]
    fn load(lanes: Lanes) -> Avx2 {
        Avx2(unsafe { transmute::<Lanes, __m256i>(lanes) })
    }

    #[inline(always)]
    fn words(self) -> [i32; 8] {
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn plus(self, other: Avx2) -> Avx2 {
        Avx2(unsafe { _mm256_adds_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn gate(self, signals: Avx2) -> Avx2 {
        unsafe {
            let most = _mm256_set1_epi16(CLIP);
            let gates = _mm256_min_epi16(_mm256_max_epi16(self.0, _mm256_setzero_si256()), most);
            let signals = _mm256_min_epi16(_mm256_max_epi16(signals.0, _mm256_set1_epi16(-CLIP)), most);
            Avx2(_mm256_mulhi_epi16(_mm256_slli_epi16(gates, 2), _mm256_slli_epi16(signals, 2)))
        }
    }

    #[inline(always)]
    fn plus_dots(self, pair: i32, weights: Avx2) -> Avx2 {
        Avx2(unsafe { _mm256_add_epi32(self.0, _mm256_madd_epi16(_mm256_set1_epi32(pair), weights.0)) })
    }
}

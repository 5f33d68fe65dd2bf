//! Defines the vector operations that the network needs, with a portable implementation and one in
//! SSE2. `simd/avx2.rs` has a third, which submissions leave out. All three give exactly the same
//! results.
//!
//! SAFETY, for the whole file: each `transmute` is between plain integer types of the same size.
#![allow(unsafe_code, clippy::missing_transmute_annotations)]

use std::mem::transmute;

/// The first layer's sums are clipped to this magnitude, which is just under 4.0 in their fixed
/// point.
pub const CLIP: i16 = 8191;

/// Holds sixteen weights, aligned so that one vector instruction can load them.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Lanes(pub [i16; 16]);

/// Represents a vector of 256 bits, which each operation treats as either sixteen `i16` or eight
/// `i32`.
pub trait Vector: Copy {
    fn load(lanes: Lanes) -> Self;
    /// Returns the vector as eight `i32`.
    fn words(self) -> [i32; 8];
    /// Adds two vectors of `i16`, saturating on overflow.
    fn plus(self, other: Self) -> Self;
    /// Multiplies each `i16` gate in `self` by its signal, and divides by 2¹². Gates are first
    /// clipped to `0..=CLIP`, and signals to `-CLIP..=CLIP`.
    fn gate(self, signals: Self) -> Self;
    /// Adds a dot product to each of the eight `i32`. `pair` packs two `i16`, which are multiplied
    /// by the two `i16` at the same place in `weights`.
    fn plus_dots(self, pair: i32, weights: Self) -> Self;
}

/// Names the implementation that runs on every processor of the target architecture.
#[cfg(target_arch = "x86_64")]
pub type Baseline = sse2::Sse2;
#[cfg(not(target_arch = "x86_64"))]
pub type Baseline = Lanes;

/// Implements the operations for any processor, as loops that the compiler can vectorise. On 64-bit
/// Arm it turns them into NEON, and `benches/arm-instructions.sh` shows whether it still does.
impl Vector for Lanes {
    fn load(lanes: Lanes) -> Lanes {
        lanes
    }

    fn words(self) -> [i32; 8] {
        unsafe { transmute(self) }
    }

    fn plus(mut self, other: Lanes) -> Lanes {
        for n in 0..16 {
            self.0[n] = self.0[n].saturating_add(other.0[n]);
        }
        self
    }

    fn gate(mut self, signals: Lanes) -> Lanes {
        for n in 0..16 {
            self.0[n] =
                ((i32::from(self.0[n].clamp(0, CLIP)) * i32::from(signals.0[n].clamp(-CLIP, CLIP))) >> 12) as i16;
        }
        self
    }

    fn plus_dots(self, pair: i32, weights: Lanes) -> Lanes {
        let pair: [i16; 2] = unsafe { transmute(pair) };
        let mut sums = self.words();
        for n in 0..16 {
            sums[n / 2] = sums[n / 2].wrapping_add(i32::from(pair[n % 2]) * i32::from(weights.0[n]));
        }
        unsafe { transmute(sums) }
    }
}

/// Implements the operations with two 128-bit SSE2 registers.
///
/// SAFETY, for the whole module: every x86-64 processor has SSE2.
#[cfg(target_arch = "x86_64")]
mod sse2 {
    use super::{transmute, Lanes, Vector, CLIP};
    use std::arch::x86_64::{
        __m128i, _mm_add_epi32, _mm_adds_epi16, _mm_madd_epi16, _mm_max_epi16, _mm_min_epi16, _mm_mulhi_epi16,
        _mm_set1_epi16, _mm_set1_epi32, _mm_slli_epi16,
    };

    #[derive(Clone, Copy)]
    pub struct Sse2([__m128i; 2]);

    impl Sse2 {
        #[inline(always)]
        fn by_halves(self, other: Sse2, operation: impl Fn(__m128i, __m128i) -> __m128i) -> Sse2 {
            Sse2([operation(self.0[0], other.0[0]), operation(self.0[1], other.0[1])])
        }
    }

    impl Vector for Sse2 {
        #[inline(always)]
        fn load(lanes: Lanes) -> Sse2 {
            Sse2(unsafe { transmute(lanes) })
        }

        #[inline(always)]
        fn words(self) -> [i32; 8] {
            unsafe { transmute(self.0) }
        }

        #[inline(always)]
        fn plus(self, other: Sse2) -> Sse2 {
            self.by_halves(other, |a, b| unsafe { _mm_adds_epi16(a, b) })
        }

        #[inline(always)]
        fn gate(self, signals: Sse2) -> Sse2 {
            self.by_halves(signals, |gates, signals| unsafe {
                let clipped = |sums, least| {
                    _mm_slli_epi16(_mm_min_epi16(_mm_max_epi16(sums, _mm_set1_epi16(least)), _mm_set1_epi16(CLIP)), 2)
                };
                _mm_mulhi_epi16(clipped(gates, 0), clipped(signals, -CLIP))
            })
        }

        #[inline(always)]
        fn plus_dots(self, pair: i32, weights: Sse2) -> Sse2 {
            self.by_halves(weights, |sums, weights| unsafe {
                _mm_add_epi32(sums, _mm_madd_epi16(_mm_set1_epi32(pair), weights))
            })
        }
    }
}

//! The few vector operations that the network needs, and the two sets of them that every
//! submission carries. `simd/avx2.rs` has a third. All three agree to the bit.
#![allow(unsafe_code)]

/// First-layer sums are clipped to this, just under 4.0.
pub const CLIP: i16 = 8191;

/// Sixteen weights, aligned for one vector load.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Lanes(pub [i16; 16]);

/// 256 bits, as sixteen numbers of 16 bits or eight of 32.
pub trait Vector: Copy {
    fn load(lanes: Lanes) -> Self;
    /// Its eight 32-bit numbers.
    fn words(self) -> [i32; 8];
    /// Saturating sums.
    fn plus(self, other: Self) -> Self;
    /// `self` clipped to `0..=CLIP`, times `signals` clipped to `-CLIP..=CLIP`, over 2¹².
    fn gate(self, signals: Self) -> Self;
    /// To each 32-bit number, adds the dot product of `pair`'s two halves with its two `weights`.
    fn plus_dots(self, pair: i32, weights: Self) -> Self;
}

/// What every processor of this architecture has.
#[cfg(target_arch = "x86_64")]
pub type Baseline = sse2::Sse2;
#[cfg(not(target_arch = "x86_64"))]
pub type Baseline = Lanes;

/// The portable path.
impl Vector for Lanes {
    fn load(lanes: Lanes) -> Lanes {
        lanes
    }

    fn words(self) -> [i32; 8] {
        [0, 2, 4, 6, 8, 10, 12, 14].map(|n| i32::from(self.0[n] as u16) | i32::from(self.0[n + 1]) << 16)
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

    fn plus_dots(mut self, pair: i32, weights: Lanes) -> Lanes {
        for (n, sum) in self.words().iter().enumerate() {
            let dot =
                i32::from(pair as i16) * i32::from(weights.0[2 * n]) + (pair >> 16) * i32::from(weights.0[2 * n + 1]);
            let sum = sum.wrapping_add(dot);
            self.0[2 * n] = sum as i16;
            self.0[2 * n + 1] = (sum >> 16) as i16;
        }
        self
    }
}

/// SAFETY, throughout: SSE2 is part of x86-64, and each transmutation is between plain numbers of one size.
#[cfg(target_arch = "x86_64")]
mod sse2 {
    use super::{Lanes, Vector, CLIP};
    use std::arch::x86_64::{
        __m128i, _mm_add_epi32, _mm_adds_epi16, _mm_madd_epi16, _mm_max_epi16, _mm_min_epi16, _mm_mulhi_epi16,
        _mm_set1_epi16, _mm_set1_epi32, _mm_slli_epi16,
    };
    use std::mem::transmute;

    #[derive(Clone, Copy)]
    pub struct Sse2([__m128i; 2]);

    impl Sse2 {
        #[inline(always)]
        fn by_halves(self, other: Sse2, operation: impl Fn(__m128i, __m128i) -> __m128i) -> Sse2 {
            Sse2([operation(self.0[0], other.0[0]), operation(self.0[1], other.0[1])])
        }
    }

    #[allow(clippy::missing_transmute_annotations)]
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

//! Generates seeded random numbers that are the same on every platform and in every release.

use rand_chacha::rand_core::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Generates random numbers with ChaCha8. The conversion from random words to ranges is written
/// here, so that no update of a dependency can change the numbers.
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// Creates the generator for `seed`. The ChaCha key is the seed's eight little-endian bytes,
    /// followed by zeros.
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, 0)
    }

    /// Creates one of many independent generators for `seed`. Stream 0 is the one that
    /// [`Random::new`] creates.
    pub fn stream(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut words = ChaCha8Rng::from_seed(key);
        words.set_stream(stream);
        Self(words)
    }

    /// Returns a uniform number in `0..bound`. The number is a 32-bit word modulo `bound`, and
    /// words that would bias the result are skipped.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        let fair = (1 << 32) / bound * bound;
        loop {
            let word = u64::from(self.0.next_u32());
            if word < fair {
                return (word % bound) as usize;
            }
        }
    }

    /// Returns a random seed for another generator.
    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Returns a uniform number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f32 {
        self.below(1 << 24) as f32 / (1 << 24) as f32
    }

    /// Returns a uniformly chosen element of `items`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Shuffles `items` by the Fisher-Yates method, working from the last item to the first.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

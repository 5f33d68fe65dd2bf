//! Draws weighted random samples.

use tumble::unstable::Random;

/// Draws an index with a probability in proportion to its weight, and returns the index and that
/// probability. `weights` must not be empty.
pub fn draw(random: &mut Random, weights: impl AsRef<[f32]>) -> (usize, f32) {
    let weights = weights.as_ref();
    let total: f32 = weights.iter().sum();
    let mut ticket = random.fraction() * total;
    let mut index = 0;
    while index + 1 < weights.len() && ticket >= weights[index] {
        ticket -= weights[index];
        index += 1;
    }
    (index, weights[index] / total)
}

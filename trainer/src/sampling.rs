//! Unfair draws.

use tumble::unstable::Random;

/// An index drawn in proportion to `weights`, of which there is at least one, and the chance that it had.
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

//! The inner loops of training, compiled for wider vectors as well.

use multiversion::multiversion;
use ndarray::{s, Array1, Array2};

/// The share of a running mean of slopes that each step keeps.
pub const MOMENTUM: f32 = 0.9;
/// Every width is a multiple of this.
const TILE: usize = 32;

/// A matrix whose tiles each fill two cache lines, and so need not be fetched from three.
pub fn aligned_zeros(rows: usize, columns: usize) -> Array2<f32> {
    let roomy = Array1::<f32>::zeros(rows * columns + TILE);
    let start = roomy.as_ptr().align_offset(size_of::<[f32; TILE]>()) % TILE;
    roomy
        .slice_move(s![start..start + rows * columns])
        .into_shape_with_order((rows, columns))
        .expect("it is contiguous")
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

/// Sums the chosen `rows` of `matrix`, which is as wide as `sums`.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn gather(sums: &mut [f32], matrix: &[f32], rows: &[u16]) {
    sums.fill(0.0);
    let (tiles, _) = sums.as_chunks_mut::<TILE>();
    let (matrix, _) = matrix.as_chunks::<TILE>();
    for &row in rows {
        let terms = &matrix[usize::from(row) * tiles.len()..];
        for (sums, terms) in tiles.iter_mut().zip(terms) {
            *sums = std::array::from_fn(|n| sums[n] + terms[n]);
        }
    }
}

/// Adds `terms` to the chosen `rows` of `matrix`, which is as wide as they are.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn scatter(matrix: &mut [f32], rows: &[u16], terms: &[f32]) {
    let (tiles, _) = terms.as_chunks::<TILE>();
    let (matrix, _) = matrix.as_chunks_mut::<TILE>();
    for &row in rows {
        for (sums, terms) in matrix[usize::from(row) * tiles.len()..].iter_mut().zip(tiles) {
            *sums = std::array::from_fn(|n| sums[n] + terms[n]);
        }
    }
}

/// Moves one row along its momentum, and uses up its slopes.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn adam(values: &mut [f32], means: &mut [f32], gradients: &mut [f32], keep: f32, rate: f32) {
    for ((value, mean), gradient) in values.iter_mut().zip(means).zip(gradients) {
        // The small constant keeps an idle mean from becoming a slow denormal.
        *mean += (1.0 - MOMENTUM) * (std::mem::take(gradient) - *mean) + 1e-20;
        *value = *value * keep - rate * *mean;
    }
}

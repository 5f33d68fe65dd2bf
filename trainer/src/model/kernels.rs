//! Implements the inner loops of training. Each is also compiled for AVX2 and AVX-512, and the best
//! version is chosen at run time.

use multiversion::multiversion;
use ndarray::{s, Array1, Array2};

/// Each optimiser step keeps this fraction of the running mean of the gradients.
pub const MOMENTUM: f32 = 0.9;
/// The loops work on tiles of this many numbers. Every width of the first layer is a multiple of
/// it.
const TILE: usize = 32;

/// Returns a matrix of zeros that is aligned so that each tile occupies two cache lines rather than
/// three.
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

/// Sets `sums` to the sum of the given `rows` of `matrix`. The matrix is row-major, and as wide as
/// `sums`.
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

/// Adds `terms` to each of the given `rows` of `matrix`. The matrix is row-major, and as wide as
/// `terms`.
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

/// Applies one Adam update to a row, and resets the row's gradients to zero. `keep` is the factor
/// for weight decay, and `rate` already includes the row's adaptive scale.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn adam(values: &mut [f32], means: &mut [f32], gradients: &mut [f32], keep: f32, rate: f32) {
    for ((value, mean), gradient) in values.iter_mut().zip(means).zip(gradients) {
        // The tiny constant stops an unused mean from decaying into a subnormal float, which is
        // slow to compute with.
        *mean += (1.0 - MOMENTUM) * (std::mem::take(gradient) - *mean) + 1e-20;
        *value = *value * keep - rate * *mean;
    }
}

//! Implements the network's forward and backward passes in floating point, from the rows of the
//! first layer to the output.

use super::kernels::{aligned_zeros, gather, scatter};
use super::loss::Sample;
use super::parameter::Parameter;
use multiversion::multiversion;
use ndarray::linalg::general_mat_mul;
use ndarray::{s, Array1, Array2, Axis};
use tumble::unstable::player::core::network::{FIRST_BITS, HIDDEN};
use tumble::unstable::player::core::vector::CLIP;

const LIMIT: f32 = CLIP as f32 / (1 << FIRST_BITS) as f32;
/// Sets the strength of a penalty on first-layer sums that go far beyond their clipping range. Such
/// sums could overflow the `i16` that the player computes in.
const OVERFLOW_PENALTY: f32 = 1e-4;

/// Holds the dense parameters, in this order: the second layer's weights, its biases, and the
/// output layer.
pub type Dense = [Parameter; 3];

/// Holds the gradients of the first layer's rows and of the dense parameters, summed over some
/// samples.
pub struct Gradients {
    pub first: Array2<f32>,
    pub dense: [Array2<f32>; 3],
}

impl Gradients {
    /// Resets to zero the dense gradients, and the gradients of the rows that are marked in `used`.
    pub fn clear(&mut self, used: &[bool]) {
        for (row, &used) in rows_of_mut(&mut self.first).zip(used) {
            if used {
                row.fill(0.0);
            }
        }
        for layer in &mut self.dense {
            layer.fill(0.0);
        }
    }
}

/// Holds the results of each layer in a forward pass, with one row for each sample.
pub struct Activations<'a> {
    samples: &'a [&'a Sample],
    sums: Array2<f32>,
    gated: Array2<f32>,
    units: Array2<f32>,
    /// Holds the base-2 logarithm of each sample's value.
    pub outputs: Array1<f32>,
}

fn rows_of(matrix: &Array2<f32>) -> std::slice::ChunksExact<'_, f32> {
    matrix.as_slice().expect("it is contiguous").chunks_exact(matrix.ncols())
}

fn rows_of_mut(matrix: &mut Array2<f32>) -> std::slice::ChunksExactMut<'_, f32> {
    let columns = matrix.ncols();
    matrix.as_slice_mut().expect("it is contiguous").chunks_exact_mut(columns)
}

/// Multiplies each gate, in the first half of `sums`, by its signal in the second half. Both are
/// clipped first.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn gate(sums: &[f32], gated: &mut [f32]) {
    let (gates, signals) = sums.split_at(gated.len());
    for ((gated, gate), signal) in gated.iter_mut().zip(gates).zip(signals) {
        *gated = gate.clamp(0.0, LIMIT) * signal.clamp(-LIMIT, LIMIT);
    }
}

/// Backpropagates through [`gate`], replacing each of `sums` with its gradient.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn gate_backward(sums: &mut [f32], gated_gradients: &[f32]) {
    let penalty = |sum: f32| OVERFLOW_PENALTY * (sum - sum.clamp(-1.5 * LIMIT, LIMIT));
    let (gates, signals) = sums.split_at_mut(gated_gradients.len());
    for ((gate, signal), gradient) in gates.iter_mut().zip(signals).zip(gated_gradients) {
        let gate_gradient = gradient * signal.clamp(-LIMIT, LIMIT);
        let signal_gradient = gradient * gate.clamp(0.0, LIMIT);
        *gate = penalty(*gate) + if (*gate > 0.0) & (*gate < LIMIT) { gate_gradient } else { 0.0 };
        *signal = penalty(*signal) + if signal.abs() < LIMIT { signal_gradient } else { 0.0 };
    }
}

impl<'a> Activations<'a> {
    pub fn forward(
        samples: &'a [&'a Sample],
        first: &Array2<f32>,
        [second, biases, output]: &Dense,
    ) -> Activations<'a> {
        let count = samples.len();
        let half = first.ncols() / 2;
        let mut sums = aligned_zeros(count, 2 * half);
        let mut gated = Array2::zeros((count, half));
        for ((sums, gated), sample) in rows_of_mut(&mut sums).zip(rows_of_mut(&mut gated)).zip(samples) {
            gather(sums, first.as_slice().expect("it is contiguous"), sample.inputs.rows());
            gate(sums, gated);
        }
        let mut units = Array2::zeros((count, HIDDEN)) + &biases.values;
        general_mat_mul(1.0, &gated, &second.values.t(), 1.0, &mut units);
        units.mapv_inplace(|unit| unit.max(0.0));
        let outputs = units.dot(&output.values.slice(s![0, ..HIDDEN])) + output.values[(0, HIDDEN)];
        Activations { samples, sums, gated, units, outputs }
    }

    /// Backpropagates `output_gradients` through the network, and adds the results to `gradients`.
    pub fn backward(mut self, output_gradients: &[f32], [second, _, output]: &Dense, gradients: &mut Gradients) {
        let [second_gradients, bias_gradients, last_gradients] = &mut gradients.dense;
        let last_gradients = last_gradients.as_slice_mut().expect("it is contiguous");
        // Each unit's activation is overwritten with its gradient.
        for (units, &gradient) in rows_of_mut(&mut self.units).zip(output_gradients) {
            last_gradients[HIDDEN] += gradient;
            for ((unit, weight), weight_gradient) in units.iter_mut().zip(output.row(0)).zip(&mut *last_gradients) {
                *weight_gradient += gradient * *unit;
                *unit = if *unit > 0.0 { gradient * weight } else { 0.0 };
            }
        }
        *bias_gradients += &self.units.sum_axis(Axis(0));
        general_mat_mul(1.0, &self.units.t(), &self.gated, 1.0, second_gradients);
        general_mat_mul(1.0, &self.units, &second.values, 0.0, &mut self.gated);
        for ((sums, gated_gradients), sample) in rows_of_mut(&mut self.sums).zip(rows_of(&self.gated)).zip(self.samples)
        {
            gate_backward(sums, gated_gradients);
            scatter(gradients.first.as_slice_mut().expect("it is contiguous"), sample.inputs.rows(), sums);
        }
    }
}

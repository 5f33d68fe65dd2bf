//! Holds one trainable matrix together with its gradient and its optimiser's state.

use super::kernels::{adam, add, MOMENTUM};
use ndarray::{Array2, Zip};
use tumble::unstable::player::weights::Tensor;

/// Each optimiser step keeps this fraction of the running mean of the squared gradients.
const SQUARES_DECAY: f32 = 0.998;

/// Names the algorithm that updates a matrix from its gradient.
#[derive(Clone, Copy, PartialEq)]
pub enum Optimiser {
    /// Uses Adam, with one adaptive scale for each row instead of each weight. A row that no sample
    /// used is not updated.
    Adam,
    /// Uses Muon, which orthogonalises the momentum so that all its singular values are near 1. The
    /// inputs of a dense layer are strongly correlated, so under Adam a few directions would
    /// dominate every step.
    Muon,
}

#[derive(Clone)]
pub struct Parameter {
    /// Names the matrix in checkpoints and weights files.
    pub name: String,
    /// A weights file stores the matrix with this many bits after the binary point.
    pub bits: u32,
    pub optimiser: Optimiser,
    pub values: Array2<f32>,
    pub gradients: Array2<f32>,
    /// Holds the momentum, a running mean of the gradients.
    pub means: Array2<f32>,
    /// Holds a running mean of the squared gradients for each row.
    pub squares: Array2<f32>,
    /// Holds the quantisation step of each row, or zeros until `quantising.rs` has chosen the
    /// steps.
    pub quantisation_steps: Array2<f32>,
    /// Masks the updates once quantisation has begun: 1 for a value that may still change, and 0
    /// for one that is rounded and frozen.
    pub free: Option<Array2<f32>>,
}

impl Parameter {
    pub fn new(name: impl Into<String>, bits: u32, optimiser: Optimiser, values: Array2<f32>) -> Parameter {
        let zeros = Array2::zeros(values.dim());
        let column = Array2::zeros((values.nrows(), 1));
        let means = zeros.clone();
        let squares = column.clone();
        Parameter {
            name: name.into(),
            bits,
            optimiser,
            values,
            gradients: zeros,
            means,
            squares,
            quantisation_steps: column,
            free: None,
        }
    }

    /// Returns the matrices that a checkpoint stores. Each comes with the suffix that is added to
    /// the parameter's name to make its key.
    pub fn state(&mut self) -> [(&'static str, &mut Array2<f32>); 4] {
        [
            ("", &mut self.values),
            (" means", &mut self.means),
            (" squares", &mut self.squares),
            (" grains", &mut self.quantisation_steps),
        ]
    }

    pub fn row(&self, row: usize) -> &[f32] {
        self.values.row(row).to_slice().expect("rows are contiguous")
    }

    pub fn add_gradients(&mut self, row: usize, gradients: &[f32]) {
        add(self.gradients.row_mut(row).into_slice().expect("rows are contiguous"), gradients);
    }

    /// Takes the optimiser's `nth` step, counting from 1, and resets the gradients to zero.
    pub fn step(&mut self, rate: f32, decay: f32, nth: i32) {
        let keep = 1.0 - rate * decay;
        let unbias = 1.0 / (1.0 - SQUARES_DECAY.powi(nth));
        let held = self.free.as_ref().map(|_| self.values.clone());
        // Without this floor on the squared gradient, a rarely used row would take a huge step
        // whenever it was used.
        let floor = 0.05 * self.squares.mean().unwrap_or(0.0) + 1e-12;
        let rows = Zip::from(self.values.rows_mut()).and(self.means.rows_mut()).and(self.gradients.rows_mut());
        let muon = self.optimiser == Optimiser::Muon;
        rows.and(self.squares.column_mut(0)).for_each(|values, mut means, gradients, square| {
            let power = gradients.dot(&gradients) / gradients.len() as f32;
            // The tiny constant stops an unused row's mean from decaying into a subnormal float,
            // which is slow to compute with.
            *square = SQUARES_DECAY * *square + (1.0 - SQUARES_DECAY) * power + 1e-20;
            if muon {
                means.zip_mut_with(&gradients, |mean, gradient| *mean += (1.0 - MOMENTUM) * (gradient - *mean) + 1e-20);
            } else if power > 0.0 {
                let [values, means, gradients] =
                    [values, means, gradients].map(|row| row.into_slice().expect("rows are contiguous"));
                adam(values, means, gradients, keep, rate / ((*square + floor) * unbias).sqrt());
            }
        });
        if muon {
            let direction = orthogonal(&self.means * MOMENTUM + &self.gradients * (1.0 - MOMENTUM));
            // This scales Muon's steps to about the size of Adam's, so that one learning rate suits
            // both.
            let size = 0.3 * (self.values.nrows().max(self.values.ncols()) as f32).sqrt();
            self.values.zip_mut_with(&direction, |value, direction| *value = *value * keep - rate * size * direction);
            self.gradients.fill(0.0);
        }
        if let (Some(free), Some(held)) = (&self.free, held) {
            Zip::from(&mut self.values)
                .and(free)
                .and(&held)
                .for_each(|value, &free, &held| *value = held + free * (*value - held));
        }
    }

    /// Returns the matrix in fixed point, for a weights file.
    pub fn tensor(&self) -> Tensor {
        let numbers = self.values.iter().map(|&value| rounded(value, self.bits, 1.0)).collect();
        Tensor { columns: self.values.ncols(), numbers }
    }
}

/// Converts `value` to fixed point with `bits` bits after the binary point, rounded to the nearest
/// multiple of `quantisation_step` that fits in an `i16`.
pub fn rounded(value: f32, bits: u32, quantisation_step: f32) -> i16 {
    let steps = value * (1 << bits) as f32 / quantisation_step;
    let most = (f32::from(i16::MAX) / quantisation_step) as i32;
    (((steps + 0.5f32.copysign(steps)) as i32).clamp(-most, most) * quantisation_step as i32) as i16
}

/// Converts a fixed-point tensor, with `bits` bits after the binary point, to floating point.
pub fn real(tensor: &Tensor, bits: u32) -> Array2<f32> {
    let shape = (tensor.numbers.len() / tensor.columns, tensor.columns);
    Array2::from_shape_fn(shape, |(row, column)| f32::from(tensor.numbers[row * shape.1 + column]) / (1 << bits) as f32)
}

/// Orthogonalises `matrix` approximately, by the Newton-Schulz iteration with the coefficients of
/// Keller Jordan's Muon. No matrix here has more rows than columns, so none needs transposing
/// first.
fn orthogonal(mut matrix: Array2<f32>) -> Array2<f32> {
    matrix /= matrix.iter().map(|x| x * x).sum::<f32>().sqrt() + 1e-12;
    for _ in 0..4 {
        let gram = matrix.dot(&matrix.t());
        matrix = (gram.dot(&gram) * 2.0315 - gram * 4.775).dot(&matrix) + matrix * 3.4445;
    }
    matrix
}

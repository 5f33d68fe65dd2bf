//! Rounds a generated model, a few numbers at a time, until it fits in a submission.
//!
//! A row's grain is coarser the less the loss depends on it. A number is rounded once and for good,
//! and those that are still free then learn to make up for it.

use super::parameter::{rounded, Parameter};
use super::Model;
use ndarray::Array2;

impl Parameter {
    fn choose_grains(&mut self, coarseness: f32) {
        let scale = (1 << self.bits) as f32;
        // A row that training has hardly met still keeps its largest numbers.
        let coarsest = scale * self.values.mapv(|value| value * value).mean().unwrap_or(0.0).sqrt();
        self.grains = self.squares.mapv(|square| {
            let wanted = (scale * coarseness / square.sqrt()).min(coarsest).max(1.0);
            // A power of two, or three times one, is cheap to store.
            let halves = (2.0 * wanted.log2()).round() as i32;
            (2f32.powi(halves / 2) * if halves % 2 == 1 { 1.5 } else { 1.0 }).floor()
        });
    }

    fn round(&mut self, share: f32) {
        // The golden ratio spreads the turns evenly through a row.
        let turn = |n: usize| (n as u32).wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
        let columns = self.values.ncols();
        let free =
            Array2::from_shape_fn(self.values.dim(), |(row, column)| f32::from(turn(row * columns + column) > share));
        for (at, value) in self.values.indexed_iter_mut().filter(|(at, _)| free[*at] == 0.0) {
            *value = f32::from(rounded(*value, self.bits, self.grains[(at.0, 0)])) / (1 << self.bits) as f32;
        }
        self.free = Some(free);
    }
}

impl Model {
    pub fn has_grains(&self) -> bool {
        self.dense[0].grains[(0, 0)] > 0.0
    }

    /// Chooses the finest grains at which the model `fits`, or else the coarsest.
    pub fn choose_grains(&mut self, fits: impl Fn(&Model) -> bool) {
        let mut fine = 1e-5f32;
        let mut coarse = 1e3f32;
        for _ in 0..16 {
            let middle = (fine * coarse).sqrt();
            self.set_grains(middle);
            if fits(self) {
                coarse = middle;
            } else {
                fine = middle;
            }
        }
        self.set_grains(coarse);
    }

    fn set_grains(&mut self, coarseness: f32) {
        for parameter in self.parameters() {
            parameter.choose_grains(coarseness);
        }
    }

    /// Rounds this `share` of the numbers for good. A larger share includes a smaller one.
    pub fn round(&mut self, share: f32) {
        for parameter in self.parameters() {
            parameter.round(share);
        }
    }
}

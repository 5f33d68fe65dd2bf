//! Quantises a generated model: rounds its numbers, a few at a time, until it fits in a submission.
//!
//! A number is rounded once and for good, and those that are still free then learn to make up for it. That undoes most
//! of the harm, so the first numbers are rounded three times as coarsely as the last, which nothing can make up for.

use super::parameter::{rounded, Parameter};
use super::Model;
use ndarray::Array2;
use tumble::unstable::player::core::unpack::step_factor;

/// A row's grain is that of its numbers with this step. The others are finer or coarser in proportion.
const MIDDLE_FACTOR: f32 = 4.0;
/// A grain falls as this power of the row's mean squared slope. It would be a half if no error were made up for.
const SENSITIVITY: f32 = 0.25;
/// The coarsest grain against a typical number, so that a row which training has hardly met keeps its shape.
const COARSEST: f32 = 0.65;

/// When a matrix's `nth` number has its turn, from 0 to 1: the larger its step, the sooner.
fn rounding_time(nth: usize) -> f32 {
    // The golden ratio spreads the turns of one step evenly through the matrix.
    let spread = (nth as u32).wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
    // The five steps are from 6 down to 2.
    ((6 - step_factor(nth)) as f32 + spread) / 5.0
}

impl Parameter {
    /// How coarse its grains may be, against an embedding's of the same slopes. Many rows lean on a basis together,
    /// so its errors are the easiest to make up for.
    fn tolerance(&self) -> f32 {
        match self.name.find('/') {
            Some(0) => 1.5,
            Some(_) => 1.0,
            None => 0.5,
        }
    }

    fn choose_steps(&mut self, coarseness: f32) {
        let squares = self.squares.mapv(|square| square + 1e-12);
        let usual_square = squares.mapv(f32::ln).mean().unwrap_or(0.0).exp();
        let usual_step = coarseness * self.tolerance() / usual_square.sqrt();
        let coarsest = COARSEST * self.values.mapv(|value| value * value).mean().unwrap_or(0.0).sqrt();
        self.quantisation_steps = squares.mapv(|square| {
            let wanted = (usual_step * (usual_square / square).powf(SENSITIVITY)).min(coarsest);
            // Few kinds of grain are cheap to store: there are three to each doubling.
            let unit = (wanted * (1 << self.bits) as f32 / MIDDLE_FACTOR).max(1.0);
            MIDDLE_FACTOR * ((3.0 * unit.log2()).round() / 3.0).exp2().round()
        });
    }

    /// Rounds the numbers whose turn has come. With `dead_zone`, from 0 to a half, a number goes toward zero unless it
    /// is that much past half way.
    fn quantise(&mut self, share: f32, dead_zone: f32) {
        let scale = (1 << self.bits) as f32;
        let columns = self.values.ncols();
        let mut free = Array2::ones(self.values.dim());
        for ((row, column), value) in self.values.indexed_iter_mut() {
            let nth = row * columns + column;
            if rounding_time(nth) <= share {
                let step = (self.quantisation_steps[(row, 0)] / MIDDLE_FACTOR).ceil() * step_factor(nth) as f32;
                let nudged = *value - (dead_zone * step / scale).copysign(*value);
                *value = f32::from(rounded(nudged, self.bits, step)) / scale;
                free[(row, column)] = 0.0;
            }
        }
        self.free = Some(free);
    }
}

/// The least number from `low` to `high` that is `enough`, nearly, or else `high`.
fn bisect(mut low: f32, mut high: f32, mut enough: impl FnMut(f32) -> bool) -> f32 {
    if enough(low) {
        return low;
    }
    for _ in 0..12 {
        let middle = (low + high) / 2.0;
        if enough(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high
}

impl Model {
    /// Rounds this `share` of the numbers for good, so that in the end the model's `size` is at most `bytes`.
    /// A larger share includes a smaller one.
    pub fn quantise(&mut self, share: f32, bytes: usize, size: impl Fn(&Model) -> usize) {
        if self.dense[0].quantisation_steps[(0, 0)] == 0.0 {
            // Numbers grow as they make up for others.
            let room = bytes - bytes / 40;
            let log_coarseness = bisect(-16.0, 8.0, |log_coarseness| {
                self.choose_steps(log_coarseness.exp2());
                self.size_if_quantised(0.0, &size) <= room
            });
            self.choose_steps(log_coarseness.exp2());
        }
        // If they grow by more, smaller numbers win the bytes back.
        let dead_zone = bisect(0.0, 0.49, |dead_zone| self.size_if_quantised(dead_zone, &size) <= bytes);
        for parameter in self.parameters() {
            parameter.quantise(share, dead_zone);
        }
    }

    fn choose_steps(&mut self, coarseness: f32) {
        for parameter in self.parameters() {
            parameter.choose_steps(coarseness);
        }
    }

    fn size_if_quantised(&mut self, dead_zone: f32, size: impl Fn(&Model) -> usize) -> usize {
        let before: Vec<_> = self.parameters().map(|parameter| parameter.clone()).collect();
        for parameter in self.parameters() {
            parameter.quantise(1.0, dead_zone);
        }
        let size = size(self);
        for (parameter, before) in self.parameters().zip(before) {
            *parameter = before;
        }
        size
    }
}

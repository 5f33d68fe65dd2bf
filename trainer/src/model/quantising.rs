//! Quantises a generated model incrementally, until its encoded weights fit in a submission.
//!
//! Weights are rounded and frozen a few at a time, and those that are still free go on training and
//! make up for the error. That undoes most of the harm. The first weights can therefore be rounded
//! three times as coarsely as the last, for which nothing can make up.

use super::parameter::{rounded, Parameter};
use super::Model;
use ndarray::Array2;
use tumble::unstable::player::core::unpack::step_factor;

/// A row's quantisation step applies to its weights with this [`step_factor`]. Its other weights
/// are rounded more finely or more coarsely, in proportion to their factors.
const MIDDLE_FACTOR: f32 = 4.0;
/// Sets how much more finely a row is rounded when the loss is sensitive to it. The row's step is
/// divided by its mean squared gradient, raised to this power.
///
/// Rounding adds to the loss in proportion to that mean times the square of the step, so a power of
/// a half would spread the harm evenly over the rows. The power is lower than that because the free
/// weights go on training, and undo much of the harm.
const SENSITIVITY: f32 = 0.25;
/// A step is at most this fraction of the matrix's root-mean-square weight, so that a row that
/// training rarely used is not rounded away.
const COARSEST: f32 = 0.65;

/// Returns when a matrix's `nth` weight is rounded, as a fraction of the quantisation phase.
/// Weights with larger step factors are rounded earlier.
fn rounding_time(nth: usize) -> f32 {
    // Multiplying by the golden ratio (Fibonacci hashing) spreads the times of one factor evenly
    // through the matrix.
    let spread = (nth as u32).wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
    // The five factors, from 6 down to 2, each take a fifth of the phase.
    ((6 - step_factor(nth)) as f32 + spread) / 5.0
}

impl Parameter {
    /// Returns how coarsely this matrix may be rounded, relative to embeddings with the same
    /// gradients. A basis (`/BASIS`) tolerates the most, because the many rows that use it can make
    /// up for its errors. The dense layers tolerate the least.
    fn tolerance(&self) -> f32 {
        match self.name.find('/') {
            Some(0) => 1.5,
            Some(_) => 1.0,
            None => 0.5,
        }
    }

    /// Chooses each row's quantisation step. A larger `coarseness` makes the steps larger, and so
    /// the encoded weights smaller.
    fn choose_steps(&mut self, coarseness: f32) {
        let squares = self.squares.mapv(|square| square + 1e-12);
        let usual_square = squares.mapv(f32::ln).mean().unwrap_or(0.0).exp();
        let usual_step = coarseness * self.tolerance() / usual_square.sqrt();
        let coarsest = COARSEST * self.values.mapv(|value| value * value).mean().unwrap_or(0.0).sqrt();
        self.quantisation_steps = squares.mapv(|square| {
            let wanted = (usual_step * (usual_square / square).powf(SENSITIVITY)).min(coarsest);
            // Steps are limited to three sizes for each doubling, because a few distinct steps take
            // less space to encode.
            let unit = (wanted * (1 << self.bits) as f32 / MIDDLE_FACTOR).max(1.0);
            MIDDLE_FACTOR * ((3.0 * unit.log2()).round() / 3.0).exp2().round()
        });
    }

    /// Rounds the weights whose turn has come, and freezes them so that training cannot move them
    /// again. `share` is the fraction of the quantisation phase that has passed, and a weight's turn
    /// is its [`rounding_time`].
    ///
    /// `dead_zone` favours smaller numbers, which take fewer bytes. It is the fraction of a step,
    /// from 0 to a half, by which a weight is moved toward zero before it is rounded. So a weight
    /// of 1.6 steps normally becomes 2, but with a dead zone of 0.2 it becomes 1.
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

/// Finds by bisection roughly the least number in `low..=high` for which `enough` is true. Returns
/// `high` if there is none.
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
    /// Rounds and freezes the fraction `share` of the weights, aiming for a `size` of at most
    /// `bytes` once all are rounded. A larger share includes every weight of a smaller one.
    pub fn quantise(&mut self, share: f32, bytes: usize, size: impl Fn(&Model) -> usize) {
        if self.dense[0].quantisation_steps[(0, 0)] == 0.0 {
            // Some room is kept in reserve, because the free weights grow as they make up for the
            // frozen ones.
            let room = bytes - bytes / 40;
            let log_coarseness = bisect(-16.0, 8.0, |log_coarseness| {
                self.choose_steps(log_coarseness.exp2());
                self.size_if_quantised(0.0, &size) <= room
            });
            self.choose_steps(log_coarseness.exp2());
        }
        // If the weights have outgrown the reserve, a dead zone rounds more of them toward zero to
        // win the bytes back.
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

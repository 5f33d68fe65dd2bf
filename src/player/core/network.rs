//! The value network: from a position to the points that it stands to lose.
//!
//! The selected rows of the first layer are summed. Half of the sums gate the other half, a small
//! ReLU layer follows, and the output is the logarithm of the value. Up to that output all
//! arithmetic is in integers, so every path and every machine agrees to the bit.

use super::inputs::{Inputs, ROWS};
use super::math::exp2;
use super::policy::Policy;
use super::position::{Position, STAGES};
use super::vector::{Baseline, Lanes, Vector};

/// The width of the second layer.
pub const HIDDEN: usize = 32;
/// The bits after the binary point: in the first layer and its generator; in the later layers; in a drift.
pub const FIRST_BITS: u32 = 11;
pub const LATER_BITS: u32 = 10;
pub const DRIFT_BITS: u32 = 16;

/// All of a network but its first layer, in fixed point.
#[derive(Clone, Copy)]
pub struct Head<'a> {
    /// Unit by unit.
    pub second: &'a [i16],
    pub biases: &'a [i16],
    /// A weight for each unit, then a bias.
    pub output: &'a [i16],
    /// The loss of an average round, and the whole points that a top-out loses: for each stage, or one for all.
    pub drifts: &'a [i16],
    pub top_outs: &'a [i16],
    pub policy: &'a [i16],
}

/// One row's weights for 32 gates and their signals, in two cache lines. The sums of a tile fit in
/// any processor's registers, so one pass serves every width.
#[derive(Clone, Copy, Default)]
#[repr(align(128))]
struct Tile([Lanes; 4]);

/// [`Network::forward`], for one set of instructions.
pub type ForwardPass = fn(&Network, &Position) -> f32;

/// A trained network, ready to evaluate positions.
pub struct Network {
    /// Row by row.
    first: Vec<Tile>,
    /// For each tile, and each pair of its gated signals, that pair's two weights for every unit.
    second: Vec<[[Lanes; HIDDEN / 8]; 16]>,
    biases: [i32; HIDDEN],
    output: [i32; HIDDEN + 1],
    drifts: [i32; STAGES],
    top_outs: [i32; STAGES],
    pub policy: Policy,
    pub pass: ForwardPass,
}

/// The numbers, repeated if there are too few.
fn widened<const N: usize>(numbers: &[i16]) -> [i32; N] {
    let mut wide = [0; N];
    for (wide, &number) in wide.iter_mut().zip(numbers.iter().cycle()) {
        *wide = number.into();
    }
    wide
}

impl Network {
    /// `first` holds every row of the inputs. A row is gates and then signals, a multiple of 16 of each.
    pub fn new(first: &[i16], head: Head) -> Network {
        let gates = first.len() / ROWS / 2;
        // The last tile may be half empty.
        let tiles = (gates + 31) / 32;
        let mut tiled = vec![Tile::default(); ROWS * tiles];
        for (n, sixteen) in first.chunks(16).enumerate() {
            let row = 8 * n / gates;
            // 0 for gates, and 1 for signals.
            let side = 16 * n / gates % 2;
            let gate = 16 * n % gates;
            tiled[row * tiles + gate / 32].0[2 * side + gate % 32 / 16].0.copy_from_slice(sixteen);
        }
        let mut second = vec![[[Lanes::default(); HIDDEN / 8]; 16]; tiles];
        for (n, &weight) in head.second.iter().enumerate() {
            let unit = n / gates;
            let gate = n % gates;
            second[gate / 32][gate % 32 / 2][unit / 8].0[unit % 8 * 2 + gate % 2] = weight;
        }
        Network {
            first: tiled,
            second,
            biases: widened(head.biases),
            output: widened(head.output),
            drifts: widened(head.drifts),
            top_outs: widened(head.top_outs),
            policy: Policy::new(head.policy),
            pass: Network::forward::<Baseline>,
        }
    }

    /// A position's value. No closure is used, since it would not be compiled for the caller's instructions.
    /// Nor is `zip`, which a test build does not inline.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    pub fn forward<V: Vector>(&self, position: &Position) -> f32 {
        let mut inputs = Inputs::new();
        inputs.read(position);
        let zero = V::load(Lanes::default());
        let mut units = [zero; HIDDEN / 8];
        for (tile, second) in self.second.iter().enumerate() {
            let mut sums = [zero; 4];
            let first = &self.first[tile..];
            for &row in inputs.rows() {
                let weights = &first[usize::from(row) * self.second.len()].0;
                for n in 0..4 {
                    sums[n] = sums[n].plus(V::load(weights[n]));
                }
            }
            for half in 0..2 {
                let pairs = sums[half].gate(sums[2 + half]).words();
                for pair in 0..8 {
                    for n in 0..HIDDEN / 8 {
                        units[n] = units[n].plus_dots(pairs[pair], V::load(second[8 * half + pair][n]));
                    }
                }
            }
        }
        let sums = [units[0].words(), units[1].words(), units[2].words(), units[3].words()];
        let mut total = self.output[HIDDEN] << 12;
        for unit in 0..HIDDEN {
            let active = sums[unit / 8][unit % 8].wrapping_add(self.biases[unit] << LATER_BITS).max(0) >> 8;
            total = total.wrapping_add(active.wrapping_mul(self.output[unit]));
        }
        exp2(total as f32 / (1 << (12 + LATER_BITS)) as f32)
    }

    /// The points that a position stands to lose beyond the drift, plus a constant that makes
    /// every value positive. The position has not topped out.
    pub fn value(&self, position: &Position) -> f32 {
        (self.pass)(self, position)
    }

    /// The loss of an average round. Values are relative to it, which keeps them finite.
    pub fn drift(&self, position: &Position) -> f32 {
        self.drifts[usize::from(position.stage)] as f32 / (1 << DRIFT_BITS) as f32
    }

    /// What a top-out loses.
    pub fn top_out(&self, position: &Position) -> f32 {
        self.top_outs[usize::from(position.stage)] as f32
    }
}

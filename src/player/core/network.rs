//! Implements the value network, which estimates how many points a position will go on to lose.
//! Lower values are better.
//!
//! The network has three stages:
//!
//! 1. The first layer adds up the rows of weights that the position's features select.
//! 2. The first half of those sums, the *gates*, multiplies the second half, the *signals*, as in a
//!    gated linear unit.
//! 3. A small ReLU layer and a linear output give the base-2 logarithm of the value.
//!
//! All arithmetic up to that output is in fixed point, so every instruction set and every machine
//! gives exactly the same result.

use super::inputs::{Inputs, ROWS};
use super::math::exp2;
use super::policy::Policy;
use super::position::{Position, STAGES};
use super::vector::{Baseline, Lanes, Vector};

/// The second layer has this many units.
pub const HIDDEN: usize = 32;
/// Weights of the first layer, and the embeddings and bases that generate them, have this many bits
/// after the binary point.
pub const FIRST_BITS: u32 = 11;
/// Weights of the second layer and of the output have this many bits after the binary point.
pub const LATER_BITS: u32 = 10;
/// A [drift](Network::drift) has this many bits after the binary point.
pub const DRIFT_BITS: u32 = 16;

/// Holds all the parameters of a network except its first layer, in fixed point.
#[derive(Clone, Copy)]
pub struct Head<'a> {
    /// Holds the second layer's weights, one unit after another.
    pub second: &'a [i16],
    pub biases: &'a [i16],
    /// Holds the output's weight for each unit of the second layer, and then the output's bias.
    pub output: &'a [i16],
    /// Holds the [drift](Network::drift) for each stage of the game, or one drift for all stages.
    pub drifts: &'a [i16],
    /// Holds the cost of a top-out in whole points for each stage of the game, or one cost for all
    /// stages.
    pub top_outs: &'a [i16],
    pub policy: &'a [i16],
}

/// Holds one first-layer row's weights for 32 gates and their 32 signals, in two cache lines. The
/// forward pass sums one tile at a time, because those sums fit in any processor's registers
/// however wide the network is.
#[derive(Clone, Copy, Default)]
#[repr(align(128))]
struct Tile([Lanes; 4]);

/// Points to [`Network::forward`] as compiled for one instruction set.
pub type ForwardPass = fn(&Network, &Position) -> f32;

/// Holds a trained value network and its policy, laid out for fast evaluation.
pub struct Network {
    /// Holds the first layer, indexed by tile and then by row.
    first: Vec<Vec<Tile>>,
    /// Holds the second layer's weights, indexed by tile and then by pair of gated signals. An
    /// entry has that pair's two weights for every unit, in the order that [`Vector::plus_dots`]
    /// needs.
    second: Vec<[[Lanes; HIDDEN / 8]; 16]>,
    biases: [i32; HIDDEN],
    output: [i32; HIDDEN + 1],
    drifts: [i32; STAGES],
    top_outs: [i32; STAGES],
    pub policy: Policy,
    pub pass: ForwardPass,
}

/// Converts `numbers` to an array of `i32`, repeating them if there are fewer than `N`.
fn widened<const N: usize>(numbers: &[i16]) -> [i32; N] {
    let mut wide = [0; N];
    for (wide, &number) in wide.iter_mut().zip(numbers.iter().cycle()) {
        *wide = number.into();
    }
    wide
}

impl Network {
    /// Builds a network from its weights. `first` holds every row of the first layer. A row has its
    /// gates' weights and then as many for its signals, and the number of gates is a multiple of
    /// 16.
    pub fn new(first: &[i16], head: Head) -> Network {
        let gates = first.len() / ROWS / 2;
        // The count is rounded up, so the last tile may be half empty.
        let tiles = (gates + 31) / 32;
        let mut tiled = vec![vec![Tile::default(); ROWS]; tiles];
        for (n, sixteen) in first.chunks(16).enumerate() {
            let row = 8 * n / gates;
            // `side` is 0 if these sixteen weights belong to gates, and 1 if they belong to
            // signals.
            let side = 16 * n / gates % 2;
            let gate = 16 * n % gates;
            tiled[gate / 32][row].0[2 * side + gate % 32 / 16].0.copy_from_slice(sixteen);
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

    /// Computes the value of `position` with the vector operations of `V`.
    ///
    /// The body avoids closures, which would not be compiled for the caller's instruction set, and
    /// `zip`, which test builds do not inline.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    pub fn forward<V: Vector>(&self, position: &Position) -> f32 {
        let mut inputs = Inputs::new();
        inputs.read(position);
        let zero = V::load(Lanes::default());
        let mut units = [zero; HIDDEN / 8];
        for (tile, second) in self.second.iter().enumerate() {
            let mut sums = [zero; 4];
            let first = &self.first[tile][..ROWS];
            for &row in inputs.rows() {
                let weights = &first[usize::from(row)].0;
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
        // The sums are put in one flat array so that the loop over the units is vectorised.
        let mut sums = [0; HIDDEN];
        for n in 0..HIDDEN / 8 {
            sums[8 * n..][..8].copy_from_slice(&units[n].words());
        }
        let mut total = self.output[HIDDEN] << 12;
        for unit in 0..HIDDEN {
            let active = sums[unit].wrapping_add(self.biases[unit] << LATER_BITS).max(0) >> 8;
            total = total.wrapping_add(active.wrapping_mul(self.output[unit]));
        }
        exp2(total as f32 / (1 << (12 + LATER_BITS)) as f32)
    }

    /// Estimates the points that `position` will go on to lose, beyond the [drift](Network::drift)
    /// of each round. A constant offset keeps every value positive. The position must not have
    /// topped out.
    pub fn value(&self, position: &Position) -> f32 {
        (self.pass)(self, position)
    }

    /// Returns the *drift*, the points that an average round loses at this position's stage of the
    /// game. Values count only the loss beyond the drift, which keeps them finite in an endless
    /// game.
    pub fn drift(&self, position: &Position) -> f32 {
        self.drifts[usize::from(position.stage)] as f32 / (1 << DRIFT_BITS) as f32
    }

    /// Returns the points that a top-out loses at this position's stage of the game.
    pub fn top_out(&self, position: &Position) -> f32 {
        self.top_outs[usize::from(position.stage)] as f32
    }
}

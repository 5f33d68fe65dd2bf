//! Decodes the network that a submission carries as a string. `player/pack.rs` is the encoder.
//!
//! Decoding has three layers:
//!
//! 1. The string is one long number in base 92. A range asymmetric numeral system (rANS), which is
//!    an entropy coder, turns it into a series of yes-or-no decisions.
//! 2. The decisions spell out whole numbers in the Elias gamma code.
//! 3. The numbers give the shapes and the weights of the tensors.
//!
//! The probability of each decision is learned from earlier decisions in the same *context*, that
//! is, about the same kind of number. A weight therefore takes little more space than its entropy.

use super::generator::generate;
use super::inputs::TABLES;
use super::math::log2;
use super::network::{Head, Network};

/// This character is the digit 0. The other digits follow it in ASCII, up to `~`.
pub const ZERO: u8 = b'#';
pub const RADIX: u64 = 92;
/// A probability is stored as a whole number out of this total.
pub const PROBABILITY_SCALE: u64 = 1 << 15;
/// The decoder reads digits until its state is at least this, so the state stays below `RADIX`
/// times this.
pub const LEAST_STATE: u64 = 1 << 26;

/// This is the context for the count of tensors and for their dimensions. The contexts below it are
/// for the magnitudes of weights, chosen by how large the weight is expected to be.
const COUNT: usize = 60;
const QUANTISATION_STEP: usize = 61;
const HAS_FACTORS: usize = 62;
/// The contexts for the signs of weights start here, and each tensor has five.
const SIGN: usize = 63;
const CONTEXTS: usize = 512;

/// Returns the factor, from 2 to 6, by which the quantisation step is coarser for a tensor's `nth`
/// weight. It applies only in rows that are flagged as having factors.
///
/// Training rounds the weights with large factors first, while many others can still adapt to make
/// up for the error. It rounds the last weights most finely.
pub fn step_factor(nth: usize) -> usize {
    2 + nth % 5
}

/// Learns the probability of each decision by counting the answers so far. The counts are indexed
/// by the context, the number's length in bits, and the bits already read.
pub struct ContextModel(Vec<[[[u32; 2]; 16]; 32]>);

#[allow(clippy::new_without_default)]
impl ContextModel {
    pub fn new() -> ContextModel {
        ContextModel(vec![[[[1; 2]; 16]; 32]; CONTEXTS])
    }

    /// Reads one number in `context`. `decide` is given the probability of a yes, and returns the
    /// next decision.
    ///
    /// The decisions are the Elias gamma code of the number plus one: a yes for each bit after the
    /// leading 1, then a no, and then those bits.
    pub fn number(&mut self, context: usize, mut decide: impl FnMut(u64) -> bool) -> usize {
        let mut ask = |length: usize, bits: usize| {
            let counts = &mut self.0[context][length][bits.min(15)];
            let yes = decide(1 + counts[1] as u64 * (PROBABILITY_SCALE - 2) / (counts[0] + counts[1]) as u64);
            counts[yes as usize] += 2;
            yes
        };
        let mut length = 0;
        while ask(length, 0) {
            length += 1;
        }
        let mut bits = 1;
        for _ in 0..length {
            bits = 2 * bits + ask(length, bits) as usize;
        }
        bits - 1
    }
}

/// Reads all the tensors, calling `number` with a context to get each number. The encoder runs this
/// function too, so that both sides use the same contexts.
pub fn read_tensors(mut number: impl FnMut(usize) -> usize) -> Vec<Vec<i16>> {
    let mut tensors = Vec::new();
    for index in 0..number(COUNT) {
        let rows = number(COUNT);
        let columns = number(COUNT);
        let mut tensor = Vec::new();
        // A weight's magnitude is predicted as a running mean of recent magnitudes, scaled by how
        // large the weights in its column have been relative to that mean.
        let mut recent = 2.0;
        let mut column_sums = vec![4.0; columns];
        for row in 0..rows {
            let quantisation_step = number(QUANTISATION_STEP);
            let has_factors = number(HAS_FACTORS) > 0;
            for column_sum in &mut column_sums {
                let nth = tensor.len();
                let factor = if has_factors { step_factor(nth) } else { 1 };
                let column_factor = *column_sum / (row + 4) as f32;
                let expected = recent * column_factor / factor as f32;
                let mut weight = (number((2.5 * log2(12.0 * expected + 1.0)) as usize % COUNT) * factor) as f32;
                *column_sum += weight / (recent + 0.5);
                recent += (weight / column_factor - recent) / 24.0;
                if weight > 0.0 {
                    // Neighbouring embeddings are similar, so the weight in the row above chooses
                    // the context for the sign.
                    let above = if row > 0 { tensor[nth - columns] as f32 / quantisation_step as f32 } else { 0.0 };
                    let hint = (2.5 + above / (recent + 0.5)).clamp(0.0, 4.0) as usize;
                    if number(SIGN + 5 * index + hint) > 0 {
                        weight = -weight;
                    }
                }
                tensor.push((weight * quantisation_step as f32) as i16);
            }
        }
        tensors.push(tensor);
    }
    tensors
}

/// Decodes the network in `text`.
///
/// The tensors come in this order: the six of the [`Head`], one that gives the position in this
/// list of each table's basis, the embeddings of each table, and the bases.
pub fn unpack(text: &str) -> Network {
    // This skips the line ends, which come before `ZERO` in ASCII.
    let mut digits = text.bytes().filter_map(|byte| byte.checked_sub(ZERO));
    let mut state = 0;
    let mut decide = |probability| {
        while state < LEAST_STATE {
            state = state * RADIX + digits.next().expect("the weights were damaged in pasting") as u64;
        }
        let whole = state / PROBABILITY_SCALE;
        let slot = state % PROBABILITY_SCALE;
        state = if slot < probability {
            whole * probability + slot
        } else {
            whole * (PROBABILITY_SCALE - probability) + slot - probability
        };
        slot < probability
    };
    let mut model = ContextModel::new();
    let tensors = read_tensors(|context| model.number(context, &mut decide));

    let mut first = Vec::new();
    for (n, table) in TABLES.iter().enumerate() {
        first.extend(generate(table, &tensors[7 + n], &tensors[tensors[6][n] as usize]));
    }
    let head = Head {
        second: &tensors[0],
        biases: &tensors[1],
        output: &tensors[2],
        drifts: &tensors[3],
        top_outs: &tensors[4],
        policy: &tensors[5],
    };
    Network::new(&first, head)
}

//! A generated network as text in a submission, and the reader that the submission carries.
//!
//! The text is one long number in base 92, read as binary choices by an asymmetric numeral system. Choices make
//! numbers, and numbers make tensors. Each choice's odds are learned from earlier ones of its kind, so a weight costs
//! little more than its entropy.

use super::generator::generate;
use super::inputs::TABLES;
use super::math::log2;
use super::network::{Head, Network};

/// The digits are the characters from this one to `~`.
pub const ZERO: u8 = b'#';
pub const RADIX: u64 = 92;
/// A chance is a number of these.
pub const PROBABILITY_SCALE: u64 = 1 << 15;
/// The coder's state is kept from this up to `RADIX` times it.
pub const LEAST_STATE: u64 = 1 << 26;

/// The kinds of number that have odds of their own. Those below `COUNT` are weights' sizes, by the size expected.
const COUNT: usize = 60;
const QUANTISATION_STEP: usize = 61;
const HAS_FACTORS: usize = 62;
/// The first of five kinds for each tensor.
const SIGN: usize = 63;
const CONTEXTS: usize = 512;

/// In a *stepped* row, the tensor's `nth` number is a multiple of this times the row's grain. Training rounds
/// coarsely at first, while many numbers are still free to make up for it, and more finely toward the end.
pub fn step_factor(nth: usize) -> usize {
    2 + nth % 5
}

/// How often each question got each answer: by the kind of number, its length in bits, and its bits so far.
pub struct ContextModel(Vec<[[[u32; 2]; 16]; 32]>);

#[allow(clippy::new_without_default)]
impl ContextModel {
    pub fn new() -> ContextModel {
        ContextModel(vec![[[[1; 2]; 16]; 32]; CONTEXTS])
    }

    /// A number from the answers of `decide`, which is told the chance of a yes. They are the Elias gamma code of one
    /// more than the number: a yes for each bit after its first, a no, and then those bits.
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

/// Tensors from numbers, each of which `number` is asked for with its kind. The writer finds the kinds by reading too.
pub fn read_tensors(mut number: impl FnMut(usize) -> usize) -> Vec<Vec<i16>> {
    let mut tensors = Vec::new();
    for index in 0..number(COUNT) {
        let rows = number(COUNT);
        let columns = number(COUNT);
        let mut tensor = Vec::new();
        // A weight is expected to be as large as the recent ones, times how large its column has been against them.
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
                    // Neighbouring embeddings are alike, so the weight above hints at the sign.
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

/// The network in `text`. Its tensors are the head's six, one that tells each table's basis by its
/// place among them all, each table's embeddings, and the bases.
pub fn unpack(text: &str) -> Network {
    // Line ends are skipped.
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

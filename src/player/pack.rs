//! Encodes a network as the string that a submission carries. `core/unpack.rs` is the decoder, and
//! describes the encoding. This file takes the decoder's steps in reverse: from tensors to numbers,
//! to yes-or-no decisions, and to digits.

use super::core::unpack::{read_tensors, step_factor, ContextModel, LEAST_STATE, PROBABILITY_SCALE, RADIX, ZERO};
use super::weights::{quantisation_step, RowOrigin, Tensor, Weights, HEAD};

/// Encodes `weights` as a string. Returns `None` unless every table is generated from embeddings,
/// since the decoder supports no other kind.
pub fn pack(weights: &Weights) -> Option<String> {
    let sources = weights.sources();
    let first_basis = HEAD.len() + 1 + sources.len();
    let mut all_embeddings = Vec::new();
    let mut bases = Vec::new();
    let mut places = Vec::new();
    for source in &sources {
        let &RowOrigin::Generated { embeddings, basis } = source else { return None };
        if !bases.contains(&basis) {
            bases.push(basis);
        }
        all_embeddings.push(embeddings);
        places.push((first_basis + bases.iter().position(|&known| known == basis)?) as i16);
    }
    let head = HEAD.map(|name| &weights.tensors()[name]);
    let places = Tensor::row(places);
    let tensors = [&head[..], &[&places], &all_embeddings, &bases].concat();
    Some(digits(&decisions(&numbers(&tensors))))
}

/// Lists the numbers that describe `tensors`, in the order in which `read_tensors` asks for them.
fn numbers(tensors: &[&Tensor]) -> Vec<usize> {
    let mut numbers = vec![tensors.len()];
    for tensor in tensors {
        let (rows, columns) = tensor.shape();
        numbers.extend([rows, columns]);
        for (index, row) in tensor.numbers.chunks(columns).enumerate() {
            let factors = (index * columns..).map(|nth| step_factor(nth) as i16);
            let has_factors = row.iter().zip(factors.clone()).all(|(weight, factor)| weight % factor == 0);
            let row: Vec<_> = row
                .iter()
                .zip(factors)
                .map(|(&weight, factor)| if has_factors { weight / factor } else { weight })
                .collect();
            let step = quantisation_step(&row);
            numbers.extend([step as usize, usize::from(has_factors)]);
            for weight in row {
                numbers.push((weight / step).unsigned_abs().into());
                if weight != 0 {
                    numbers.push(usize::from(weight < 0));
                }
            }
        }
    }
    numbers
}

/// Turns `numbers` into yes-or-no decisions. Each is paired with the probability that the decoder
/// will give to a yes at that point.
fn decisions(numbers: &[usize]) -> Vec<(bool, u64)> {
    let mut numbers = numbers.iter();
    let mut model = ContextModel::new();
    let mut decisions = Vec::new();
    read_tensors(|context| {
        let mut answers = gamma_code(numbers.next().expect("it reads only what was written") + 1);
        model.number(context, |probability| {
            let answer = answers.next().expect("it reads only what was written");
            decisions.push((answer, probability));
            answer
        })
    });
    decisions
}

fn gamma_code(number: usize) -> impl Iterator<Item = bool> {
    let length = number.ilog2();
    let unary = (0..=length).map(move |asked| asked < length);
    unary.chain((0..length).rev().map(move |bit| number >> bit & 1 == 1))
}

/// Encodes the decisions as digits with rANS. That coder is last in, first out, so the decisions
/// are encoded from the last to the first.
fn digits(decisions: &[(bool, u64)]) -> String {
    let mut state = LEAST_STATE;
    let mut digits = Vec::new();
    let mut shed = |state: &mut u64, limit: u64| {
        while *state >= limit {
            digits.push(char::from(ZERO + (*state % RADIX) as u8));
            *state /= RADIX;
        }
    };
    for &(answer, probability) in decisions.iter().rev() {
        let (start, width) = if answer { (0, probability) } else { (probability, PROBABILITY_SCALE - probability) };
        shed(&mut state, LEAST_STATE / PROBABILITY_SCALE * RADIX * width);
        state = state / width * PROBABILITY_SCALE + state % width + start;
    }
    shed(&mut state, 1);
    digits.iter().rev().collect()
}

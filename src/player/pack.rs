//! Writes the text that `core/unpack.rs` reads, in the reverse of its steps: tensors, numbers, choices, digits.

use super::core::unpack::{read_tensors, step, Odds, CERTAIN, LEAST_STATE, RADIX, ZERO};
use super::weights::{grain, RowOrigin, Tensor, Weights, HEAD};

/// The text of a network, if all its tables are generated.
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
    Some(digits(&choices(&numbers(&tensors))))
}

/// What `read_tensors` asks for, in its order.
fn numbers(tensors: &[&Tensor]) -> Vec<usize> {
    let mut numbers = vec![tensors.len()];
    for tensor in tensors {
        let (rows, columns) = tensor.shape();
        numbers.extend([rows, columns]);
        for (index, row) in tensor.numbers.chunks(columns).enumerate() {
            let steps = (index * columns..).map(|nth| step(nth) as i16);
            let stepped = row.iter().zip(steps.clone()).all(|(weight, step)| weight % step == 0);
            let row: Vec<_> =
                row.iter().zip(steps).map(|(&weight, step)| if stepped { weight / step } else { weight }).collect();
            let grain = grain(&row);
            numbers.extend([grain as usize, usize::from(stepped)]);
            for weight in row {
                numbers.push((weight / grain).unsigned_abs().into());
                if weight != 0 {
                    numbers.push(usize::from(weight < 0));
                }
            }
        }
    }
    numbers
}

/// Each answer that the reader must get, with the chance that it will have given to a yes.
fn choices(numbers: &[usize]) -> Vec<(bool, u64)> {
    let mut numbers = numbers.iter();
    let mut odds = Odds::new();
    let mut choices = Vec::new();
    read_tensors(|kind| {
        let mut answers = gamma_code(numbers.next().expect("it reads only what was written") + 1);
        odds.number(kind, |chance| {
            let answer = answers.next().expect("it reads only what was written");
            choices.push((answer, chance));
            answer
        })
    });
    choices
}

fn gamma_code(number: usize) -> impl Iterator<Item = bool> {
    let length = number.ilog2();
    let unary = (0..=length).map(move |asked| asked < length);
    unary.chain((0..length).rev().map(move |bit| number >> bit & 1 == 1))
}

/// The reader takes digits from the front, so they are made from the last choice back.
fn digits(choices: &[(bool, u64)]) -> String {
    let mut state = LEAST_STATE;
    let mut digits = Vec::new();
    let mut shed = |state: &mut u64, limit: u64| {
        while *state >= limit {
            digits.push(char::from(ZERO + (*state % RADIX) as u8));
            *state /= RADIX;
        }
    };
    for &(answer, chance) in choices.iter().rev() {
        let (start, width) = if answer { (0, chance) } else { (chance, CERTAIN - chance) };
        shed(&mut state, LEAST_STATE / CERTAIN * RADIX * width);
        state = state / width * CERTAIN + state % width + start;
    }
    shed(&mut state, 1);
    digits.iter().rev().collect()
}

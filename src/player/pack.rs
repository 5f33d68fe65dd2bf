//! Writes the text that `packed.rs` reads.

use super::core::packed::{Odds, CERTAIN, CLASS, COUNT, GRAIN, LEAST_STATE, QUESTIONS, RADIX, SHIFT, ZERO};
use super::weights::{grain, RowOrigin, Tensor, Weights, HEAD};

/// A long row, such as the policy, is cut into rows of this many, so that each finds its own class.
const LONGEST_ROW: usize = 192;

/// The choices so far, each with the chance that it had of being true.
struct Choices {
    odds: Odds,
    made: Vec<(bool, u64)>,
}

impl Choices {
    fn size(&mut self, kind: usize, size: usize) {
        for asked in 0..=size {
            self.odds.ask(kind, asked, |chance| {
                self.made.push((size > asked, chance));
                size > asked
            });
        }
    }

    fn tensor(&mut self, Tensor { columns, numbers }: &Tensor) {
        let columns = LONGEST_ROW.min(*columns);
        for size in [numbers.len() / QUESTIONS, columns, numbers.len() % QUESTIONS] {
            self.size(COUNT, size);
        }
        for row in numbers.chunks(columns) {
            let grain = grain(row);
            let sizes = row.iter().map(|number| usize::from((number / grain).unsigned_abs()));
            // Classes are a step of about a third apart in the mean size. In integers, for the same text everywhere.
            let mean = sizes.clone().sum::<usize>() * 12 / row.len();
            let class = ((mean as u128 + 1).pow(5).ilog2() as usize / 2).min(GRAIN - 1);
            self.size(GRAIN, grain as usize >> grain.trailing_zeros());
            self.size(SHIFT, grain.trailing_zeros() as usize);
            self.size(CLASS, class);
            for (size, &number) in sizes.zip(row) {
                self.size(class, size);
                self.made.extend((size != 0).then_some((number < 0, CERTAIN / 2)));
            }
        }
    }

    /// The reader takes digits from the front, so they are made from the last choice back.
    fn digits(&self) -> String {
        let mut state = LEAST_STATE;
        let mut digits = Vec::new();
        let mut shed = |state: &mut u64, limit: u64| {
            while *state >= limit {
                digits.push(char::from(ZERO + (*state % RADIX) as u8));
                *state /= RADIX;
            }
        };
        for &(choice, chance) in self.made.iter().rev() {
            let (start, width) = if choice { (0, chance) } else { (chance, CERTAIN - chance) };
            shed(&mut state, LEAST_STATE / CERTAIN * RADIX * width);
            state = state / width * CERTAIN + state % width + start;
        }
        shed(&mut state, 1);
        digits.iter().rev().collect()
    }
}

/// The text of a network, if all its tables are generated.
pub fn pack(weights: &Weights) -> Option<String> {
    let mut all_embeddings = Vec::new();
    let mut bases = Vec::new();
    let mut places = Vec::new();
    let sources = weights.sources();
    for source in &sources {
        let &RowOrigin::Generated { embeddings, basis } = source else { return None };
        if !bases.contains(&basis) {
            bases.push(basis);
        }
        all_embeddings.push(embeddings);
        places.push((HEAD.len() + 1 + sources.len() + bases.iter().position(|&known| known == basis)?) as i16);
    }
    let places = Tensor::row(places);
    let tensors = [&HEAD.map(|name| &weights.tensors()[name])[..], &[&places], &all_embeddings, &bases].concat();
    let mut choices = Choices { odds: Odds::FRESH, made: Vec::new() };
    choices.size(COUNT, tensors.len());
    for tensor in tensors {
        choices.tensor(tensor);
    }
    Some(choices.digits())
}

//! A generated network as text in a submission, and the reader that the submission carries.
//!
//! The text is one long number in base 92, read as binary choices by an asymmetric numeral system.
//! Each choice's odds are learned from the earlier ones, so a weight costs little more than its entropy.

use super::generator::generate;
use super::inputs::TABLES;
use super::network::{Head, Network};

/// The digits are the characters from this one to `~`.
pub const ZERO: u8 = b'#';
pub const RADIX: u64 = 92;
/// A chance is a number of these.
pub const CERTAIN: u64 = 1 << 15;
/// The coder's state is kept from this up to `RADIX` times it.
pub const LEAST_STATE: u64 = 1 << 26;
/// The kinds of number that have odds of their own. Those below `GRAIN` are a row's classes of size.
pub const GRAIN: usize = 24;
pub const SHIFT: usize = GRAIN + 1;
pub const CLASS: usize = GRAIN + 2;
pub const COUNT: usize = GRAIN + 3;
/// A size is told by asking whether it is over 0, over 1, and so on. Later questions share odds.
pub const QUESTIONS: usize = 16;

/// How often each question got each answer, for each kind of number.
pub struct Odds(pub [[[u64; 2]; QUESTIONS]; COUNT + 1]);

impl Odds {
    pub const FRESH: Odds = Odds([[[1; 2]; QUESTIONS]; COUNT + 1]);

    /// Tells `choose` the chance that a size is over `size`, and learns from its answer.
    pub fn ask(&mut self, kind: usize, size: usize, choose: impl FnOnce(u64) -> bool) -> bool {
        let counts = &mut self.0[kind][size.min(QUESTIONS - 1)];
        let over = choose(1 + counts[1] * (CERTAIN - 2) / (counts[0] + counts[1]));
        counts[usize::from(over)] += 2;
        over
    }
}

struct Digits<'a> {
    text: std::str::Bytes<'a>,
    state: u64,
}

impl Digits<'_> {
    fn choose(&mut self, chance: u64) -> bool {
        while self.state < LEAST_STATE {
            // Line ends are skipped.
            let digit = self.text.find_map(|byte| byte.checked_sub(ZERO));
            self.state = self.state * RADIX + u64::from(digit.expect("the weights were damaged in pasting"));
        }
        let whole = self.state / CERTAIN;
        let slot = self.state % CERTAIN;
        self.state = if slot < chance { whole * chance + slot } else { whole * (CERTAIN - chance) + slot - chance };
        slot < chance
    }

    fn size(&mut self, odds: &mut Odds, kind: usize) -> usize {
        (0..).take_while(|&size| odds.ask(kind, size, |chance| self.choose(chance))).count()
    }
}

/// The network in `text`. Its tensors are the head's six, one that tells each table's basis by its
/// place among them all, each table's embeddings, and the bases.
pub fn unpack(text: &str) -> Network {
    let mut digits = Digits { text: text.bytes(), state: 0 };
    let mut odds = Odds::FRESH;
    let mut tensors = vec![Vec::new(); digits.size(&mut odds, COUNT)];
    for tensor in &mut tensors {
        let count = digits.size(&mut odds, COUNT) * QUESTIONS;
        let columns = digits.size(&mut odds, COUNT);
        let count = count + digits.size(&mut odds, COUNT);
        while tensor.len() < count {
            let grain = digits.size(&mut odds, GRAIN) << digits.size(&mut odds, SHIFT);
            let class = digits.size(&mut odds, CLASS);
            for _ in 0..columns.min(count - tensor.len()) {
                let size = (digits.size(&mut odds, class) * grain) as i16;
                tensor.push(if size != 0 && digits.choose(CERTAIN / 2) { -size } else { size });
            }
        }
    }
    let mut first = Vec::new();
    for (n, table) in TABLES.iter().enumerate() {
        first.extend(generate(table, &tensors[7 + n], &tensors[tensors[6][n] as usize]));
    }
    let t = &tensors;
    Network::new(
        &first,
        Head { second: &t[0], biases: &t[1], output: &t[2], drifts: &t[3], top_outs: &t[4], policy: &t[5] },
    )
}

//! Turns a seed into a sequence of Tetris pieces.

use crate::problems::tetris::piece::Piece;
use crate::random::Random;

/// Says how pieces are drawn at random. A seed gives the same pieces on every platform and in every
/// release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deal {
    /// Each piece is independent and equally likely.
    #[default]
    Uniform,
    /// The pieces come in shuffled groups of seven, called bags. Each bag holds every piece once.
    Bag,
}

impl Deal {
    /// Returns the endless sequence of pieces for `seed`.
    pub fn pieces(self, seed: u64) -> Pieces {
        Pieces { deal: self, random: Random::new(seed), bag: Vec::new().into_iter() }
    }
}

/// Iterates over an endless sequence of pieces. [`Deal::pieces`] creates one.
#[derive(Clone, Debug)]
pub struct Pieces {
    deal: Deal,
    random: Random,
    bag: std::vec::IntoIter<Piece>,
}

impl Iterator for Pieces {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        match self.deal {
            Deal::Uniform => Some(self.random.pick(&Piece::ALL)),
            Deal::Bag => {
                if self.bag.as_slice().is_empty() {
                    let mut bag = Piece::ALL.to_vec();
                    self.random.shuffle(&mut bag);
                    self.bag = bag.into_iter();
                }
                self.bag.next()
            }
        }
    }
}

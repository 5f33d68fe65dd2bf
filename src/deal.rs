//! From a seed to a sequence of pieces.

use crate::problems::tetris::piece::Piece;
use crate::random::Random;

/// How pieces are drawn. A seed names the same pieces on every platform and in every release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deal {
    /// Each piece is independent and equally likely.
    #[default]
    Uniform,
    /// The seven pieces come in shuffled bags, each piece once a bag.
    Bag,
}

impl Deal {
    /// The endless sequence that `seed` names.
    pub fn pieces(self, seed: u64) -> Pieces {
        Pieces { deal: self, random: Random::new(seed), bag: Vec::new().into_iter() }
    }
}

/// An endless sequence of pieces; see [`Deal::pieces`].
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

//! The pieces of one game, and where they came from.

use crate::checksum::checksum;
use crate::deal::Deal;
use crate::problems::tetris::piece::Piece;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Where a game's pieces came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Uniform,
    Bag,
    File,
}

impl From<Deal> for Origin {
    fn from(deal: Deal) -> Origin {
        match deal {
            Deal::Uniform => Origin::Uniform,
            Deal::Bag => Origin::Bag,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Origin::Uniform => "uniform pieces",
            Origin::Bag => "pieces from a bag",
            Origin::File => "pieces from a file",
        })
    }
}

/// The pieces of one game.
#[derive(Clone)]
pub struct Hand {
    pub origin: Origin,
    pub seed: Option<u64>,
    pub pieces: Vec<Piece>,
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.seed.iter().try_for_each(|seed| write!(f, "seed {seed}, "))?;
        self.origin.fmt(f)
    }
}

impl Hand {
    pub fn seeded(deal: Deal, seed: u64, rounds: u32) -> Hand {
        Hand { origin: deal.into(), seed: Some(seed), pieces: deal.pieces(seed).take(rounds as usize).collect() }
    }

    /// What tells its pieces from any others.
    pub fn hash(&self) -> String {
        format!("{:016x}", checksum(&Vec::from_iter(self.pieces.iter().map(|piece| piece.number()))))
    }
}

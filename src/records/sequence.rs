//! The piece sequence of one game, and where it came from.

use crate::checksum::checksum;
use crate::deal::Deal;
use crate::problems::tetris::piece::Piece;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::{Path, PathBuf};

/// The source of a game's pieces.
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

/// The piece sequence of one game.
#[derive(Clone)]
pub struct PieceSequence {
    pub origin: Origin,
    pub seed: Option<u64>,
    /// The file that the pieces were read from, if they were.
    pub file: Option<PathBuf>,
    pub pieces: Vec<Piece>,
}

impl fmt::Display for PieceSequence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(seed) = self.seed {
            write!(f, "seed {seed}, ")?;
        }
        self.origin.fmt(f)
    }
}

impl PieceSequence {
    pub fn seeded(deal: Deal, seed: u64, rounds: u32) -> PieceSequence {
        let pieces = deal.pieces(seed).take(rounds as usize).collect();
        PieceSequence { origin: deal.into(), seed: Some(seed), file: None, pieces }
    }

    pub fn from_file(file: &Path, pieces: Vec<Piece>) -> PieceSequence {
        PieceSequence { origin: Origin::File, seed: None, file: Some(file.to_path_buf()), pieces }
    }

    /// Returns a checksum that identifies the piece sequence.
    pub fn hash(&self) -> String {
        format!("{:016x}", checksum(&Vec::from_iter(self.pieces.iter().map(|piece| piece.number()))))
    }
}

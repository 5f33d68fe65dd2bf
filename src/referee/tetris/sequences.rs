//! Says which games a run consists of: those of consecutive seeds, or those in some files.

use crate::deal::Deal;
use crate::records::sequence::PieceSequence;

pub enum PieceSequences {
    Seeds {
        deal: Deal,
        first: u64,
        games: u64,
        rounds: u32,
    },
    /// The pieces of each file, with the name for its recorded game.
    Files(Vec<(String, PieceSequence)>),
}

impl PieceSequences {
    pub fn len(&self) -> u64 {
        match self {
            PieceSequences::Seeds { games, .. } => *games,
            PieceSequences::Files(sequences) => sequences.len() as u64,
        }
    }

    pub fn get(&self, index: u64) -> PieceSequence {
        match self {
            &PieceSequences::Seeds { deal, first, rounds, .. } => PieceSequence::seeded(deal, first + index, rounds),
            PieceSequences::Files(sequences) => sequences[index as usize].1.clone(),
        }
    }

    /// Returns the name for a game's record, without the extension.
    pub fn record_name(&self, index: u64) -> String {
        match self {
            PieceSequences::Seeds { first, .. } => format!("seed-{}", first + index),
            PieceSequences::Files(sequences) => sequences[index as usize].0.clone(),
        }
    }

    /// Returns the number of rounds in the longest game.
    pub fn rounds(&self) -> u32 {
        match self {
            PieceSequences::Seeds { rounds, .. } => *rounds,
            PieceSequences::Files(sequences) => {
                sequences.iter().map(|(_, sequence)| sequence.pieces.len() as u32).max().unwrap_or(1)
            }
        }
    }

    /// Returns whether the record of one of these games would have this name.
    pub fn has_record(&self, name: &str) -> bool {
        match self {
            PieceSequences::Seeds { first, games, .. } => match name.strip_prefix("seed-").map(str::parse::<u64>) {
                Some(Ok(seed)) => seed >= *first && seed - first < *games,
                _ => false,
            },
            PieceSequences::Files(sequences) => sequences.iter().any(|(record, _)| record.eq_ignore_ascii_case(name)),
        }
    }
}

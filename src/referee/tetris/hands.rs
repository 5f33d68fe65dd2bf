//! Says which games a run consists of: those of consecutive seeds, or those in some files.

use crate::deal::Deal;
use crate::records::hand::Hand;

pub enum Hands {
    Seeds {
        deal: Deal,
        first: u64,
        games: u64,
        rounds: u32,
    },
    /// The pieces of each file, with the name for its recorded game.
    Files(Vec<(String, Hand)>),
}

impl Hands {
    pub fn len(&self) -> u64 {
        match self {
            Hands::Seeds { games, .. } => *games,
            Hands::Files(hands) => hands.len() as u64,
        }
    }

    pub fn get(&self, index: u64) -> Hand {
        match self {
            &Hands::Seeds { deal, first, rounds, .. } => Hand::seeded(deal, first + index, rounds),
            Hands::Files(hands) => hands[index as usize].1.clone(),
        }
    }

    /// Returns the name for a game's record, without the extension.
    pub fn record_name(&self, index: u64) -> String {
        match self {
            Hands::Seeds { first, .. } => format!("seed-{}", first + index),
            Hands::Files(hands) => hands[index as usize].0.clone(),
        }
    }

    /// Returns the number of rounds in the longest game.
    pub fn rounds(&self) -> u32 {
        match self {
            Hands::Seeds { rounds, .. } => *rounds,
            Hands::Files(hands) => hands.iter().map(|(_, hand)| hand.pieces.len() as u32).max().unwrap_or(1),
        }
    }

    /// Returns whether the record of one of these games would have this name.
    pub fn has_record(&self, name: &str) -> bool {
        match self {
            Hands::Seeds { first, games, .. } => match name.strip_prefix("seed-").map(str::parse::<u64>) {
                Some(Ok(seed)) => seed >= *first && seed - first < *games,
                _ => false,
            },
            Hands::Files(hands) => hands.iter().any(|(record, _)| record.eq_ignore_ascii_case(name)),
        }
    }
}

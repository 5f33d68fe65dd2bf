//! The games of a run: consecutive seeds, or files.

use crate::deal::Deal;
use crate::records::hand::Hand;
use std::path::PathBuf;

/// One game's pieces.
#[derive(Clone)]
pub struct Dealt {
    pub hand: Hand,
    pub file: Option<PathBuf>,
    /// What its record is called, without the extension.
    pub record: String,
}

pub enum Hands {
    Seeds { deal: Deal, first: u64, games: u64, rounds: u32 },
    Files(Vec<Dealt>),
}

impl Hands {
    pub fn len(&self) -> u64 {
        match self {
            Hands::Seeds { games, .. } => *games,
            Hands::Files(deals) => deals.len() as u64,
        }
    }

    pub fn get(&self, index: u64) -> Dealt {
        match self {
            &Hands::Seeds { deal, first, rounds, .. } => {
                let seed = first + index;
                Dealt { hand: Hand::seeded(deal, seed, rounds), file: None, record: format!("seed-{seed}") }
            }
            Hands::Files(deals) => deals[index as usize].clone(),
        }
    }

    /// The length of the longest game.
    pub fn rounds(&self) -> u32 {
        match self {
            Hands::Seeds { rounds, .. } => *rounds,
            Hands::Files(deals) => deals.iter().map(|dealt| dealt.hand.pieces.len() as u32).max().unwrap_or(1),
        }
    }

    /// Whether one of these games has a record of this name.
    pub fn has_record(&self, name: &str) -> bool {
        match self {
            Hands::Seeds { first, games, .. } => {
                let seed = name.strip_prefix("seed-").and_then(|seed| seed.parse::<u64>().ok());
                seed.and_then(|seed| seed.checked_sub(*first)).is_some_and(|later| later < *games)
            }
            Hands::Files(deals) => deals.iter().any(|dealt| dealt.record.eq_ignore_ascii_case(name)),
        }
    }
}

//! Mistakes, gathered by kind.

use super::kind::{Kind, Measure};
use super::points::rounded;
use super::round::Round;
use serde::Serialize;
use std::collections::BTreeMap;

const EXAMPLES: usize = 3;
/// An example on a stack this low is easy to take in, and nobody would excuse it by the danger.
const LOW_STACK: usize = 8;
/// Examples from one game are this many rounds apart, so that they show different boards.
const APART: usize = 10;

/// The mistakes of one kind. Both figures are means for one game.
#[derive(Serialize)]
pub struct Habit {
    pub kind: Kind,
    #[serde(serialize_with = "rounded")]
    pub points: f64,
    #[serde(serialize_with = "rounded")]
    pub moves: f64,
    remedy: &'static str,
    pub examples: Vec<Example>,
}

/// A round to look at.
#[derive(Clone, Serialize)]
pub struct Example {
    pub file: String,
    pub round: usize,
    pub measure: Option<Measure>,
}

/// A round, with the name of its game's file.
#[derive(Clone, Copy)]
pub struct RoundInFile<'a> {
    pub file: &'a str,
    pub round: &'a Round,
}

impl RoundInFile<'_> {
    pub fn example(self) -> Example {
        Example { file: self.file.into(), round: self.round.number, measure: self.round.measure }
    }
}

/// The mistakes among some rounds of `games` games, the dearest kind first.
/// `examples` chooses among those of one kind, which it gets with the dearest first.
pub fn habits<'a>(
    rounds: impl Iterator<Item = RoundInFile<'a>>,
    games: usize,
    examples: fn(&[RoundInFile]) -> Vec<Example>,
) -> Vec<Habit> {
    let mut by_kind = BTreeMap::<Kind, Vec<RoundInFile>>::new();
    for entry in rounds {
        if let Some(kind) = entry.round.grade.kind() {
            by_kind.entry(kind).or_default().push(entry);
        }
    }
    let mut habits = Vec::new();
    for (kind, mut mistakes) in by_kind {
        mistakes.sort_by(|a, b| b.round.points.total_cmp(&a.round.points));
        habits.push(Habit {
            kind,
            points: mistakes.iter().map(|mistake| mistake.round.points).sum::<f64>() / games as f64,
            moves: mistakes.len() as f64 / games as f64,
            remedy: kind.remedy(),
            examples: examples(&mistakes),
        });
    }
    habits.sort_by(|a, b| b.points.total_cmp(&a.points));
    habits
}

pub fn worst(mistakes: &[RoundInFile]) -> Vec<Example> {
    vec![mistakes[0].example()]
}

/// A few on low stacks, of about the usual price.
pub fn typical(mistakes: &[RoundInFile]) -> Vec<Example> {
    // The cheaper half are near ties, where the remedy is hard to see.
    let costlier_half = mistakes.len().div_ceil(2).max(EXAMPLES);
    let mut candidates: Vec<_> = mistakes.iter().take(costlier_half).collect();
    let usual = candidates[candidates.len() / 2].round.points;
    candidates.sort_by(|a, b| (a.round.points - usual).abs().total_cmp(&(b.round.points - usual).abs()));
    candidates.sort_by_key(|candidate| candidate.round.position.board.height() > LOW_STACK);

    let mut chosen: Vec<Example> = Vec::new();
    for candidate in candidates {
        let is_near =
            |other: &Example| other.file == candidate.file && other.round.abs_diff(candidate.round.number) < APART;
        if chosen.len() < EXAMPLES && !chosen.iter().any(is_near) {
            chosen.push(candidate.example());
        }
    }
    chosen
}

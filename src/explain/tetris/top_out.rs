//! How a game came to top out.

use super::analysis::{regrets, Evaluation};
use super::rescue::Rescue;
use crate::player::luck::DANGER_COST;
use crate::problems::tetris::piece::Piece;
use serde::{Serialize, Serializer};
use std::ops::Range;

/// Twice the usual wait for an I.
const SHORTEST_DROUGHT: usize = 14;

/// Rounds count from 1.
#[derive(Clone, Copy, Serialize)]
pub struct TopOut {
    /// The last round that began on a calm board.
    pub trouble_began: usize,
    #[serde(serialize_with = "its_round")]
    pub last_rescue: Option<Rescue>,
    /// The share of the risk that the moves of the trouble added.
    #[serde(skip)]
    pub blame: f64,
    pub cause: Cause,
    /// The one that filled most of the trouble, if luck was the cause.
    pub drought: Option<Drought>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Mistakes,
    Luck,
}

/// Rounds in a row without an I.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Drought {
    pub from: usize,
    pub to: usize,
    pub pieces: usize,
}

impl TopOut {
    pub fn of(evaluations: &[Evaluation]) -> TopOut {
        let first = evaluations.iter().rposition(|evaluation| evaluation.is_safe).unwrap_or(0);
        let last_rescue = Rescue::last(evaluations, first);
        let mut top_out =
            TopOut { trouble_began: first + 1, last_rescue, blame: 0.0, cause: Cause::Luck, drought: None };

        // The moves multiplied the risk, and answer for the part of it that they added.
        let risk_factor = (regrets(&evaluations[top_out.in_time()]) / f64::from(DANGER_COST)).exp();
        top_out.blame = 1.0 - 1.0 / risk_factor;
        if top_out.blame > 0.5 {
            top_out.cause = Cause::Mistakes;
        } else {
            let pieces: Vec<_> = evaluations.iter().map(|evaluation| evaluation.played.piece()).collect();
            top_out.drought = drought_in(&pieces, top_out.trouble_began);
        }
        top_out
    }

    /// The indices of the trouble's moves that could still have saved the game.
    pub fn in_time(self) -> Range<usize> {
        let first = self.trouble_began - 1;
        first..self.last_rescue.map_or(first, |rescue| rescue.round)
    }
}

fn its_round<S: Serializer>(rescue: &Option<Rescue>, serializer: S) -> Result<S::Ok, S::Error> {
    rescue.map(|rescue| rescue.round).serialize(serializer)
}

/// A long drought that holds more than half of the rounds from `since` on.
fn drought_in(pieces: &[Piece], since: usize) -> Option<Drought> {
    let rounds_of_trouble = pieces.len() + 1 - since;
    let mut from = 1;
    for run in pieces.split(|&piece| piece == Piece::I) {
        let end = from + run.len();
        let in_trouble = end.saturating_sub(from.max(since));
        if run.len() >= SHORTEST_DROUGHT && 2 * in_trouble > rounds_of_trouble {
            return Some(Drought { from, to: end - 1, pieces: run.len() });
        }
        from = end + 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_drought_that_fills_most_of_the_trouble_is_named() {
        let runs = [(Piece::O, 40), (Piece::I, 2), (Piece::S, 15), (Piece::I, 1), (Piece::T, 9)];
        let pieces = runs.map(|(piece, count)| vec![piece; count]).concat();
        assert_eq!(drought_in(&pieces, 5), Some(Drought { from: 1, to: 40, pieces: 40 }));
        assert_eq!(drought_in(&pieces, 25), None);
        assert_eq!(drought_in(&pieces, 43), Some(Drought { from: 43, to: 57, pieces: 15 }));
        assert_eq!(drought_in(&pieces, 60), None);
    }
}

//! Finds out how a game came to top out, and whether the bot or the pieces are to blame.

use super::analysis::Evaluation;
use super::rescue::{our_player_survives, Rescue};
use crate::problems::tetris::piece::{Piece, Placement};
use serde::{Serialize, Serializer};
use std::ops::Range;

/// The fewest pieces without an I that count as a drought. It is twice the usual wait for one.
const SHORTEST_DROUGHT: usize = 14;

/// The facts about a top-out. Its rounds count from 1.
#[derive(Clone, Copy, Serialize)]
pub struct TopOut {
    /// The last round that began on a safe board. The *trouble* runs from there to the end of the game.
    pub trouble_began: usize,
    /// The last round in which a built-in player could have taken over and saved the game, if there is one.
    #[serde(serialize_with = "its_round")]
    pub last_rescue: Option<Rescue>,
    /// Whether our player survives the recorded pieces if it takes over where the trouble began.
    #[serde(skip)]
    pub our_player_survives: bool,
    pub cause: Cause,
    /// The drought that filled most of the trouble, if there was one and luck was the cause.
    pub drought: Option<Drought>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Mistakes,
    Luck,
}

/// A run of rounds without an I.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Drought {
    pub from: usize,
    pub to: usize,
    pub pieces: usize,
}

impl TopOut {
    /// Examines a game whose last move topped out. Mistakes are the cause if the bot made one in time to matter, and
    /// our player survives the same trouble. Otherwise luck is.
    pub fn of(moves: &[Placement], evaluations: &[Evaluation]) -> TopOut {
        let first = evaluations.iter().rposition(|evaluation| evaluation.is_safe).unwrap_or(0);
        let mut top_out = TopOut {
            trouble_began: first + 1,
            last_rescue: Rescue::last(evaluations, first),
            our_player_survives: our_player_survives(evaluations, first..evaluations.len()),
            cause: Cause::Luck,
            drought: None,
        };
        let is_mistake = |round: &Evaluation| round.regret > 0.0 && round.with_full_search(moves).regret > 0.0;
        if top_out.our_player_survives && evaluations[top_out.in_time()].iter().any(is_mistake) {
            top_out.cause = Cause::Mistakes;
        } else {
            let pieces: Vec<_> = moves.iter().map(|placement| placement.piece()).collect();
            top_out.drought = drought_in(&pieces, top_out.trouble_began);
        }
        top_out
    }

    /// Returns the numbers of the rounds that a report names when it tells of this top-out in `last_round`.
    pub fn named_rounds(self, last_round: usize) -> Vec<usize> {
        let mut rounds = vec![self.trouble_began, last_round];
        rounds.extend(self.last_rescue.map(|rescue| rescue.round));
        rounds.extend(self.drought.map(|drought| drought.from));
        rounds
    }

    /// Returns the indices of the moves from the start of the trouble to the last fair chance.
    pub fn in_time(self) -> Range<usize> {
        let first = self.trouble_began - 1;
        first..self.last_rescue.map_or(first, |rescue| rescue.round)
    }
}

fn its_round<S: Serializer>(rescue: &Option<Rescue>, serializer: S) -> Result<S::Ok, S::Error> {
    rescue.map(|rescue| rescue.round).serialize(serializer)
}

/// Finds a drought that covers more than half of the rounds from round `since` on.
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

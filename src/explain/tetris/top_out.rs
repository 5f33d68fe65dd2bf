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
    /// The longest drought that lay at least partly in the trouble, if there was one and luck was the cause.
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
    pub fn of(moves: &[Placement], evaluations: &mut [Evaluation]) -> TopOut {
        let first = evaluations.iter().rposition(|evaluation| evaluation.is_safe).unwrap_or(0);
        let mut top_out = TopOut {
            trouble_began: first + 1,
            last_rescue: Rescue::last(evaluations, first),
            our_player_survives: our_player_survives(evaluations, first..evaluations.len()),
            cause: Cause::Luck,
            drought: None,
        };
        if top_out.our_player_survives && search_for_a_mistake(&mut evaluations[top_out.in_time()], moves) {
            top_out.cause = Cause::Mistakes;
        } else {
            let pieces: Vec<_> = moves.iter().map(|placement| placement.piece()).collect();
            top_out.drought = drought_in(&pieces, top_out.trouble_began);
        }
        top_out
    }

    /// Returns the rounds that a report mentions in explaining this top-out: the start of the trouble, the game's
    /// `last_round`, the last fair chance and the start of the drought.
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

/// Gives the full search to `rounds` until it finds a mistake, and returns whether it did. `moves` are all the moves of
/// the game.
fn search_for_a_mistake(rounds: &mut [Evaluation], moves: &[Placement]) -> bool {
    // The rounds that already look like mistakes go first, since one of them nearly always is.
    let (likely, unlikely): (Vec<_>, Vec<_>) = rounds.iter_mut().partition(|round| round.regret > 0.0);
    for round in likely.into_iter().chain(unlikely) {
        *round = round.with_full_search(moves);
        if round.regret > 0.0 {
            return true;
        }
    }
    false
}

/// Finds the longest drought that lasted until round `since` or later.
fn drought_in(pieces: &[Piece], since: usize) -> Option<Drought> {
    let mut droughts = Vec::new();
    let mut from = 1;
    for run in pieces.split(|&piece| piece == Piece::I) {
        let to = from + run.len() - 1;
        if run.len() >= SHORTEST_DROUGHT && to >= since {
            droughts.push(Drought { from, to, pieces: run.len() });
        }
        from = to + 2;
    }
    droughts.into_iter().max_by_key(|drought| drought.pieces)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_drought_that_reaches_the_trouble_is_named() {
        let runs = [(Piece::O, 40), (Piece::I, 2), (Piece::S, 15), (Piece::I, 1), (Piece::T, 9)];
        let pieces = runs.map(|(piece, count)| vec![piece; count]).concat();
        assert_eq!(drought_in(&pieces, 5), Some(Drought { from: 1, to: 40, pieces: 40 }));
        assert_eq!(drought_in(&pieces, 40), Some(Drought { from: 1, to: 40, pieces: 40 }));
        assert_eq!(drought_in(&pieces, 41), Some(Drought { from: 43, to: 57, pieces: 15 }));
        assert_eq!(drought_in(&pieces, 58), None);
    }
}

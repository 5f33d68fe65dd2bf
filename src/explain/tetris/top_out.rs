//! How a game came to top out.

use super::critic::{regrets, rescues, Opinion};
use crate::player::luck::{Luck, PLAIN_COST};
use crate::problems::tetris::game::Game;
use crate::problems::tetris::piece::{Piece, Placement};
use serde::Serialize;
use std::ops::Range;

/// Twice the usual wait for an I.
const SHORTEST_DROUGHT: usize = 14;

/// Rounds count from 1.
#[derive(Clone, Copy, Serialize)]
pub struct TopOut {
    /// The last round that began on a calm board.
    pub trouble_began: usize,
    /// The last round of the trouble from which our player gets back to a calm board.
    pub last_rescue: Option<usize>,
    /// The share of the risk that the moves of the trouble added.
    #[serde(skip)]
    pub blame: f64,
    pub cause: Culprit,
    /// The one that filled most of the trouble, if luck was the cause.
    pub drought: Option<Drought>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Culprit {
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
    /// `games` holds the position before each of `moves`.
    pub fn of(games: &[Game], moves: &[Placement], opinions: &[Opinion]) -> TopOut {
        let trouble = opinions.iter().rposition(|opinion| opinion.is_calm).unwrap_or(0);
        let mut prices = Luck::default();
        let rescue = last_rescue(trouble..moves.len(), |index| {
            rescues(games[index], &moves[..index], &moves[index..], &mut prices)
        });
        // The moves multiplied the risk, and answer for the part of it that they added.
        let blame = rescue.map_or(0.0, |_| 1.0 - (-regrets(&opinions[trouble..]) / f64::from(PLAIN_COST)).exp());
        let cause = if blame > 0.5 { Culprit::Mistakes } else { Culprit::Luck };
        TopOut {
            trouble_began: trouble + 1,
            last_rescue: rescue.map(|index| index + 1),
            blame,
            cause,
            drought: drought_in(moves, trouble + 1).filter(|_| cause == Culprit::Luck),
        }
    }

    /// The indices of the trouble's moves that could still have saved the game.
    pub fn in_time(self) -> Range<usize> {
        self.trouble_began - 1..self.last_rescue.unwrap_or(self.trouble_began - 1)
    }
}

/// The index of a round that `rescues`, where the next one does not. A try is dear, and an earlier round is nearly
/// always easier, so this goes back in doubling steps and then halves the gap.
fn last_rescue(rounds: Range<usize>, mut rescues: impl FnMut(usize) -> bool) -> Option<usize> {
    let (mut lost, mut saved) = (rounds.end, rounds.end - 1);
    while !rescues(saved) {
        if saved == rounds.start {
            return None;
        }
        (lost, saved) = (saved, saved.saturating_sub(rounds.end - saved).max(rounds.start));
    }
    while lost - saved > 1 {
        let middle = saved.midpoint(lost);
        if rescues(middle) {
            saved = middle;
        } else {
            lost = middle;
        }
    }
    Some(saved)
}

/// A long drought that holds more than half of the rounds from `since` on.
fn drought_in(moves: &[Placement], since: usize) -> Option<Drought> {
    let mut from = 1;
    for run in moves.split(|placement| placement.piece() == Piece::I) {
        let (pieces, end) = (run.len(), from + run.len());
        if pieces >= SHORTEST_DROUGHT && 2 * end.saturating_sub(from.max(since)) > moves.len() + 1 - since {
            return Some(Drought { from, to: end - 1, pieces });
        }
        from = end + 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_rescue_is_found_anywhere_in_the_trouble() {
        for last in 0..300 {
            assert_eq!(last_rescue(100..300, |index| index <= last), Some(last).filter(|_| last >= 100));
        }
    }

    #[test]
    fn only_a_long_drought_that_fills_most_of_the_trouble_is_named() {
        let runs = [(Piece::O, 40), (Piece::I, 2), (Piece::S, 15), (Piece::I, 1), (Piece::T, 9)];
        let moves = runs.map(|(piece, count)| vec![Placement::new(piece, 0, 0).unwrap(); count]).concat();
        assert_eq!(drought_in(&moves, 5), Some(Drought { from: 1, to: 40, pieces: 40 }));
        assert_eq!(drought_in(&moves, 25), None);
        assert_eq!(drought_in(&moves, 43), Some(Drought { from: 43, to: 57, pieces: 15 }));
        assert_eq!(drought_in(&moves, 60), None);
    }
}

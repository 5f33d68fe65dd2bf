//! Finds out whether a game that topped out could have been saved, by letting our players take it over.

use super::analysis::Evaluation;
use crate::deal::Deal;
use crate::player::advice::{adviser, ADVISER};
use crate::player::core::learned::Learned;
use crate::player::core::outlook::Outlook;
use crate::player::core::position::Position;
use crate::player::dellacherie::Dellacherie;
use crate::player::roster::Builtin;
use crate::problems::tetris::game::{Game, Player, ROUNDS};
use crate::problems::tetris::piece::{Piece, Placement};
use std::ops::Range;

/// A player that takes over must survive at most this many of the recorded pieces. A takeover is tried from every round
/// before a top-out, so without a limit the time would grow with the square of the number of those rounds.
const RECORDED_ROUNDS: usize = 100;
/// The number of rollouts that follow the recorded pieces. A rollout plays on with random pieces, and shows whether
/// the player has saved the game or only put off its end.
pub const ROLLOUTS: u64 = 8;
/// The fewest rollouts that a player must survive.
const LEAST_SURVIVALS: u64 = 3;
/// A player survives a rollout by lasting this many rounds, or by bringing the stack down to `SAFE_HEIGHT`.
const ROLLOUT_ROUNDS: usize = 300;
const SAFE_HEIGHT: usize = 12;

/// A takeover that saves the game: the player survives the recorded pieces, and then enough of the rollouts.
#[derive(Clone, Copy)]
pub struct Rescue {
    /// The round in which the player takes over, counted from 1.
    pub round: usize,
    pub player: Builtin,
    /// How many of the rollouts the player survives.
    pub survivals: u64,
}

impl Rescue {
    /// Finds the latest rescue in the rounds from index `first` on. An earlier round can be harder than a later one,
    /// which rules out a binary search, so each round is tried, from the end.
    pub fn last(evaluations: &[Evaluation], first: usize) -> Option<Rescue> {
        let mut greedy = Greedy(adviser());
        for index in (first..evaluations.len()).rev() {
            let rounds = index..evaluations.len().min(index + RECORDED_ROUNDS);
            let recorded = &evaluations[rounds.clone()];
            if let Some(survivals) = survivals(&mut Dellacherie, recorded) {
                return Some(Rescue { round: index + 1, player: Builtin::Dellacherie, survivals });
            }
            if let Some(survivals) = survivals(&mut greedy, recorded) {
                // The reader can check the claim with `play --from`, so it must hold with the search too.
                if our_player_survives(evaluations, rounds) {
                    return Some(Rescue { round: index + 1, player: ADVISER, survivals });
                }
            }
        }
        None
    }
}

/// Whether our player survives the pieces of some `rounds` of a game, if it takes over as in `play --from`.
pub fn our_player_survives(evaluations: &[Evaluation], rounds: Range<usize>) -> bool {
    let earlier: Vec<_> = evaluations[..rounds.start].iter().map(|evaluation| evaluation.played).collect();
    take_over(&mut adviser().after(&earlier), &evaluations[rounds]).is_some()
}

/// Our player without its search or its count of earlier pieces, which makes it quick enough for many rollouts.
struct Greedy(Learned<'static>);

impl Player for Greedy {
    fn choose(&mut self, game: &Game, piece: Piece) -> Placement {
        let search = &mut self.0.search;
        search.savings = 0;
        search.best(&Position::of(game), piece, Outlook::new(ROUNDS - 1 - game.rounds(), 0))
    }
}

/// Counts the rollouts that `player` survives after taking over the `recorded` rounds. Returns `None` if they are
/// too few for a rescue.
fn survivals(player: &mut impl Player, recorded: &[Evaluation]) -> Option<u64> {
    let reached = take_over(player, recorded)?;
    let mut losses = 0;
    for seed in 0..ROLLOUTS {
        if !survives_rollout(player, reached, seed) {
            losses += 1;
        }
        if ROLLOUTS - losses < LEAST_SURVIVALS {
            return None;
        }
    }
    Some(ROLLOUTS - losses)
}

fn survives_rollout(player: &mut impl Player, mut game: Game, seed: u64) -> bool {
    for piece in Deal::Uniform.pieces(seed).take(ROLLOUT_ROUNDS) {
        if game.is_over() || game.board().height() <= SAFE_HEIGHT {
            break;
        }
        let _ = game.play(player.choose(&game, piece));
    }
    !game.topped_out()
}

/// Lets `player` play the pieces of the `recorded` rounds, from the first one's board. Returns the game after them,
/// or `None` if the player tops out.
fn take_over(player: &mut impl Player, recorded: &[Evaluation]) -> Option<Game> {
    let mut game = recorded.first()?.game;
    for round in recorded {
        let _ = game.play(player.choose(&game, round.played.piece()));
        if game.topped_out() {
            return None;
        }
    }
    Some(game)
}

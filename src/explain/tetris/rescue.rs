//! The last round from which a game that topped out could still have been saved.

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

/// A player is given at most this many of the recorded pieces. With all that remain, the search through a long struggle
/// would grow with its square.
const RECORDED_ROUNDS: usize = 100;
/// It must last this many rounds beyond those, or it has only put off the end.
const FURTHER_ROUNDS: usize = 300;
/// It may stop sooner, once it has brought the stack down to this height.
const SAFE_HEIGHT: usize = 12;
/// It tries this many hands of further pieces, and must survive some of them.
pub const TRIES: u64 = 8;
const SURVIVALS: u64 = 3;

/// A player that takes over, survives the recorded pieces, and has a fair chance to live on.
#[derive(Clone, Copy)]
pub struct Rescue {
    /// From 1.
    pub round: usize,
    pub player: Builtin,
    /// How many of the `TRIES` it survives.
    pub survivals: u64,
}

impl Rescue {
    /// The latest, in the rounds from index `first` on. An earlier round can be harder than a later one, so each
    /// is tried, from the end.
    pub fn last(evaluations: &[Evaluation], first: usize) -> Option<Rescue> {
        let moves: Vec<_> = evaluations.iter().map(|evaluation| evaluation.played).collect();
        let pieces: Vec<_> = moves.iter().map(|placement| placement.piece()).collect();
        let mut greedy = Greedy(adviser());
        for index in (first..moves.len()).rev() {
            let game = evaluations[index].game;
            let recorded = &pieces[index..pieces.len().min(index + RECORDED_ROUNDS)];
            if let Some(survivals) = survivals(&mut Dellacherie, game, recorded) {
                return Some(Rescue { round: index + 1, player: Builtin::Dellacherie, survivals });
            }
            if let Some(survivals) = survivals(&mut greedy, game, recorded) {
                // `play --from` does search, and must bear it out.
                if play(&mut adviser().after(&moves[..index]), game, recorded).is_some() {
                    return Some(Rescue { round: index + 1, player: ADVISER, survivals });
                }
            }
        }
        None
    }
}

/// Our player, without its search or a memory of earlier pieces, since many rounds are tried.
struct Greedy(Learned<'static>);

impl Player for Greedy {
    fn choose(&mut self, game: &Game, piece: Piece) -> Placement {
        let search = &mut self.0.search;
        search.savings = 0;
        search.best(&Position::of(game), piece, Outlook::new(ROUNDS - 1 - game.rounds(), 0))
    }
}

/// How many of the tries `player` survives after the `recorded` pieces. None if that is too few.
fn survivals(player: &mut impl Player, game: Game, recorded: &[Piece]) -> Option<u64> {
    let reached = play(player, game, recorded)?;
    let mut losses = 0;
    for seed in 0..TRIES {
        if !lives_on(player, reached, seed) {
            losses += 1;
        }
        if TRIES - losses < SURVIVALS {
            return None;
        }
    }
    Some(TRIES - losses)
}

fn lives_on(player: &mut impl Player, mut game: Game, seed: u64) -> bool {
    for piece in Deal::Uniform.pieces(seed).take(FURTHER_ROUNDS) {
        if game.is_over() || game.board().height() <= SAFE_HEIGHT {
            break;
        }
        let _ = game.play(player.choose(&game, piece));
    }
    !game.topped_out()
}

/// The game after `pieces`, unless it tops out.
fn play(player: &mut impl Player, mut game: Game, pieces: &[Piece]) -> Option<Game> {
    for &piece in pieces {
        let _ = game.play(player.choose(&game, piece));
        if game.topped_out() {
            return None;
        }
    }
    Some(game)
}

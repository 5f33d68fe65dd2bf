//! Scores on seeds that are kept for watching training.

use rayon::prelude::*;
use tumble::tetris::{Builtin, Deal, Game, Player};
use tumble::unstable::player::learned::Learned;
use tumble::unstable::player::network::Network;

/// Far from the seeds that the documentation reports.
const FIRST_SEED: u64 = 1_000_000_000;

/// The `fast` search's mean score with this network, and its number of top-outs.
pub fn validate(network: &Network, games: u64) -> (f64, usize) {
    let play = |seed| {
        let mut player = Learned::new(network, Builtin::Fast.budget().expect("it is a learned player"));
        let mut game = Game::new();
        for piece in Deal::Uniform.pieces(FIRST_SEED + seed) {
            if game.play(player.choose(&game, piece)).is_err() {
                break;
            }
        }
        game
    };
    let played: Vec<_> = (0..games).into_par_iter().map(play).collect();
    let total: f64 = played.iter().map(|game| f64::from(game.score())).sum();
    (total / games as f64, played.iter().filter(|game| game.topped_out()).count())
}

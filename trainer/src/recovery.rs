//! Measures how often a player tops out when it takes over an untidy board from a careless player.
//!
//! The boards are made differently from the untidy boards used in training, so the result shows
//! whether the network generalises.

use rayon::prelude::*;
use std::fmt;
use std::ops::Range;
use tumble::tetris::{Board, Builtin, Deal, Game, Piece, Player};
use tumble::unstable::player::core::learned::Learned;
use tumble::unstable::player::core::network::Network;
use tumble::unstable::player::core::search::Budget;
use tumble::unstable::Random;

/// Each seed gives one board of each of these heights.
const HEIGHTS: [usize; 2] = [12, 15];
/// The player that builds a board makes one move in this many at random.
const RANDOM_MOVE_EVERY: usize = 5;
const ROUNDS_TO_SURVIVE: usize = 300;

pub struct Recovery {
    boards: usize,
    top_outs: usize,
    /// Counts the top-outs of Dellacherie's player from the same boards and with the same pieces.
    baseline_top_outs: usize,
}

impl Recovery {
    pub fn measure(network: &Network, budget: Budget, seeds: Range<u64>) -> Recovery {
        let starts: Vec<(Board, u64)> =
            seeds.flat_map(|seed| HEIGHTS.map(|height| (untidy_board(seed, height), seed))).collect();
        let learned = |&&(board, seed): &&(Board, u64)| tops_out(&mut Learned::new(network, budget), board, seed);
        let baseline = |&&(board, seed): &&(Board, u64)| tops_out(&mut *Builtin::Dellacherie.player(), board, seed);
        Recovery {
            boards: starts.len(),
            top_outs: starts.par_iter().filter(learned).count(),
            baseline_top_outs: starts.par_iter().filter(baseline).count(),
        }
    }
}

/// Builds a board at least `height` rows high, by letting Dellacherie's player play with occasional
/// random moves.
fn untidy_board(seed: u64, height: usize) -> Board {
    let mut random = Random::stream(seed, height as u64);
    let mut builder = Builtin::Dellacherie.player();
    let mut game = Game::new();
    while game.board().height() < height {
        let piece = random.pick(&Piece::ALL);
        let placement = if random.below(RANDOM_MOVE_EVERY) == 0 {
            random.pick(&Vec::from_iter(piece.placements()))
        } else {
            builder.choose(&game, piece)
        };
        game.play(placement).expect("the stack is far from the top, and the game from its end");
    }
    *game.board()
}

fn tops_out(player: &mut dyn Player, board: Board, seed: u64) -> bool {
    let mut game = Game::resumed(board, 0, false);
    for piece in Deal::Uniform.pieces(seed).take(ROUNDS_TO_SURVIVE) {
        game.play(player.choose(&game, piece)).expect("the game is not over");
        if game.topped_out() {
            return true;
        }
    }
    false
}

impl fmt::Display for Recovery {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Recovery { boards, top_outs, baseline_top_outs } = self;
        write!(f, "from untidy boards: topped out {top_outs}/{boards}, and dellacherie {baseline_top_outs}/{boards}")
    }
}

//! Evaluates some boards with a network, so that `arm-instructions.sh` can count the instructions.
//!
//! The arguments are a weights file, and how many boards to evaluate.

use std::hint::black_box;
use tumble::tetris::{Builtin, Deal, Game};
use tumble::unstable::player::core::network::Network;
use tumble::unstable::player::core::position::Position;

/// This many boards are made, however many are evaluated, so that two runs differ only in their
/// evaluations.
const BOARDS: usize = 500;

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let [_, file, count] = &arguments[..] else { panic!("usage: evaluate WEIGHTS BOARDS") };
    let network = Network::from_bytes(&std::fs::read(file).expect("the file exists")).expect("it is a network");

    let mut game = Game::new();
    let mut player = Builtin::Dellacherie.player();
    let mut positions = Vec::new();
    for piece in Deal::Uniform.pieces(0).take(BOARDS) {
        game.play(player.choose(&game, piece)).expect("the player survives");
        positions.push(Position::of(&game));
    }
    for position in &positions[..count.parse().expect("the count is a number")] {
        black_box(network.value(position));
    }
}

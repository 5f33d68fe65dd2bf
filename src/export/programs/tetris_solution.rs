use crate::player::core::learned::Learned;
use crate::player::core::search::Budget;
use crate::player::core::unpack::unpack;
use crate::problems::tetris::game::{Game, Player};
use crate::problems::tetris::piece::Piece;
use std::io::{self, Read, Write};

// The bundler fills these in.
const WEIGHTS: &str = "the weights";
const BUDGET: Budget = Budget { price: 1.0, allowance: 0, breadth: 0.0 };

/// The full reader would cost a tenth of the weights, and a piece is always one digit.
fn main() {
    let network = unpack(WEIGHTS);
    let mut game = Game::new();
    let mut player = Learned::new(&network, BUDGET);
    let stdin = io::stdin();
    for byte in stdin.lock().bytes().map(|byte| byte.unwrap_or(b'0')).take_while(|&byte| byte != b'0') {
        if let Some(piece) = Piece::from_number(byte.wrapping_sub(b'0')) {
            if game.is_over() {
                // A judge that deals past the end still gets replies: on the same board, if it has room.
                game = if game.topped_out() { Game::new() } else { Game::resumed(*game.board(), 0, false) };
            }
            let placement = player.choose(&game, piece);
            let _ = game.play(placement);
            let _ = writeln!(io::stdout(), "{} {}", placement.rotation(), placement.column());
            let _ = io::stdout().flush();
        }
    }
}

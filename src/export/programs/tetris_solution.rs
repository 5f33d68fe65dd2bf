use crate::player::core::learned::Learned;
use crate::player::core::search::Budget;
use crate::player::core::unpack::unpack;
use crate::problems::tetris::game::{Game, Player};
use crate::problems::tetris::piece::Piece;
use std::io::{self, Read, Write};

// `export/submission.rs` replaces these two placeholders with the real values.
const WEIGHTS: &str = "the weights";
const BUDGET: Budget = Budget::plain(1.0, 0, 0.0);

/// Plays one game on stdin and stdout. It reads single bytes, since a piece is always one digit and
/// the library's full reader would take as much space as a tenth of the weights.
fn main() {
    let network = unpack(WEIGHTS);
    let mut game = Game::new();
    let mut player = Learned::new(&network, BUDGET);
    let stdin = io::stdin();
    for byte in stdin.lock().bytes().map(|byte| byte.unwrap_or(b'0')).take_while(|&byte| byte != b'0') {
        if let Some(piece) = Piece::from_number(byte.wrapping_sub(b'0')) {
            if game.is_over() {
                // A judge that sends pieces after the game should have ended still gets replies.
                // Play continues on the same board, or on an empty one after a top-out.
                game = if game.topped_out() { Game::new() } else { Game::resumed(*game.board(), 0, false) };
            }
            let placement = player.choose(&game, piece);
            let _ = game.play(placement);
            let _ = writeln!(io::stdout(), "{} {}", placement.rotation(), placement.column());
            let _ = io::stdout().flush();
        }
    }
}

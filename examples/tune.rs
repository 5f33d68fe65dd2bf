//! Shows how to use the library to tune a bot. It tries five values of one weight, and plays 500
//! games with each.
//!
//! ```text
//! cargo run --release --example tune
//! ```

use tumble::tetris::{Deal, Game, Piece, Placement, Player};

/// Keeps the stack low and flat, and penalises each hole by `hole_weight`.
struct Bot {
    hole_weight: u32,
}

impl Player for Bot {
    fn choose(&mut self, game: &Game, piece: Piece) -> Placement {
        let cost = |&placement: &Placement| {
            let mut trial = *game;
            trial.play(placement).expect("the game is not over");
            let heights = trial.board().heights().map(u32::from);
            let bumps: u32 = heights.windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum();
            let squares: u32 = heights.iter().map(|height| height * height).sum();
            squares / 8 + 2 * bumps + self.hole_weight * trial.board().holes()
        };
        piece.placements().min_by_key(cost).expect("every piece has a placement")
    }
}

/// Returns the bot's mean score over `games` games. Every weight is tried on the same seeds, so
/// that all face the same pieces.
fn mean_score(hole_weight: u32, games: u32) -> f64 {
    let score = |seed: u32| {
        let mut game = Game::new();
        let mut bot = Bot { hole_weight };
        for piece in Deal::Uniform.pieces(seed.into()) {
            game.play(bot.choose(&game, piece)).expect("the game is not over");
            if game.is_over() {
                break;
            }
        }
        f64::from(game.score())
    };
    (0..games).map(score).sum::<f64>() / f64::from(games)
}

fn main() {
    for hole_weight in [0, 2, 4, 8, 16] {
        println!("hole weight {hole_weight}: {:6.1} points a game", mean_score(hole_weight, 500));
    }
}

#[test]
fn penalising_holes_pays() {
    assert!(mean_score(16, 5) > 3.0 * mean_score(0, 5));
}

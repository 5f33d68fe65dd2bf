//! Measures how lucky each piece was, whichever bot played it.

use super::core::math::log2;
use super::core::outlook::Outlook;
use super::core::position::Position;
use super::core::search::Search;
use super::roster::Builtin;
use crate::problems::tetris::game::{Game, BONUS_POINTS, ROUNDS};
use crate::problems::tetris::piece::{Piece, Placement};
use std::f32::consts::LN_2;

/// The cost from which a board counts as dangerous. Larger costs are put on a logarithmic scale, since the network's
/// error grows with them.
pub const DANGER_COST: f32 = 12.0;

/// Prices each piece that is dealt against the six that might have been.
///
/// A round's luck is the mean cost of the seven pieces, less the cost of the one dealt. With uniform pieces its mean is
/// zero for any bot and any network. So it is a control variate: subtracting it from a score reduces the variance, and
/// adds no bias.
pub struct Luck(pub(crate) Search<'static>);

impl Default for Luck {
    fn default() -> Luck {
        Luck(Search::new(Builtin::Fast.network(), Builtin::Fast.budget().expect("it is a learned player")))
    }
}

impl Luck {
    /// Returns the points that dealing `piece` gives to a game that is not over.
    pub fn of_round(&mut self, game: &Game, piece: Piece) -> f32 {
        luck(self.costs(game), game.after_tetris(), piece)
    }

    /// Returns the cost of each piece's best move in the next round of a game that is not over.
    pub fn costs(&mut self, game: &Game) -> [f32; 7] {
        self.0.costs(&Position::of(game), Outlook::new(ROUNDS - 1 - game.rounds(), 0))
    }

    /// Returns the total luck of the pieces that `moves` placed, starting from an empty board.
    pub fn of_game(&mut self, moves: &[Placement]) -> f64 {
        let mut game = Game::new();
        let mut total = 0.0;
        for &placement in moves {
            if game.is_over() {
                break;
            }
            total += f64::from(self.of_round(&game, placement.piece()));
            let _ = game.play(placement);
        }
        total
    }
}

/// Returns the luck of `piece`, given each piece's cost.
pub fn luck(costs: [f32; 7], after_tetris: bool, piece: Piece) -> f32 {
    let mut costs = costs.map(log_scaled);
    // After a tetris the costs already count on an average bonus, but only an I really brings one.
    if after_tetris {
        costs[0] -= BONUS_POINTS as f32;
    }
    costs.iter().sum::<f32>() / 7.0 - costs[piece.index()]
}

/// Leaves a cost unchanged up to [`DANGER_COST`], and makes it grow logarithmically from there.
pub fn log_scaled(cost: f32) -> f32 {
    cost.min(DANGER_COST) + DANGER_COST * LN_2 * log2((cost / DANGER_COST).max(1.0))
}

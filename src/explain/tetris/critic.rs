//! What our player thinks of each round.

use crate::player::advice::adviser;
use crate::player::core::outlook::Outlook;
use crate::player::core::position::Position;
use crate::player::core::search::Search;
use crate::player::luck::{luck, tempered, Luck, PLAIN_COST};
use crate::problems::tetris::game::Game;
use crate::problems::tetris::piece::Placement;

/// Both moves are followed for one more piece, so that neither is flattered.
const EFFORT: f32 = 1.0;
/// Smaller differences are within the network's own error.
pub const LEAST_REGRET: f64 = 0.1;
/// Once its regrets add up to this, a bot is weak enough for the network to see its mistakes without a search.
/// A search is dearest on just the boards that such a bot makes.
const WEAK: f64 = 100.0;
/// The network errs most in danger, so this many moves before a top-out get a short search even then.
const LAST_MOVES: usize = 30;
/// The savings that let a search look one piece ahead, from up to thirteen moves.
pub const SHORT_SEARCH: i64 = 4_000;

/// Our player's view of one round.
#[derive(Clone, Copy)]
pub struct Opinion {
    /// The position before the move.
    pub game: Game,
    pub played: Placement,
    /// The move that it would make: the one played, if that leaves the same position.
    pub preferred: Placement,
    /// How much worse the move played looks, or 0 for a tie. On a calm board this is in points.
    /// In danger it is `PLAIN_COST` for each time that the risk of topping out grows by a factor of e.
    pub regret: f64,
    /// The points that the piece gave, against the six that might have come.
    pub luck: f64,
    /// Whether it sees next to no risk of topping out, before the piece is dealt.
    pub is_calm: bool,
}

pub fn regrets(opinions: &[Opinion]) -> f64 {
    opinions.iter().map(|opinion| opinion.regret).sum()
}

/// One for each move.
pub fn opinions(moves: &[Placement], topped_out: bool) -> Vec<Opinion> {
    let mut game = Game::new();
    let mut player = adviser();
    // Pricing the move played also prices the next round's pieces, so one search does both.
    let mut prices = Luck::default();
    let mut opinions = Vec::new();
    let mut all_regrets = 0.0;
    for (index, &played) in moves.iter().enumerate() {
        let is_near_the_end = topped_out && index + LAST_MOVES >= moves.len();
        let mut effort = EFFORT;
        if all_regrets >= WEAK && is_near_the_end {
            player.search.savings = SHORT_SEARCH;
        } else if all_regrets >= WEAK {
            player.search.savings = 0;
            effort = 0.0;
        }

        let piece = played.piece();
        let position = Position::of(&game);
        let costs = prices.costs(&game);
        let outlook = player.observe(&game, piece);
        let mut opinion = Opinion {
            game,
            played,
            preferred: played,
            regret: 0.0,
            luck: luck(costs, game.after_tetris(), piece).into(),
            is_calm: costs.iter().sum::<f32>() / 7.0 < PLAIN_COST,
        };
        let chosen = player.search.best(&position, piece, outlook);
        if position.step(chosen).position != position.step(played).position {
            let mut cost = |placement| tempered_cost(&mut prices.0, &position, placement, outlook, effort);
            let regret = cost(played) - cost(chosen);
            opinion.preferred = chosen;
            opinion.regret = if regret < LEAST_REGRET { 0.0 } else { regret };
        }
        all_regrets += opinion.regret;
        opinions.push(opinion);
        let _ = game.play(played);
    }
    opinions
}

fn tempered_cost(search: &mut Search, position: &Position, placement: Placement, outlook: Outlook, effort: f32) -> f64 {
    let top_out = search.network.top_out(position);
    tempered(search.cost(position, placement, outlook, effort).min(top_out)).into()
}

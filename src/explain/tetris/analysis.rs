//! What our player thinks of each round.

use crate::player::advice::adviser;
use crate::player::core::learned::Learned;
use crate::player::core::outlook::Outlook;
use crate::player::core::position::Position;
use crate::player::core::search::Search;
use crate::player::luck::{log_scaled, luck, Luck, DANGER_COST};
use crate::problems::tetris::game::Game;
use crate::problems::tetris::piece::Placement;

/// Both moves are followed for one more piece, so that neither is flattered.
const EFFORT: f32 = 1.0;
/// Smaller differences are within the network's own error.
pub const LEAST_REGRET: f64 = 0.1;
/// Once its regrets add up to this, a bot is weak enough for the network to see its mistakes without a search.
/// A search is dearest on just the boards that such a bot makes.
const WEAK: f64 = 100.0;
/// Early in a game less will do: this much, and this for each round.
const WEAK_AT_THE_START: f64 = 4.0;
const WEAK_A_ROUND: f64 = 0.1;
/// On a board that costs this much, the luck of such a bot's piece is dear to work out, and says little.
const FAR_FROM_SAFE: f32 = 1.5 * DANGER_COST;

/// Our player's view of one round.
#[derive(Clone, Copy)]
pub struct Evaluation {
    /// The position before the move.
    pub game: Game,
    pub played: Placement,
    /// The move that it would make: the one played, if that leaves the same position.
    pub preferred: Placement,
    /// How much worse the move played looks, or 0 for a tie. On a calm board this is in points.
    /// In danger it is `DANGER_COST` for each time that the risk of topping out grows by a factor of e.
    pub regret: f64,
    /// The points that the piece gave, against the six that might have come. None if it was not worked out.
    pub luck: Option<f64>,
    /// Whether it sees next to no risk of topping out, before the piece is dealt.
    pub is_safe: bool,
    /// Whether it judged by the network alone, without a search.
    pub is_at_a_glance: bool,
}

pub fn regrets(evaluations: &[Evaluation]) -> f64 {
    evaluations.iter().map(|evaluation| evaluation.regret).sum()
}

/// One for each move.
pub fn analyse(moves: &[Placement]) -> Vec<Evaluation> {
    let mut analyser = Analyser { player: adviser(), prices: Luck::default(), regrets: 0.0 };
    let mut game = Game::new();
    let mut evaluations = Vec::new();
    for &played in moves {
        evaluations.push(analyser.evaluate(game, played));
        let _ = game.play(played);
    }
    evaluations
}

struct Analyser {
    player: Learned<'static>,
    /// Pricing the move played also prices the next round's pieces, so one search does both.
    prices: Luck,
    /// Those of the moves so far.
    regrets: f64,
}

impl Analyser {
    fn evaluate(&mut self, game: Game, played: Placement) -> Evaluation {
        let is_weak = self.regrets >= WEAK.min(WEAK_AT_THE_START + WEAK_A_ROUND * f64::from(game.rounds()));
        let mut effort = EFFORT;
        if is_weak {
            self.player.search.savings = 0;
            effort = 0.0;
        }

        let piece = played.piece();
        let position = Position::of(&game);
        let mut evaluation = Evaluation {
            game,
            played,
            preferred: played,
            regret: 0.0,
            luck: None,
            is_safe: false,
            is_at_a_glance: is_weak,
        };
        if !is_weak || self.prices.0.network.value(&position) < FAR_FROM_SAFE {
            let costs = self.prices.costs(&game);
            evaluation.luck = Some(luck(costs, game.after_tetris(), piece).into());
            evaluation.is_safe = costs.iter().sum::<f32>() / 7.0 < DANGER_COST;
        }

        let outlook = self.player.observe(&game, piece);
        let chosen = self.player.search.best(&position, piece, outlook);
        if position.step(chosen).position != position.step(played).position {
            let mut cost = |placement| log_scaled_cost(&mut self.prices.0, &position, placement, outlook, effort);
            let regret = cost(played) - cost(chosen);
            evaluation.preferred = chosen;
            evaluation.regret = if regret < LEAST_REGRET { 0.0 } else { regret };
        }
        self.regrets += evaluation.regret;
        evaluation
    }
}

fn log_scaled_cost(
    search: &mut Search,
    position: &Position,
    placement: Placement,
    outlook: Outlook,
    effort: f32,
) -> f64 {
    let top_out = search.network.top_out(position);
    log_scaled(search.cost(position, placement, outlook, effort).min(top_out)).into()
}

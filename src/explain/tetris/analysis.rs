//! Compares each move of a game with the move that our player would make.

use crate::player::advice::adviser;
use crate::player::core::learned::Learned;
use crate::player::core::outlook::Outlook;
use crate::player::core::position::Position;
use crate::player::core::search::Search;
use crate::player::luck::{log_scaled, luck, Luck, DANGER_COST};
use crate::problems::tetris::game::Game;
use crate::problems::tetris::piece::Placement;

/// The search effort with which two moves are compared. It follows both for one more piece.
const COMPARISON_EFFORT: f32 = 1.0;
/// The smallest regret that counts. Smaller differences are within the network's own error.
pub const LEAST_REGRET: f64 = 0.1;
/// A bot counts as weak once its regrets add up to this. The network sees such a bot's mistakes without a search,
/// and a search is slowest on the untidy boards that it makes.
const WEAK_TOTAL: f64 = 100.0;
/// Early in a game a smaller total makes a bot weak: this base, plus `WEAK_PER_ROUND` for each round played.
const WEAK_BASE: f64 = 4.0;
const WEAK_PER_ROUND: f64 = 0.1;
/// A weak bot's luck is not computed on boards that cost this much, where it is slow to compute and says little.
const FAR_FROM_SAFE: f32 = 1.5 * DANGER_COST;

/// Our player's view of one round.
#[derive(Clone, Copy)]
pub struct Evaluation {
    /// The game before the move.
    pub game: Game,
    pub played: Placement,
    /// The move that our player would make. It equals `played` if both leave the same position.
    pub preferred: Placement,
    /// How much worse the move played is than the preferred one, or 0 for a tie. On a safe board this is in points.
    /// On a board that risks topping out, it is `DANGER_COST` times the logarithm of the factor by which the move
    /// raised the risk.
    pub regret: f64,
    /// The points that the piece gave, against an average piece, if that was computed.
    pub luck: Option<f64>,
    /// Whether our player sees almost no risk of topping out, before the piece is dealt.
    pub is_safe: bool,
    pub depth: Depth,
}

/// How far our player looked ahead to find the preferred move.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// It asked the network alone, without a search.
    NetworkOnly,
    /// It searched as it does in a game, where earlier rounds may have used up a part of its search budget.
    AsInPlay,
    /// It searched with its whole budget, as it does for `tumble tetris best`.
    Full,
}

impl Evaluation {
    /// Whether the full search would leave this evaluation as it is. A move that our player itself makes in play is
    /// never a mistake, whatever a longer search would say.
    pub fn is_final(&self) -> bool {
        self.depth == Depth::Full || (self.depth == Depth::AsInPlay && self.preferred == self.played)
    }

    /// Evaluates the round again with the full search. `moves` are all the moves of its game.
    ///
    /// A mistake keeps its regret if the search prefers the same move as before, so that confirming it does not change
    /// its price.
    pub fn with_full_search(self, moves: &[Placement]) -> Evaluation {
        if self.is_final() {
            return self;
        }
        let mut player = adviser().after(&moves[..self.game.rounds() as usize]);
        let outlook = player.observe(&self.game, self.played.piece());
        let preferred = preferred_move(&mut player.search, &self.game, self.played, outlook);
        let mut searched = Evaluation { preferred, depth: Depth::Full, ..self };
        if preferred != self.preferred || self.regret == 0.0 {
            searched.regret = regret(&mut player.search, &searched, outlook);
        }
        searched
    }
}

/// Evaluates each move of a game, in order. To save time, it stops searching once the bot has proved weak.
pub fn analyse(moves: &[Placement]) -> Vec<Evaluation> {
    let mut analyser = Analyser { player: adviser(), pricer: Luck::default(), total_regret: 0.0 };
    let mut game = Game::new();
    let mut evaluations = Vec::new();
    for &played in moves {
        evaluations.push(analyser.evaluate(game, played));
        let _ = game.play(played);
    }
    evaluations
}

struct Analyser {
    /// Our player, which chooses the preferred moves.
    player: Learned<'static>,
    /// The search for both regret and luck. It is shared because the look-ahead from the move played is also what
    /// the next round's luck needs.
    pricer: Luck,
    total_regret: f64,
}

impl Analyser {
    fn evaluate(&mut self, game: Game, played: Placement) -> Evaluation {
        let outlook = self.player.observe(&game, played.piece());
        let is_weak = self.total_regret >= WEAK_TOTAL.min(WEAK_BASE + WEAK_PER_ROUND * f64::from(game.rounds()));
        let (search, depth) = if is_weak {
            // With no savings a search asks only the network, and this search has most of its values cached.
            self.pricer.0.savings = 0;
            (&mut self.pricer.0, Depth::NetworkOnly)
        } else {
            (&mut self.player.search, Depth::AsInPlay)
        };
        let preferred = preferred_move(search, &game, played, outlook);

        let mut evaluation = Evaluation { game, played, preferred, regret: 0.0, luck: None, is_safe: false, depth };
        if !is_weak || self.pricer.0.network.value(&Position::of(&game)) < FAR_FROM_SAFE {
            let costs = self.pricer.costs(&game);
            evaluation.luck = Some(luck(costs, game.after_tetris(), played.piece()).into());
            evaluation.is_safe = costs.iter().sum::<f32>() / 7.0 < DANGER_COST;
        }
        evaluation.regret = regret(&mut self.pricer.0, &evaluation, outlook);
        self.total_regret += evaluation.regret;
        evaluation
    }
}

/// Returns the move that `search` chooses, or `played` if that leaves the same position.
fn preferred_move(search: &mut Search, game: &Game, played: Placement, outlook: Outlook) -> Placement {
    let position = Position::of(game);
    let chosen = search.best(&position, played.piece(), outlook);
    if position.step(chosen).position == position.step(played).position {
        played
    } else {
        chosen
    }
}

/// Computes the regret of an evaluation from its two moves.
fn regret(search: &mut Search, evaluation: &Evaluation, outlook: Outlook) -> f64 {
    let &Evaluation { game, played, preferred, depth, .. } = evaluation;
    if played == preferred {
        return 0.0;
    }
    let position = Position::of(&game);
    let effort = if depth == Depth::NetworkOnly { 0.0 } else { COMPARISON_EFFORT };
    let top_out = search.network.top_out(&position);
    let mut cost = |placement| f64::from(log_scaled(search.cost(&position, placement, outlook, effort).min(top_out)));
    let regret = cost(played) - cost(preferred);
    if regret < LEAST_REGRET {
        0.0
    } else {
        regret
    }
}

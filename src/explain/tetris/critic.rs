//! What our player thinks of each round. No other part of a review searches.

use crate::deal::Deal;
use crate::player::advice::adviser;
use crate::player::core::position::Position;
use crate::player::luck::{luck, tempered, Luck, PLAIN_COST};
use crate::problems::tetris::game::{Game, Player};
use crate::problems::tetris::piece::{Piece, Placement};

/// Both moves are followed for one more piece, so that neither is flattered.
const EFFORT: f32 = 1.0;
/// Smaller differences are within the network's own error.
pub const LEAST_REGRET: f32 = 0.1;
/// Once its regrets add up to this, a bot is weak enough for the network to see its mistakes without a search.
/// A search is dearest on just the boards that such a bot makes.
const WEAK: f64 = 100.0;
/// The network errs most in danger, so this many moves before a top-out get a short search even then.
const LAST_MOVES: usize = 30;
/// The savings that let a search look one piece ahead, from up to thirteen moves.
const SHORT_SEARCH: i64 = 4_000;
/// A rescue must work with each of this many deals after the record, so that it is no fluke.
const DEALS_AFTER: u64 = 4;
/// From this height, it makes that short search.
const NEAR_THE_TOP: usize = 16;
/// The rounds after the record in which it must reach a calm board.
const LONGEST_RESCUE: usize = 200;

/// Our player's view of one round.
#[derive(Clone, Copy)]
pub struct Opinion {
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

fn is_calm(costs: [f32; 7]) -> bool {
    costs.iter().sum::<f32>() / 7.0 < PLAIN_COST
}

/// One for each move.
pub fn opinions(moves: &[Placement], topped_out: bool) -> Vec<Opinion> {
    // Pricing the move played also prices the next round's pieces, so one search does both.
    let (mut game, mut player, mut prices) = (Game::new(), adviser(), Luck::default());
    let (mut opinions, mut all_regrets) = (Vec::new(), 0.0);
    for (index, &played) in moves.iter().enumerate() {
        let searches = all_regrets < WEAK || topped_out && index + LAST_MOVES >= moves.len();
        if all_regrets >= WEAK {
            player.search.savings = if searches { SHORT_SEARCH } else { 0 };
        }
        let (piece, position, costs) = (played.piece(), Position::of(&game), prices.costs(&game));
        let outlook = player.observe(&game, piece);
        let chosen = player.search.best(&position, piece, outlook);
        let luck = luck(costs, game.after_tetris(), piece).into();
        let mut opinion = Opinion { preferred: played, regret: 0.0, luck, is_calm: is_calm(costs) };
        if position.step(chosen).position != position.step(played).position {
            let (top_out, effort) = (prices.0.network.top_out(&position), if searches { EFFORT } else { 0.0 });
            let mut cost = |placement| tempered(prices.0.cost(&position, placement, outlook, effort).min(top_out));
            let regret = cost(played) - cost(chosen);
            opinion.regret = if regret < LEAST_REGRET { 0.0 } else { regret.into() };
            opinion.preferred = chosen;
            all_regrets += opinion.regret;
        }
        opinions.push(opinion);
        let _ = game.play(played);
    }
    opinions
}

/// Whether our player, taking over `game` after the moves `before`, places the pieces of `after`, and then gets
/// back to a calm board.
pub fn rescues(game: Game, before: &[Placement], after: &[Placement], prices: &mut Luck) -> bool {
    let recorded = || after.iter().map(|placement| placement.piece());
    // Many rounds are tried, so it searches little.
    let (mut player, mut reached) = (adviser().after(before), game);
    let mut survives = |game: &mut Game, piece: Piece| {
        player.search.savings = if game.board().height() >= NEAR_THE_TOP { SHORT_SEARCH } else { 0 };
        plays_on(&mut player, game, piece)
    };
    if !recorded().all(|piece| survives(&mut reached, piece)) {
        return false;
    }
    for seed in 0..DEALS_AFTER {
        let (mut game, mut pieces) = (reached, Deal::Uniform.pieces(seed).take(LONGEST_RESCUE));
        while !game.is_over() && !is_calm(prices.costs(&game)) {
            if !pieces.next().is_some_and(|piece| survives(&mut game, piece)) {
                return false;
            }
        }
    }
    // `play --from` must bear it out.
    let (mut player, mut game) = (adviser().after(before), game);
    recorded().all(|piece| plays_on(&mut player, &mut game, piece))
}

/// Plays one piece. False if that tops out.
fn plays_on(player: &mut impl Player, game: &mut Game, piece: Piece) -> bool {
    let _ = game.play(player.choose(game, piece));
    !game.topped_out()
}

//! What our player thinks of each round. No other part of a review searches.

use crate::player::advice::adviser;
use crate::player::luck::{tempered, Luck, PLAIN_COST};
use crate::player::outlook::Outlook;
use crate::player::position::Position;
use crate::problems::tetris::game::{Game, Player, ROUNDS};
use crate::problems::tetris::piece::Placement;

/// Both moves are followed for one more piece, so that neither is flattered.
const EFFORT: f32 = 1.0;
/// Smaller differences are within the network's own error.
pub const LEAST_REGRET: f32 = 0.1;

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
}

/// One for each move.
pub fn opinions(moves: &[Placement]) -> Vec<Opinion> {
    let (mut game, mut luck) = (Game::new(), Luck::default());
    let mut critic = adviser();
    let mut is_own_game = true;
    let opinion = |&played: &Placement| {
        // Someone else's dangers would spend the savings that our player keeps for its own.
        if !is_own_game {
            critic.search.refill();
        }
        let (position, outlook) = (Position::of(&game), critic.observe(&game, played.piece()));
        let chosen = critic.search.best(&position, played.piece(), outlook);
        let luck = luck.of_round(&game, played.piece()).into();
        let _ = game.play(played);
        if position.step(chosen).position == position.step(played).position {
            return Opinion { preferred: played, regret: 0.0, luck };
        }
        is_own_game = false;
        let top_out = critic.search.top_out(&position);
        let mut cost = |placement| tempered(critic.search.cost(&position, placement, outlook, EFFORT).min(top_out));
        let regret = cost(played) - cost(chosen);
        Opinion { preferred: chosen, regret: if regret < LEAST_REGRET { 0.0 } else { regret.into() }, luck }
    };
    moves.iter().map(opinion).collect()
}

/// The last of these positions where our player sees next to no risk of topping out.
pub fn last_calm(games: &[Game]) -> Option<usize> {
    let mut critic = adviser();
    games.iter().rposition(|game| {
        let outlook = Outlook::new(ROUNDS - 1 - game.rounds(), 0);
        critic.search.costs(&Position::of(game), outlook).iter().sum::<f32>() / 7.0 < PLAIN_COST
    })
}

/// Whether our player, taking over `game` after the moves `before`, places all the pieces of `after`.
pub fn survives(mut game: Game, before: &[Placement], after: &[Placement]) -> bool {
    let mut player = adviser().after(before);
    after.iter().all(|placement| game.play(player.choose(&game, placement.piece())).is_ok() && !game.topped_out())
}

//! Connects the trained network and the search to the [`Player`] trait.

use super::network::Network;
use super::outlook::Outlook;
use super::position::Position;
use super::search::{Budget, Search};
use crate::problems::tetris::game::{Game, Player, ROUNDS};
use crate::problems::tetris::piece::{Piece, Placement};

/// Plays one game by searching with a trained network.
pub struct Learned<'a> {
    pub search: Search<'a>,
    /// Counts the pieces dealt since the last I.
    drought: u32,
}

impl<'a> Learned<'a> {
    pub fn new(network: &'a Network, budget: Budget) -> Learned<'a> {
        Learned { search: Search::new(network, budget), drought: 0 }
    }

    /// Copies the state that `other` has built up during its game, so that this player continues
    /// the game as `other` would.
    pub fn copy_state_from(&mut self, other: &Learned) {
        self.drought = other.drought;
        self.search.savings = other.search.savings;
    }

    /// Records that `piece` was dealt in the next round of `game`, and returns the outlook for that
    /// round. Call it once a round.
    pub fn observe(&mut self, game: &Game, piece: Piece) -> Outlook {
        self.drought = if piece == Piece::I { 0 } else { self.drought.saturating_add(1) };
        Outlook::new(ROUNDS.saturating_sub(game.rounds() + 1), self.drought)
    }
}

impl Player for Learned<'_> {
    fn choose(&mut self, game: &Game, piece: Piece) -> Placement {
        if game.topped_out() {
            // The game is over, so any move will do. The network cannot evaluate a board this high.
            return Placement::trusted(piece, 0, 0);
        }
        let outlook = self.observe(game, piece);
        self.search.best(&Position::of(game), piece, outlook)
    }
}

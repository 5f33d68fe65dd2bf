//! The learned player: a network, a search, and a count of the pieces since the last I.

use super::network::Network;
use super::outlook::Outlook;
use super::position::Position;
use super::search::{Budget, Search};
use crate::problems::tetris::game::{Game, Player, ROUNDS};
use crate::problems::tetris::piece::{Piece, Placement};

pub struct Learned<'a> {
    pub search: Search<'a>,
    drought: u32,
}

impl<'a> Learned<'a> {
    pub fn new(network: &'a Network, budget: Budget) -> Learned<'a> {
        Learned { search: Search::new(network, budget), drought: 0 }
    }

    /// Takes up `other`'s game, to play it on as `other` would.
    pub fn copy_state_from(&mut self, other: &Learned) {
        self.drought = other.drought;
        self.search.savings = other.search.savings;
    }

    /// Notes the piece dealt in the next round of `game`.
    pub fn observe(&mut self, game: &Game, piece: Piece) -> Outlook {
        self.drought = if piece == Piece::I { 0 } else { self.drought.saturating_add(1) };
        Outlook::new(ROUNDS.saturating_sub(game.rounds() + 1), self.drought)
    }
}

impl Player for Learned<'_> {
    fn choose(&mut self, game: &Game, piece: Piece) -> Placement {
        if game.topped_out() {
            // No move can be played, and the network knows no board this high.
            return Placement::trusted(piece, 0, 0);
        }
        let outlook = self.observe(game, piece);
        self.search.best(&Position::of(game), piece, outlook)
    }
}

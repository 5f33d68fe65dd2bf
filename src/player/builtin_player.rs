//! Pairs a built-in player with the weights that it plays with, which are either embedded in tumble
//! or loaded from a user's file.

use super::core::learned::Learned;
use super::core::network::Network;
use super::roster::Builtin;
use super::weights::BadWeights;
use crate::checksum::checksum;
use crate::problems::tetris::game::{Game, Player};
use crate::problems::tetris::piece::Placement;

/// Holds a built-in player and its network, and creates a fresh [`Player`] for each game.
pub struct BuiltinPlayer {
    pub builtin: Builtin,
    /// Names the player in results. With a user's weights, the name includes their checksum.
    pub name: String,
    /// Holds the checksum of the weights file, or `None` if the player has no network.
    pub weights: Option<u64>,
    custom: Option<Box<CustomNetwork>>,
}

struct CustomNetwork {
    file: Vec<u8>,
    network: Network,
}

impl BuiltinPlayer {
    pub fn new(builtin: Builtin) -> BuiltinPlayer {
        BuiltinPlayer {
            builtin,
            name: builtin.name().into(),
            weights: builtin.weights_file().map(checksum),
            custom: None,
        }
    }

    /// Creates a player that uses the network in `file`, the contents of a weights file, instead of
    /// its own.
    pub fn with_weights(builtin: Builtin, file: &[u8]) -> Result<BuiltinPlayer, BadWeights> {
        let custom = CustomNetwork { file: file.to_vec(), network: Network::from_bytes(file)? };
        let weights = checksum(file);
        let name = format!("{} with weights {weights:016x}", builtin.name());
        Ok(BuiltinPlayer { builtin, name, weights: Some(weights), custom: Some(Box::new(custom)) })
    }

    /// Returns the contents of the player's weights file, or `None` if the player has no network.
    pub fn weights_file(&self) -> Option<&[u8]> {
        match &self.custom {
            Some(custom) => Some(&custom.file),
            None => self.builtin.weights_file(),
        }
    }

    /// Creates a [`Learned`] player for one game, or returns `None` if this player has no network.
    pub fn learned(&self) -> Option<Learned<'_>> {
        let budget = self.builtin.budget()?;
        let network = match &self.custom {
            Some(custom) => &custom.network,
            None => self.builtin.network(),
        };
        Some(Learned::new(network, budget))
    }

    /// Creates a player for one game.
    pub fn player(&self) -> Box<dyn Player + Send + '_> {
        self.take_over(&[])
    }

    /// Creates a player for the rest of a game that began with `moves`.
    pub fn take_over(&self, moves: &[Placement]) -> Box<dyn Player + Send + '_> {
        match self.learned() {
            Some(learned) => Box::new(learned.after(moves)),
            None => self.builtin.player(),
        }
    }
}

impl Learned<'_> {
    /// Returns the player ready to continue a game that began with `moves`. It observes their
    /// pieces but does not search, so its savings stay full.
    pub fn after(mut self, moves: &[Placement]) -> Self {
        let mut game = Game::new();
        for &placement in moves {
            self.observe(&game, placement.piece());
            let _ = game.play(placement);
        }
        self
    }
}

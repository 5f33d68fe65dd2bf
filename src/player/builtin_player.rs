//! A built-in player with its weights: its own, or a user's.

use super::core::learned::Learned;
use super::core::network::Network;
use super::roster::Builtin;
use super::weights::BadWeights;
use crate::checksum::checksum;
use crate::problems::tetris::game::{Game, Player};
use crate::problems::tetris::piece::Placement;

pub struct BuiltinPlayer {
    pub builtin: Builtin,
    /// Its name in results. With a user's weights, that includes their checksum.
    pub name: String,
    /// The checksum of its weights file, if it is a learned player.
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

    /// With the network in the bytes of a weights file.
    pub fn with_weights(builtin: Builtin, file: &[u8]) -> Result<BuiltinPlayer, BadWeights> {
        let custom = CustomNetwork { file: file.to_vec(), network: Network::from_bytes(file)? };
        let weights = checksum(file);
        let name = format!("{} with weights {weights:016x}", builtin.name());
        Ok(BuiltinPlayer { builtin, name, weights: Some(weights), custom: Some(Box::new(custom)) })
    }

    /// The bytes of its weights file, if it is a learned player.
    pub fn weights_file(&self) -> Option<&[u8]> {
        match &self.custom {
            Some(custom) => Some(&custom.file),
            None => self.builtin.weights_file(),
        }
    }

    /// A player for one game, unless it has no network.
    pub fn learned(&self) -> Option<Learned<'_>> {
        let budget = self.builtin.budget()?;
        let network = match &self.custom {
            Some(custom) => &custom.network,
            None => self.builtin.network(),
        };
        Some(Learned::new(network, budget))
    }

    /// A player for one game.
    pub fn player(&self) -> Box<dyn Player + Send + '_> {
        self.take_over(&[])
    }

    /// A player for the rest of a game that began with `moves`.
    pub fn take_over(&self, moves: &[Placement]) -> Box<dyn Player + Send + '_> {
        match self.learned() {
            Some(learned) => Box::new(learned.after(moves)),
            None => self.builtin.player(),
        }
    }
}

impl Learned<'_> {
    /// The player, having watched `moves` and spent none of its savings on them.
    pub fn after(mut self, moves: &[Placement]) -> Self {
        let mut game = Game::new();
        for &placement in moves {
            self.observe(&game, placement.piece());
            let _ = game.play(placement);
        }
        self
    }
}

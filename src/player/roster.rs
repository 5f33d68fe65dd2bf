//! The built-in players, by name.

use crate::player::core::learned::Learned;
use crate::player::core::network::Network;
use crate::player::core::search::Budget;
use crate::player::dellacherie::Dellacherie;
use crate::problems::tetris::game::Player;
use std::sync::OnceLock;

const FULL_WEIGHTS: &[u8] = include_bytes!("../../weights/full.net");
const MINI_WEIGHTS: &[u8] = include_bytes!("../../weights/mini.net");

/// A player that ships with tumble.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Builtin {
    /// The full network, looking ahead only when the choice is close or the board dangerous.
    Fast,
    /// The full network with a deeper search.
    #[default]
    Strong,
    /// The full network with the deepest search.
    Max,
    /// The generated network with a quick search.
    MiniFast,
    /// The generated network, which fits in a submission.
    Mini,
    /// The generated network with a deep search.
    MiniMax,
    /// The classic published player, which only survives.
    Dellacherie,
}

impl Builtin {
    /// Every built-in player.
    pub const ALL: &'static [Builtin] =
        &[Self::Fast, Self::Strong, Self::Max, Self::MiniFast, Self::Mini, Self::MiniMax, Self::Dellacherie];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fast => "fast",
            Self::Strong => "strong",
            Self::Max => "max",
            Self::MiniFast => "mini-fast",
            Self::Mini => "mini",
            Self::MiniMax => "mini-max",
            Self::Dellacherie => "dellacherie",
        }
    }

    /// A player for one game. The same pieces get the same moves on every machine.
    pub fn player(self) -> Box<dyn Player + Send> {
        match self.budget() {
            Some(budget) => Box::new(Learned::new(self.network(), budget)),
            None => Box::new(Dellacherie),
        }
    }

    /// How much it searches, if it is a learned player.
    #[doc(hidden)]
    pub fn budget(self) -> Option<Budget> {
        let (price, allowance, breadth) = match self {
            Self::Fast => (0.014, 130, 3.0),
            Self::Strong => (0.0014, 700, 4.0),
            Self::Max => (0.00003, 6_500, 5.5),
            Self::MiniFast => (0.005, 270, 3.5),
            Self::Mini => (0.0014, 700, 4.0),
            Self::MiniMax => (0.00012, 4_000, 5.0),
            Self::Dellacherie => return None,
        };
        Some(Budget { price, allowance, breadth })
    }

    pub(crate) fn is_mini(self) -> bool {
        matches!(self, Self::MiniFast | Self::Mini | Self::MiniMax)
    }

    /// The bytes of its weights file, if it is a learned player.
    pub(crate) fn weights_file(self) -> Option<&'static [u8]> {
        match self {
            Self::Fast | Self::Strong | Self::Max => Some(FULL_WEIGHTS),
            Self::MiniFast | Self::Mini | Self::MiniMax => Some(MINI_WEIGHTS),
            Self::Dellacherie => None,
        }
    }

    /// The embedded network that it uses, decoded on first use.
    #[doc(hidden)]
    pub fn network(self) -> &'static Network {
        static FULL: OnceLock<Network> = OnceLock::new();
        static MINI: OnceLock<Network> = OnceLock::new();
        let (cell, weights) = if self.is_mini() { (&MINI, MINI_WEIGHTS) } else { (&FULL, FULL_WEIGHTS) };
        cell.get_or_init(|| Network::from_bytes(weights).expect("the embedded weights are sound"))
    }
}

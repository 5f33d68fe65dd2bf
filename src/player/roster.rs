//! Lists the built-in players, with the name, the network and the search budget of each.

use crate::player::core::learned::Learned;
use crate::player::core::network::Network;
use crate::player::core::search::Budget;
use crate::player::dellacherie::Dellacherie;
use crate::problems::tetris::game::Player;
use std::sync::OnceLock;

const FULL_WEIGHTS: &[u8] = include_bytes!("../../weights/full.net");
const MINI_WEIGHTS: &[u8] = include_bytes!("../../weights/mini.net");

/// Identifies one of the players that ship with tumble.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Builtin {
    /// Uses the large network, and looks ahead only when the choice is close or the board is
    /// dangerous.
    Fast,
    /// Uses the large network with a deeper search.
    #[default]
    Strong,
    /// Uses the large network with the deepest search.
    Max,
    /// Uses the small network with a quick search.
    MiniFast,
    /// Uses the small network, which fits in a submission, and takes about as long as `Strong`.
    Mini,
    /// Uses the small network with a deep search.
    MiniMax,
    /// Uses Pierre Dellacherie's classic heuristic, which survives well but does not play for
    /// points.
    Dellacherie,
}

impl Builtin {
    /// Lists every built-in player.
    pub const ALL: &'static [Builtin] =
        &[Self::Fast, Self::Strong, Self::Max, Self::MiniFast, Self::Mini, Self::MiniMax, Self::Dellacherie];

    /// Returns the player's name on the command line.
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

    /// Creates a player for one game. Given the same pieces, it makes the same moves on every
    /// machine.
    pub fn player(self) -> Box<dyn Player + Send> {
        match self.budget() {
            Some(budget) => Box::new(Learned::new(self.network(), budget)),
            None => Box::new(Dellacherie),
        }
    }

    /// Returns the player's search budget, or `None` for `Dellacherie`, which does not search.
    #[doc(hidden)]
    pub fn budget(self) -> Option<Budget> {
        // These settings were chosen for the small network. Extrapolation gains nothing with the
        // large one, or with a search as shallow as that of `MiniFast`.
        let tuned = |plain| Budget { margin: 0.0, extrapolation: 0.3, ..plain };
        Some(match self {
            Self::Fast => Budget::plain(0.014, 130, 3.0),
            Self::Strong => Budget::plain(0.0014, 700, 4.0),
            Self::Max => Budget::plain(0.00003, 6_500, 5.5),
            Self::MiniFast => Budget::plain(0.005, 270, 3.5),
            Self::Mini => tuned(Budget::plain(0.001, 700, 4.0)),
            Self::MiniMax => tuned(Budget::plain(0.0001, 4_000, 5.0)),
            Self::Dellacherie => return None,
        })
    }

    pub(crate) fn is_mini(self) -> bool {
        matches!(self, Self::MiniFast | Self::Mini | Self::MiniMax)
    }

    /// Returns the contents of the player's embedded weights file, or `None` if the player has no
    /// network.
    pub(crate) fn weights_file(self) -> Option<&'static [u8]> {
        match self {
            Self::Fast | Self::Strong | Self::Max => Some(FULL_WEIGHTS),
            Self::MiniFast | Self::Mini | Self::MiniMax => Some(MINI_WEIGHTS),
            Self::Dellacherie => None,
        }
    }

    /// Returns the player's embedded network, which is decoded on first use.
    #[doc(hidden)]
    pub fn network(self) -> &'static Network {
        static FULL: OnceLock<Network> = OnceLock::new();
        static MINI: OnceLock<Network> = OnceLock::new();
        let (cell, weights) = if self.is_mini() { (&MINI, MINI_WEIGHTS) } else { (&FULL, FULL_WEIGHTS) };
        cell.get_or_init(|| Network::from_bytes(weights).expect("the embedded weights are sound"))
    }
}

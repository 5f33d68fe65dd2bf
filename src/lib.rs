//! This crate implements three contest problems: Interactive Tetris, Biased Dice and Schedule.
//!
//! Each public module holds the rules of one problem. With `default-features = false`, the crate
//! has only those rules and the built-in Tetris players, and does not need the command line's
//! dependencies.
//!
//! # Writing a Tetris player
//!
//! A [`Player`](tetris::Player) chooses one of the moves that [`Piece::placements`](tetris::Piece::placements) lists. This
//! one tries each on a copy of the game, and prefers a move that leaves few holes and lands low.
//!
//! ```
//! use tumble::tetris::{Deal, Game, Piece, Placement, Player};
//!
//! struct Tidy;
//!
//! impl Player for Tidy {
//!     fn choose(&mut self, game: &Game, piece: Piece) -> Placement {
//!         let cost = |&placement: &Placement| {
//!             let mut after = *game;
//!             let landing = after.play(placement).expect("the game is not over");
//!             4 * after.board().holes() as usize + landing.row()
//!         };
//!         piece.placements().min_by_key(cost).expect("every piece has a move")
//!     }
//! }
//!
//! let mut game = Game::new();
//! for piece in Deal::Uniform.pieces(0) {
//!     if game.is_over() {
//!         break;
//!     }
//!     game.play(Tidy.choose(&game, piece))?;
//! }
//! assert!(game.score() > 0);
//! # Ok::<(), tumble::tetris::GameOver>(())
//! ```
//!
//! [`Builtin`](tetris::Builtin) has our own players, and an [`Adviser`](tetris::Adviser) ranks every move on a board.

#![warn(missing_docs)]
#![deny(unsafe_code)]
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod checksum;
mod deal;
#[allow(missing_docs)]
mod player;
#[clippy::msrv = "1.56"]
mod problems;
mod random;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod explain;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod notation;
#[cfg(feature = "cli")]
mod plain_text;
#[cfg(feature = "cli")]
mod records;
#[cfg(feature = "cli")]
mod referee;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod statistics;
#[cfg(feature = "cli")]
mod text;
#[cfg(feature = "cli")]
mod verdict;

/// Implements Interactive Tetris, in which pieces drop straight down onto a board 12 columns wide.
/// A game lasts at most 10,000 rounds, and the next piece is never shown in advance.
///
/// ```
/// use tumble::tetris::{Game, Piece, Placement};
///
/// let mut game = Game::new();
/// for column in [0, 4, 8] {
///     game.play(Placement::new(Piece::I, 0, column)?)?;
/// }
/// assert_eq!((game.score(), game.board().height()), (1, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod tetris {
    pub use crate::deal::{Deal, Pieces};
    pub use crate::player::advice::{Adviser, RankedMove};
    pub use crate::player::roster::Builtin;
    pub use crate::player::weights::BadWeights;
    pub use crate::problems::tetris::board::{Board, Landing, USABLE_ROWS};
    pub use crate::problems::tetris::game::Player;
    pub use crate::problems::tetris::game::{Game, GameOver, CEILING, ROUNDS, TIGHT_CEILING};
    pub use crate::problems::tetris::picture::BadBoard;
    pub use crate::problems::tetris::piece::{IllegalMove, Piece, Placement, COLUMNS};
}

/// Implements Biased Dice, in which dice are dropped on a pile and roll only toward their 4, 5 or
/// 6.
///
/// ```
/// use tumble::dice::{Die, Pile};
///
/// let mut pile = Pile::new();
/// for _ in 0..4 {
///     pile.drop_die(Die::new(6, 4).unwrap());
/// }
/// assert_eq!(pile.counts(), [0, 1, 1, 0, 0, 1]);
/// ```
pub mod dice {
    pub use crate::problems::dice::die::{Die, Direction};
    pub use crate::problems::dice::pile::Pile;
}

/// Implements Schedule, which asks on which morning a pupil's sleep debt makes him oversleep.
///
/// ```
/// use tumble::schedule::{Morning, Week};
///
/// let week = Week::new([[true; 9]; 5]);
/// assert_eq!(week.oversleeps(11), Some(Morning { week: 2, day: 3 }));
/// ```
pub mod schedule {
    pub use crate::problems::schedule::debt::Morning;
    pub use crate::problems::schedule::week::Week;
}

#[doc(hidden)]
pub mod unstable;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

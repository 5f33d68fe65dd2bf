//! Describes the game as the learned player sees it.
//!
//! The player minimises points lost instead of maximising points won. A loss is measured against an
//! ideal game, in which every row is cleared in a tetris and no bonus is missed.

use crate::problems::tetris::board::Board;
use crate::problems::tetris::game::{Game, BONUS_POINTS, ROUNDS, TETRIS_POINTS};
use crate::problems::tetris::piece::{Piece, Placement};

/// A row is worth at most this many points on average: a quarter of a tetris, including the
/// one-in-seven chance of a bonus.
pub const ROW_WORTH: f32 = (TETRIS_POINTS as f32 + BONUS_POINTS as f32 / 7.0) / 4.0;
/// A burned row, which is one cleared outside a tetris, scores 1 and so loses this many points.
pub const BURN_LOSS: f32 = ROW_WORTH - 1.0;

/// A game is divided into this many stages: its first half, its third quarter, and each of its last
/// two eighths. The later the stage, the fewer points a top-out loses.
pub const STAGES: usize = 4;

/// Holds the state of a game as far as the network knows it. The round number is reduced to one of
/// the [`STAGES`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub board: Board,
    pub after_tetris: bool,
    pub stage: u8,
}

/// Holds the result of playing one move.
#[derive(Clone, Copy)]
pub struct Step {
    pub position: Position,
    /// Counts the points that the move lost by burning rows or by missing a bonus.
    pub loss: f32,
    pub cleared: u32,
    pub topped_out: bool,
}

impl Position {
    pub fn of(game: &Game) -> Position {
        let stage = match game.rounds() * 8 / ROUNDS {
            0..=3 => 0,
            4 | 5 => 1,
            6 => 2,
            _ => 3,
        };
        Position { board: *game.board(), after_tetris: game.after_tetris(), stage }
    }

    /// Returns the result of playing `placement`. The position must not have topped out.
    #[inline]
    pub fn step(&self, placement: Placement) -> Step {
        let mut board = self.board;
        let landing = board.place(placement);
        let mut loss = 0.0;
        if !landing.is_tetris() {
            loss = BURN_LOSS * landing.cleared() as f32;
            if self.after_tetris && placement.piece() == Piece::I {
                loss += BONUS_POINTS as f32;
            }
        }
        Step {
            position: Position { board, after_tetris: landing.is_tetris(), stage: self.stage },
            loss,
            cleared: landing.cleared(),
            topped_out: board.is_topped_out(),
        }
    }
}

//! The game as the learned player sees it: points lost against the ceiling, not points won.

use crate::problems::tetris::board::Board;
use crate::problems::tetris::game::{Game, BONUS_POINTS, ROUNDS, TETRIS_POINTS};
use crate::problems::tetris::piece::{Piece, Placement};

/// The most that a row is worth on average: a quarter of a tetris and of its chance of a bonus.
pub const ROW_WORTH: f32 = (TETRIS_POINTS as f32 + BONUS_POINTS as f32 / 7.0) / 4.0;
/// What a row loses by being cleared outside a tetris.
pub const BURN_LOSS: f32 = ROW_WORTH - 1.0;

/// A game's stages are its first half, its third quarter, and its last two eighths. A top-out loses less in each.
pub const STAGES: usize = 4;

/// All that the future depends on, with the round number cut down to a stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub board: Board,
    pub after_tetris: bool,
    pub stage: u8,
}

/// A move's result.
#[derive(Clone, Copy)]
pub struct Step {
    pub position: Position,
    /// Points lost in this round, by burning rows or by missing a bonus.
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

    /// Plays a move from a position that has not topped out.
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

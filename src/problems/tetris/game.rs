//! Plays the rounds of a Tetris game, keeps the score, and decides when the game ends.

use super::board::{Board, Landing};
use super::piece::{Piece, Placement};
use std::error::Error;
use std::fmt;

/// A game that does not top out lasts this many rounds.
pub const ROUNDS: u32 = 10_000;
/// This is a loose bound on the expected score, and not the ceiling of the reports, which is
/// [`TIGHT_CEILING`]. A game fills at most 3,333 rows, and with uniform pieces a row is worth at
/// most 15/7 points on average.
pub const CEILING: u32 = 7_142;
/// This is the ceiling that the reports and the manual measure scores against. No player can expect
/// more from uniform pieces. It is below [`CEILING`] because the board is too small to be always
/// ready for a bonus.
pub const TIGHT_CEILING: u32 = 7_066;

pub(crate) const TETRIS_POINTS: u32 = 8;
pub(crate) const BONUS_POINTS: u32 = 4;

/// Holds a game in progress. The type is small and `Copy`, so you can try out a move by playing it
/// on a copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Game {
    board: Board,
    rounds: u32,
    tetrises: u32,
    bonuses: u32,
    burned: u32,
    after_tetris: bool,
    topped_out: bool,
}

impl Game {
    /// Creates a game with an empty board, before its first round.
    pub fn new() -> Game {
        Game::default()
    }

    /// Plays one round, in constant time. If the game is already over, this returns an error and
    /// changes nothing.
    #[inline]
    pub fn play(&mut self, placement: Placement) -> Result<Landing, GameOver> {
        if self.is_over() {
            return Err(GameOver);
        }
        let landing = self.board.place(placement);
        if landing.is_tetris() {
            self.tetrises += 1;
            self.bonuses += u32::from(self.after_tetris);
        } else {
            self.burned += landing.cleared();
        }
        self.after_tetris = landing.is_tetris();
        self.topped_out = self.board.is_topped_out();
        self.rounds += 1;
        Ok(landing)
    }

    /// Returns the board as the last round left it.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Returns the number of rounds played.
    pub fn rounds(&self) -> u32 {
        self.rounds
    }

    /// Returns the points so far: 8 for each tetris, 4 for each bonus and 1 for each burned row.
    pub fn score(&self) -> u32 {
        TETRIS_POINTS * self.tetrises + BONUS_POINTS * self.bonuses + self.burned
    }

    /// Returns the number of tetrises, which are the rounds that cleared four rows.
    pub fn tetrises(&self) -> u32 {
        self.tetrises
    }

    /// Returns the number of bonuses, which are the tetrises that came in the round right after
    /// another tetris.
    pub fn bonuses(&self) -> u32 {
        self.bonuses
    }

    /// Returns the number of burned rows, which are those cleared outside a tetris.
    pub fn burned(&self) -> u32 {
        self.burned
    }

    /// Returns whether the last round was a tetris, in which case another tetris now earns the
    /// bonus.
    pub fn after_tetris(&self) -> bool {
        self.after_tetris
    }

    /// Returns whether the game has topped out, that is, whether a column is higher than the 20
    /// usable rows.
    pub fn topped_out(&self) -> bool {
        self.topped_out
    }

    /// Returns whether the game has topped out or has played its last round.
    pub fn is_over(&self) -> bool {
        self.topped_out || self.rounds == ROUNDS
    }

    /// Creates a game that continues from `board` after `rounds` rounds, with a score of zero. The
    /// game is already over if the board has topped out, or if `rounds` is [`ROUNDS`] or more.
    pub fn resumed(board: Board, rounds: u32, after_tetris: bool) -> Game {
        Game { board, rounds: rounds.min(ROUNDS), after_tetris, topped_out: board.is_topped_out(), ..Game::new() }
    }
}

/// Chooses the moves of a Tetris game. A player sees only the game so far and the current piece.
pub trait Player {
    /// Returns where to drop `piece`. This is called once for each round, in order, until the game
    /// is over.
    fn choose(&mut self, game: &Game, piece: Piece) -> Placement;
}

/// Reports that a move was played in a game that had already ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameOver;

impl fmt::Display for GameOver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the game is over")
    }
}

impl Error for GameOver {}

//! Adapts the search to two situations that the network was not trained for.
//!
//! The network learns from endless games of uniform pieces. A real game ends, so near the end the
//! player should clear what rows it can. A judge may also hold back the I piece, and in such a long
//! drought the player should stop waiting for tetrises and play to survive.

use super::position::ROW_WORTH;
use crate::problems::tetris::board::Board;
use crate::problems::tetris::piece::COLUMNS;

/// With fewer than this many rounds left, the player gets extra credit for clearing rows.
const ENDGAME: u32 = 63;
/// With this many rounds left, a row that is not cleared now is taken to have an even chance of
/// never being cleared.
const EVEN_CHANCE_ROUNDS: f32 = 12.0;
/// After this many pieces without an I, the player stops expecting one. Uniform pieces have such a
/// drought about once in seven games.
const LONG_DROUGHT: u32 = 60;
/// After this many pieces without an I, the pieces are clearly not uniform, and the player cuts
/// back its search.
const EXTREME_DROUGHT: u32 = 200;

/// Holds what the search needs to know beyond the position: how soon the game ends, and whether the
/// I piece has stopped coming.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// Counts the rounds that follow the current one.
    rounds_left: u32,
    long_drought: bool,
    extreme_drought: bool,
    row_credit: f32,
}

impl Outlook {
    /// Returns the outlook when `rounds_left` rounds follow the current one, and `drought` pieces
    /// have been dealt since the last I.
    pub fn new(rounds_left: u32, drought: u32) -> Outlook {
        let long_drought = drought >= LONG_DROUGHT;
        let row_credit = if long_drought {
            ROW_WORTH
        } else if rounds_left < ENDGAME {
            // The credit is a row's worth times the estimated chance that a row not cleared now
            // never will be.
            let soon = rounds_left as f32 / EVEN_CHANCE_ROUNDS;
            ROW_WORTH / (1.0 + soon * soon)
        } else {
            0.0
        };
        Outlook { rounds_left, long_drought, extreme_drought: drought >= EXTREME_DROUGHT, row_credit }
    }

    /// Returns the outlook of a game that never ends and has no drought, which is the game that a
    /// network is trained on.
    pub fn endless() -> Outlook {
        Outlook::new(u32::MAX, 0)
    }

    /// Returns the extra points that the search credits for each cleared row. This is zero except
    /// near the end of the game and in a long drought.
    pub fn row_credit(self) -> f32 {
        self.row_credit
    }

    /// Returns the number of move evaluations that this round adds to the search's savings. That is
    /// normally `allowance`. An extreme drought gets almost none, because searching is slow there
    /// and the board may stay dangerous for the rest of the game.
    pub fn income(self, allowance: i64) -> i64 {
        if self.extreme_drought {
            1
        } else {
            allowance
        }
    }

    /// Returns how many imaginary rows to put under a stack that is `height` high.
    ///
    /// The network plays purely for survival only when the stack is near the top. In a long drought
    /// it is therefore shown a raised stack, so that it plays for survival while the real board
    /// still has room.
    pub fn virtual_rows(self, height: usize) -> usize {
        if self.long_drought {
            18usize.saturating_sub(height).min(12)
        } else {
            0
        }
    }

    /// Returns the index in `Piece::ALL` of the first piece that the search expects. The index is 1
    /// in a long drought, which skips the I, and otherwise 0.
    pub fn first_piece(self) -> usize {
        self.long_drought.into()
    }

    /// Returns the outlook one round later, or `None` after the last round. The row credit stays
    /// the same, so that lines of play searched to different depths compare fairly.
    pub fn next(self) -> Option<Outlook> {
        self.rounds_left.checked_sub(1).map(|rounds_left| Outlook { rounds_left, ..self })
    }

    /// Returns the part of a transposition table's key that depends on the outlook. Outlooks with
    /// the same key give every move the same cost before any look-ahead.
    pub fn key(self) -> u32 {
        ((self.row_credit * 65536.0) as u32) << 1 | u32::from(self.rounds_left == 0)
    }
}

/// Returns `board` with `rows` extra rows under its stack. Each extra row lacks one cell in the
/// middle, so that it is not cleared.
pub fn raise(board: &Board, rows: usize) -> Board {
    let mut columns = *board.columns();
    for (x, column) in columns.iter_mut().enumerate() {
        *column = *column << rows | if x == COLUMNS / 2 - 1 { 0 } else { (1 << rows) - 1 };
    }
    Board::from_columns(columns)
}

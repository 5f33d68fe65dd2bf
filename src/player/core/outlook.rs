//! The ways in which a real game differs from the endless, uniform one that the network knows.

use super::position::ROW_WORTH;
use crate::problems::tetris::board::Board;
use crate::problems::tetris::piece::COLUMNS;

/// From this many rounds before the end, the stack is cashed in.
const ENDGAME: u32 = 63;
/// With this many rounds left, a row has an even chance of never being cleared.
const EVEN_CHANCE_ROUNDS: f32 = 12.0;
/// After this many pieces without an I, the player stops expecting one. Uniform pieces do that
/// about once in seven games.
const LONG_DROUGHT: u32 = 60;
/// After this many, the pieces are plainly not uniform.
const EXTREME_DROUGHT: u32 = 200;

/// What the player knows beyond the board.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// Rounds after this one.
    rounds_left: u32,
    long_drought: bool,
    extreme_drought: bool,
    row_credit: f32,
}

impl Outlook {
    /// With `rounds_left` rounds after this one, and `drought` pieces since the last I.
    pub fn new(rounds_left: u32, drought: u32) -> Outlook {
        let long_drought = drought >= LONG_DROUGHT;
        let row_credit = if long_drought {
            ROW_WORTH
        } else if rounds_left < ENDGAME {
            // The chance that a row not cleared now never will be.
            let soon = rounds_left as f32 / EVEN_CHANCE_ROUNDS;
            ROW_WORTH / (1.0 + soon * soon)
        } else {
            0.0
        };
        Outlook { rounds_left, long_drought, extreme_drought: drought >= EXTREME_DROUGHT, row_credit }
    }

    /// The outlook of a game that never ends, which is the one that a network learns.
    pub fn endless() -> Outlook {
        Outlook::new(u32::MAX, 0)
    }

    /// What clearing a row is worth beyond its usual price.
    pub fn row_credit(self) -> f32 {
        self.row_credit
    }

    /// What a round adds to the search's savings. Expansions are dear in a famine, and a long one
    /// may be dangerous throughout.
    pub fn income(self, allowance: i64) -> i64 {
        if self.extreme_drought {
            1
        } else {
            allowance
        }
    }

    /// Rows to imagine under a stack `height` high. The network plays purely to survive only near
    /// the top, so in a famine it is shown the stack up there, with real room to spare.
    pub fn virtual_rows(self, height: usize) -> usize {
        if self.long_drought {
            18usize.saturating_sub(height).min(12)
        } else {
            0
        }
    }

    /// The index of the first piece that may still come: in a famine, the I is left out.
    pub fn first_piece(self) -> usize {
        self.long_drought.into()
    }

    /// The outlook a round later, if there is one. The credit stays, so that lines compare fairly.
    pub fn next(self) -> Option<Outlook> {
        self.rounds_left.checked_sub(1).map(|rounds_left| Outlook { rounds_left, ..self })
    }

    /// Equal keys give equal costs.
    pub fn key(self) -> u32 {
        ((self.row_credit * 65536.0) as u32) << 1 | u32::from(self.rounds_left == 0)
    }
}

/// The same stack on top of `rows` rows that lack their middle cell.
pub fn raise(board: &Board, rows: usize) -> Board {
    let mut columns = *board.columns();
    for (x, column) in columns.iter_mut().enumerate() {
        *column = *column << rows | if x == COLUMNS / 2 - 1 { 0 } else { (1 << rows) - 1 };
    }
    Board::from_columns(columns)
}

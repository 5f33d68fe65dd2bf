//! Stores the Tetris board as a bitboard, with one integer for each column.

use super::piece::{Placement, COLUMNS};

/// The game ends when, after clearing, a column is higher than this.
pub const USABLE_ROWS: usize = 20;

/// Records which cells are filled. Rows count up from the bottom row, which is row 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    columns: [u32; COLUMNS],
    // The heights follow from `columns`, but are stored because every drop and every evaluation
    // needs them.
    heights: [u8; COLUMNS],
}

/// Describes what happened when a piece was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landing {
    row: u8,
    cleared: u8,
    full_rows: u32,
}

impl Landing {
    /// Returns the row where the piece's lowest cell came to rest, before any rows were cleared.
    pub fn row(self) -> usize {
        self.row.into()
    }

    /// Returns the number of rows cleared, from 0 to 4.
    pub fn cleared(self) -> u32 {
        self.cleared.into()
    }

    /// Returns a bit mask in which bit `y` is set if row `y` was cleared.
    pub fn full_rows(self) -> u32 {
        self.full_rows
    }

    /// Returns whether the piece cleared four rows.
    pub fn is_tetris(self) -> bool {
        self.cleared == 4
    }
}

impl Board {
    /// Returns a bit mask for each column, from the left. Bit `y` is set if the cell in row `y` is
    /// filled.
    pub fn columns(&self) -> &[u32; COLUMNS] {
        &self.columns
    }

    /// Returns the height of each column, which is the number of rows up to and including its
    /// highest filled cell.
    pub fn heights(&self) -> &[u8; COLUMNS] {
        &self.heights
    }

    /// Returns the height of the highest column.
    pub fn height(&self) -> usize {
        self.heights.iter().fold(0, |highest, &height| height.max(highest)).into()
    }

    /// Returns whether a cell is filled. A cell outside the board counts as empty.
    pub fn is_filled(&self, column: usize, row: usize) -> bool {
        column < COLUMNS && row < 32 && self.columns[column] >> row & 1 == 1
    }

    /// Returns the number of holes, which are the empty cells with a filled cell somewhere above
    /// them.
    pub fn holes(&self) -> u32 {
        (0..COLUMNS).map(|column| self.holes_in(column).count_ones()).sum()
    }

    /// Returns a bit mask in which bit `x` is set if column `x` has a hole.
    #[inline(always)]
    pub(crate) fn holed_columns(&self) -> u32 {
        let holed = |x: usize| u32::from(self.columns[x] & (self.columns[x] + 1) != 0) << x;
        (0..COLUMNS).fold(0, |all, x| all | holed(x))
    }

    pub(crate) fn holes_in(&self, column: usize) -> u32 {
        !self.columns[column] & ((1 << self.heights[column]) - 1)
    }

    #[inline]
    pub(crate) fn is_topped_out(&self) -> bool {
        self.columns.iter().fold(0, |any, column| any | column) >> USABLE_ROWS != 0
    }

    /// Returns the row where the piece's lowest cell would come to rest.
    #[inline(always)]
    pub(crate) fn landing_row(&self, placement: Placement) -> u8 {
        let rest = |x: usize| self.heights[placement.column_of(x)].saturating_sub(placement.shape().bottom[x]);
        rest(0).max(rest(1)).max(rest(2).max(rest(3)))
    }

    /// Drops a piece and clears the full rows. The board must not have topped out.
    #[inline]
    pub(crate) fn place(&mut self, placement: Placement) -> Landing {
        let shape = placement.shape();
        let row = self.landing_row(placement);
        for x in 0..4 {
            self.heights[placement.column_of(x)] = row + shape.top[x];
        }
        // Updating all twelve columns, rather than only the piece's, lets this loop and the next
        // compile to vector instructions.
        let cells = &shape.padded[COLUMNS - placement.column_of(0)..][..COLUMNS];
        for (x, column) in self.columns.iter_mut().enumerate() {
            *column |= cells[x] << row;
        }
        let full_rows = self.columns.iter().fold(!0, |all, column| all & column);
        let cleared = if full_rows == 0 { 0 } else { self.clear(full_rows) };
        Landing { row, cleared, full_rows }
    }

    /// Creates a board from a bit mask for each column. No row may be full.
    pub(crate) fn from_columns(columns: [u32; COLUMNS]) -> Board {
        let mut board = Board { columns, heights: [0; COLUMNS] };
        board.measure();
        board
    }

    fn clear(&mut self, mut rows: u32) -> u8 {
        let mut cleared = 0;
        while rows != 0 {
            let below = (1 << rows.trailing_zeros()) - 1;
            for column in &mut self.columns {
                *column = *column & below | *column >> 1 & !below;
            }
            rows = (rows & (rows - 1)) >> 1;
            cleared += 1;
        }
        self.measure();
        cleared
    }

    fn measure(&mut self) {
        for (height, column) in self.heights.iter_mut().zip(&self.columns) {
            *height = 32 - column.leading_zeros() as u8;
        }
    }
}

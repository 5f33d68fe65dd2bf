//! Extracts the features of a position, which are the inputs of the value network.
//!
//! The inputs are sparse. Each kind of feature has a [`Table`] with one row of weights for each
//! value that the feature can take, and a position selects a few rows from these tables. The
//! comment on each table says what its indices are, in order.
//!
//! The features use these terms:
//!
//! - The *well* is the lowest column, and the *base* is the height of the second lowest.
//! - A *step* is the difference in height between two neighbouring columns.
//! - A *hole* is an empty cell with a filled cell somewhere above it. Its *depth* is the number of
//!   empty cells in that vertical run.
//!
//! A board whose well is in the left half is mirrored first, so the network only sees wells on the
//! right.

use super::position::{Position, STAGES};
use super::table::Table;
use crate::problems::tetris::board::{Board, USABLE_ROWS};
use crate::problems::tetris::piece::{Piece, COLUMNS, SHAPES};

const HEIGHTS: usize = USABLE_ROWS + 1;

/// Each column selects a row by its position and its height.
const HEIGHT: Table = Table::first([COLUMNS, HEIGHTS, 1, 1]);
/// Each step of 3 or more selects a row by its column, by whether it goes up or down, and by its
/// size less 3.
const CLIFF: Table = HEIGHT.then([COLUMNS - 1, 2, 3, 1]);
/// The row is selected by whether the last round was a tetris, and by how many rows of the board
/// lack only their cell in the well.
const READY: Table = CLIFF.then([2, 13, 1, 1]);
/// The row is selected by the number of placements that make no hole, for each of S, Z and O.
const TIGHT_FITS: Table = READY.then([4, 4, 4, 1]);
/// The row is selected by half the number of placements that make no hole, for each of J, L and T.
const LOOSE_FITS: Table = TIGHT_FITS.then([3, 3, 3, 1]);
/// The row is selected by the difference between the numbers of black and white cells under the
/// stack's outline, if the board is coloured like a chessboard.
const PARITY: Table = LOOSE_FITS.then([5, 1, 1, 1]);
/// Each column with a hole selects a row by the number of cells above its top hole, and by the
/// height of the base relative to that hole.
const COVER: Table = PARITY.then([5, 7, 1, 1]);
/// A board with holes selects a row by how many of its rows have a hole, and by how many have a
/// filled cell above a hole.
const DIRT: Table = COVER.then([6, 7, 1, 1]);
/// Each run of four neighbouring columns selects a row by its first column and by its three steps,
/// each clipped to `-3..=3`.
const THREE_STEPS: Table = DIRT.then([COLUMNS - 3, 7, 7, 7]);
/// The row is selected by the base, and by how far the highest column rises above the base.
const SPREAD: Table = THREE_STEPS.then([HEIGHTS, 10, 1, 1]);
/// The row is selected by the well's distance from the wall, and by how far its left and right
/// neighbours rise above the base.
const WELL: Table = SPREAD.then([COLUMNS / 2, 5, 5, 1]);
/// The row is selected by the well's height, and by how far the base is above it.
const DEPTH: Table = WELL.then([12, 13, 1, 1]);
/// This table tells how far the board is from a tetris. Two of its rows are selected: one for making
/// one tetris, and one for making two in a row. Each is chosen by the number of cells outside the
/// well that must still be filled for that.
const LACKING: Table = DEPTH.then([2, 24, 1, 1]);
/// Each column with a hole selects a row by its position, the number of cells above its top hole,
/// and that hole's depth.
const HOLE_SHAPE: Table = LACKING.then([COLUMNS, 4, 5, 1]);
/// Each column with a hole selects a row by the height and the depth of its top hole.
const HOLE_LEVEL: Table = HOLE_SHAPE.then([USABLE_ROWS, 5, 1, 1]);
/// Describes the rows of the board that should be completed next: the one at the base if there is
/// no hole, and otherwise the three above the highest hole. The indices are which of those four
/// rows it is, how many cells it lacks, how many separate gaps those cells form, and whether it has
/// a cell above a hole.
const NEXT_ROW: Table = HOLE_LEVEL.then([4, 8, 4, 2]);
/// The row is selected by the stage of the game, and by half the height of the stack.
const STAGE: Table = NEXT_ROW.then([STAGES, 10, 1, 1]);

pub const ROWS: usize = STAGE.end();
pub const TABLES: [Table; 17] = [
    HEIGHT,
    CLIFF,
    READY,
    TIGHT_FITS,
    LOOSE_FITS,
    PARITY,
    COVER,
    DIRT,
    THREE_STEPS,
    SPREAD,
    WELL,
    DEPTH,
    LACKING,
    HOLE_SHAPE,
    HOLE_LEVEL,
    NEXT_ROW,
    STAGE,
];
/// Gives the name of each of [`TABLES`] in weights files. A table that a file lacks is read as
/// zeros, so a new table can be added without a new file format. The meaning of an existing table
/// must never change.
pub const TABLE_NAMES: [&str; TABLES.len()] = [
    "height",
    "cliff",
    "ready",
    "tight_fits",
    "loose_fits",
    "parity",
    "cover",
    "dirt",
    "three_steps",
    "spread",
    "well",
    "depth",
    "lacking",
    "hole_shape",
    "hole_level",
    "next_row",
    "stage",
];

/// Bounds the number of rows that one position selects. Each column selects at most six: one each
/// from `HEIGHT`, `THREE_STEPS` and `CLIFF`, and three if it has a hole. Four of those would reach
/// past the right wall and do not exist. The board as a whole selects at most 14 more.
pub const MOST_ACTIVE: usize = 6 * COLUMNS - 4 + 14;

/// Counts the placements that make no hole on three neighbouring columns.
///
/// The index is `7 * first + second`, for the two steps between the columns, each shifted from
/// `-3..=3` to `0..=6`. Each `u64` packs one count per piece, a byte each, and the I is not
/// counted. The first `u64` counts placements that start on the first column. The second counts
/// those two columns wide that start on the second column, and is needed only at the right edge of
/// the board.
static FITS: [[u64; 2]; 64] = {
    let mut fits = [[0; 2]; 64];
    let mut n = 0;
    while n < 49 * 28 {
        let window = n / 28;
        let piece = n % 28 / 4;
        let rotation = n % 4;
        let shape = &SHAPES[piece][rotation];
        let first = (3 + shape.bottom[1] - shape.bottom[0]) as usize;
        let second = (3 + shape.bottom[2] - shape.bottom[1]) as usize;
        let distinct = rotation < Piece::ALL[piece].distinct_rotations() && piece > 0;
        if distinct && first == window / 7 && (shape.width == 2 || second == window % 7) {
            fits[window][0] += 1 << (8 * piece);
        }
        if distinct && first == window % 7 && shape.width == 2 {
            fits[window][1] += 1 << (8 * piece);
        }
        n += 1;
    }
    fits
};

/// Classifies a step by lookup, which is faster than comparing. The index is the step plus 32. An
/// entry holds the step clipped to `-3..=3` plus 3, then 1 if the step is a cliff, and then the
/// cliff's direction and size as an offset into `CLIFF`.
static STEPS: [[u8; 4]; 64] = {
    let mut steps = [[0; 4]; 64];
    let mut n = 0;
    while n < 64 {
        let step = n as i32 - 32;
        steps[n] = [clip(step, 3), (step.abs() >= 3) as u8, clip(step.abs() - 4, 1) + 3 * (step > 0) as u8, 0];
        n += 1;
    }
    steps
};

/// Clips `step` to `-most..=most`, and adds `most` to make it an index.
const fn clip(step: i32, most: i32) -> u8 {
    (((step + most).abs() - (step - most).abs()) / 2 + most) as u8
}

/// Packs three bytes for a column, indexed by its height above the bottom of the well: the cells
/// that it lacks for one tetris, the cells that it lacks for two, and 1 if that height is odd. One
/// addition then sums all three over the columns.
static LACKS: [u32; 32] = {
    let mut lacks = [0; 32];
    let mut height = 0u32;
    while height < 32 {
        lacks[height as usize] = 4u32.saturating_sub(height) | 8u32.saturating_sub(height) << 8 | (height % 2) << 16;
        height += 1;
    }
    lacks
};

/// Describes the board's lowest column. If several are lowest, the rightmost is the well.
#[derive(Clone, Copy)]
pub struct Well {
    pub column: usize,
    /// Holds the height of the well.
    pub floor: usize,
    /// Holds the height of the second lowest column.
    pub base: usize,
    /// Holds the height of the highest column.
    pub highest: usize,
}

/// Has a 1 in each of its twelve low bytes. Multiplying by it copies a byte to every column.
const ONES: u128 = (!0 / 255) >> 32;

/// Packs the column heights into one integer, a byte each, so that one operation works on all
/// columns.
#[inline(always)]
fn height_bytes(board: &Board) -> u128 {
    let mut heights = [0; 16];
    heights[..COLUMNS].copy_from_slice(board.heights());
    u128::from_le_bytes(heights)
}

impl Well {
    #[inline(always)]
    pub fn of(board: &Board) -> Well {
        let mut seen = 0u32;
        let mut twice = 0u32;
        for &height in board.heights() {
            let bit = 1u32.wrapping_shl(height.into());
            twice |= seen & bit;
            seen |= bit;
        }
        let floor = seen.trailing_zeros() as usize;
        // This marks the columns whose height is `floor`. The XOR makes their bytes zero, and
        // adding 127 sets the top bit of every byte that is not zero.
        let lowest = !((height_bytes(board) ^ (ONES * floor as u128)) + ONES * 127) & (ONES * 128);
        Well {
            column: 15 - lowest.leading_zeros() as usize / 8,
            floor,
            base: (seen & (seen - 1) | twice).trailing_zeros() as usize,
            highest: 31 - seen.leading_zeros() as usize,
        }
    }
}

/// Lists the rows of the first layer that one position selects.
#[derive(Clone)]
pub struct Inputs {
    rows: [u16; MOST_ACTIVE],
    len: usize,
}

#[allow(clippy::new_without_default)]
impl Inputs {
    #[inline(always)]
    pub fn new() -> Inputs {
        Inputs { rows: [0; MOST_ACTIVE], len: 0 }
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u16] {
        &self.rows[..self.len]
    }

    /// Replaces the list with the rows that `position` selects. The position must not have topped
    /// out.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    pub fn read(&mut self, position: &Position) {
        let board = &position.board;
        let Well { column: well, floor, base, highest } = Well::of(board);
        let mirrored = well < COLUMNS / 2;
        let flip = |column: usize| if mirrored { COLUMNS - 1 - column } else { column };
        let heights = if mirrored { height_bytes(board).swap_bytes() >> 32 } else { height_bytes(board) }.to_le_bytes();

        let rows = &mut self.rows;
        for column in 0..COLUMNS {
            rows[column] = (HEIGHT.first_row + HEIGHTS * column) as u16 + u16::from(heights[column]);
        }
        // Even and odd columns are summed apart, since the parity needs their difference.
        let mut lacks = [0; 2];
        for pair in 0..COLUMNS / 2 {
            for side in 0..2 {
                lacks[side] += LACKS[(usize::from(heights[2 * pair + side]) - floor) % 32];
            }
        }
        // The cliffs go after the rows of `HEIGHT` and `THREE_STEPS`, whose number is fixed.
        let mut len = COLUMNS + (COLUMNS - 3);
        let mut steps = [0; COLUMNS - 1];
        for column in 0..COLUMNS - 1 {
            let step = &STEPS[usize::from(32 + heights[column + 1] - heights[column]) % 64];
            steps[column] = u16::from(step[0]);
            // The row is always written but only kept if the step is a cliff, which avoids an
            // unpredictable branch.
            rows[len] = (CLIFF.first_row + 6 * column) as u16 + u16::from(step[2]);
            len += usize::from(step[1]);
        }
        let window = |column: usize| steps[column] * 7 + steps[column + 1];
        let mut fits = FITS[usize::from(window(COLUMNS - 3)) % 64][1];
        for column in 0..COLUMNS - 2 {
            fits += FITS[usize::from(window(column)) % 64][0];
        }
        for column in 0..COLUMNS - 3 {
            let pattern = window(column) * 7 + steps[column + 2];
            rows[COLUMNS + column] = (THREE_STEPS.first_row + 343 * column) as u16 + pattern;
        }

        let mut push = |row: usize| {
            rows[len] = row as u16;
            len += 1;
        };
        let parity = (lacks[0] >> 16) as i32 - (lacks[1] >> 16) as i32;
        push(PARITY.row([parity.unsigned_abs() as usize, 0, 0, 0]));
        let places = |piece: usize| (fits >> (8 * piece)) as u8 as usize;
        push(TIGHT_FITS.row([places(3), places(4), places(6), 0]));
        push(LOOSE_FITS.row([places(1) / 2, places(2) / 2, places(5) / 2, 0]));

        let mut holed_rows = 0u32;
        let mut covering_rows = 0u32;
        let mut holed_columns = board.holed_columns();
        if holed_columns != 0 {
            while holed_columns != 0 {
                let column = holed_columns.trailing_zeros() as usize;
                holed_columns &= holed_columns - 1;
                let holes = board.holes_in(column);
                let top = 32 - holes.leading_zeros() as usize;
                let cover = usize::from(board.heights()[column]) - top - 1;
                holed_rows |= holes;
                covering_rows |= board.columns()[column] & !0 << holes.trailing_zeros();
                push(COVER.row([cover, (base + 4).saturating_sub(top), 0, 0]));
                let depth = (!(holes << (32 - top))).leading_zeros() as usize - 1;
                push(HOLE_SHAPE.row([flip(column), cover, depth, 0]));
                push(HOLE_LEVEL.row([top, depth, 0, 0]));
            }
            let count = |rows: u32| rows.count_ones() as usize - 1;
            push(DIRT.row([count(holed_rows), count(covering_rows), 0, 0]));
        }
        let ready = (base - floor).min((holed_rows >> floor).trailing_zeros() as usize);
        push(READY.row([usize::from(position.after_tetris), ready, 0, 0]));

        let well = flip(well);
        let above_base = |column: usize| usize::from(heights[column % 16]).saturating_sub(base);
        push(SPREAD.row([base, highest - base, 0, 0]));
        push(WELL.row([COLUMNS - 1 - well, above_base(well - 1), above_base(well + 1), 0]));
        push(DEPTH.row([floor, base - floor, 0, 0]));
        push(STAGE.row([position.stage.into(), highest / 2, 0, 0]));
        let mut next_row = |which: usize, row: usize| {
            let open = (ONES * (128 + row as u128) - height_bytes(board)) & (ONES * 128);
            let cells = open.count_ones() as usize;
            let gaps = (open & !(open << 8)).count_ones() as usize;
            push(NEXT_ROW.row([which, cells - 1, gaps - 1, covering_rows as usize >> row & 1]));
        };
        if holed_rows == 0 {
            next_row(0, base);
        } else {
            let over_the_holes = (32 - holed_rows.leading_zeros() as usize).max(floor);
            for which in 1..4 {
                next_row(which, over_the_holes + which - 1);
            }
        }
        for tetris in 0..2 {
            let lacking = ((lacks[0] + lacks[1]) >> (8 * tetris)) as u8 as usize - 4 * (tetris + 1);
            push(LACKING.row([tetris, lacking.min(8 + lacking / 3), 0, 0]));
        }
        self.len = len;
    }
}

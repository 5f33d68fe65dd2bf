//! Implements the policy, a cheap linear model that picks the placements worth evaluating with the
//! value network.
//!
//! A placement selects one learned weight from each of eight tables, and its score is the sum of
//! those weights. The score estimates the logarithm of how much the player would lose by never
//! considering that placement.
//!
//! The comment on each table lists its indices. A *shape* is a piece in one rotation. The terms
//! *well*, *base* and *step* are defined in `inputs.rs`.

use super::inputs::Well;
use super::table::Table;
use crate::problems::tetris::board::Board;
use crate::problems::tetris::piece::{Piece, Placement, COLUMNS};

/// Scores are in fixed point, and this many units make one nat, which is a factor of e.
pub const NAT: i32 = 4;

/// Numbers the shapes. Entry `n` is the number of the first shape of piece `n`, and the last entry
/// is the count of all shapes.
const FIRST_SHAPES: [usize; 8] = {
    let mut firsts = [0; 8];
    let mut piece = 0;
    while piece < 7 {
        firsts[piece + 1] = firsts[piece] + Piece::ALL[piece].distinct_rotations();
        piece += 1;
    }
    firsts
};
const SHAPE_COUNT: usize = FIRST_SHAPES[7];
/// The indices are the shape, and the steps from the landed piece to the columns on its left and on
/// its right. A step is clipped to `-3..=3`, and a wall has an index of its own.
const SIDES: Table = Table::first([SHAPE_COUNT, 8, 8, 1]);
/// The indices are the shape, the step to the column on its left, and the next step beyond that,
/// clipped to `-2..=2`. `RIGHT` is the same for the other side.
const LEFT: Table = SIDES.then([SHAPE_COUNT, 8, 5, 1]);
const RIGHT: Table = LEFT.then([SHAPE_COUNT, 8, 5, 1]);
/// The indices are the shape, and its column relative to the well.
const COLUMN: Table = RIGHT.then([SHAPE_COUNT, 2 * COLUMNS - 1, 1, 1]);
/// The indices are the shape, the number of empty cells that it covers, and the number of rows that
/// it clears.
const EFFECT: Table = COLUMN.then([SHAPE_COUNT, 6, 3, 1]);
/// The indices are the shape, its landing row relative to the base, and whether it covers an empty
/// cell.
const LEVEL: Table = EFFECT.then([SHAPE_COUNT, 10, 2, 1]);
/// The indices are the rows cleared, the empty cells covered, a third of the base, and where the
/// board has holes: nowhere, only in other columns, or under the piece.
const CONTEXT: Table = LEVEL.then([5, 3, 6, 3]);
/// The index is the height of the piece's top after full rows are cleared.
const REACH: Table = CONTEXT.then([22, 1, 1, 1]);

/// The policy has this many weights in all its tables.
pub const POLICY_ROWS: usize = REACH.end();
const TABLES: usize = 8;
/// Holds the index of the weight that one placement selects from each table.
pub type MoveRows = [u16; TABLES];

/// Holds one number for each column where a shape might be dropped. There are sixteen rather than
/// twelve, so that loops over them compile to vector instructions.
type Columns = [i16; 16];

/// Holds facts about one board that are computed once and used for all the placements on it.
pub struct Surface<'a> {
    board: &'a Board,
    well: Well,
    /// Holds the column heights from index 2. The entries on either side are `WALL`.
    heights: [i16; 24],
    /// Holds 1 for each column that has a hole, and 0 for the others.
    holed: [i16; 20],
    any_hole: i16,
    /// Entry `x` is a bit mask of the rows that are filled in every column to the left of `x`.
    full_before: [u32; COLUMNS + 1],
    /// Entry `x` is a bit mask of the rows that are filled in column `x` and in every column to its
    /// right.
    full_from: [u32; COLUMNS + 1],
}

const WALL: i16 = 64;

impl<'a> Surface<'a> {
    pub fn of(board: &'a Board) -> Surface<'a> {
        let holed_columns = board.holed_columns();
        let mut surface = Surface {
            board,
            well: Well::of(board),
            heights: [WALL; 24],
            holed: [0; 20],
            any_hole: (holed_columns != 0).into(),
            full_before: [!0; COLUMNS + 1],
            full_from: [!0; COLUMNS + 1],
        };
        for left in 0..COLUMNS {
            let right = COLUMNS - 1 - left;
            surface.heights[left + 2] = board.heights()[left].into();
            surface.holed[left] = (holed_columns >> left & 1) as i16;
            surface.full_before[left + 1] = surface.full_before[left] & board.columns()[left];
            surface.full_from[right] = surface.full_from[right + 1] & board.columns()[right];
        }
        surface
    }

    /// Returns a bit mask of the rows that are filled in every column outside `left..right`.
    pub fn full_beside(&self, left: usize, right: usize) -> u32 {
        self.full_before[left] & self.full_from[right]
    }

    /// Calls `visit` with each placement of `piece` and the indices of the weights that the
    /// placement selects.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    pub fn describe(&self, piece: Piece, mut visit: impl FnMut(Placement, MoveRows)) {
        let mut rows = [[0; 16]; TABLES];
        for rotation in 0..piece.distinct_rotations() {
            self.select(piece, rotation, &mut rows);
            for column in 0..(COLUMNS + 1 - piece.shape(rotation).width).min(COLUMNS) {
                let mut own = [0; TABLES];
                for table in 0..TABLES {
                    own[table] = rows[table][column] as u16;
                }
                visit(Placement::trusted(piece, rotation, column), own);
            }
        }
    }

    /// Sets `rows[table][column]` to the index of the weight that the shape selects from that table
    /// when dropped in that column. The entries for columns where the shape does not fit are
    /// meaningless.
    #[allow(clippy::explicit_counter_loop)]
    #[inline(never)]
    fn select(&self, piece: Piece, rotation: usize, rows: &mut [Columns; TABLES]) {
        let shape = piece.shape(rotation);
        let width = shape.width.clamp(1, 4);
        // `row` is where the shape's bottom row comes to rest. `rests` sums the rows where it would
        // rest if each of its columns alone held it up, which later gives the number of cells
        // covered.
        let mut row: Columns = [0; 16];
        let mut rests: Columns = [0; 16];
        let mut over_holes: Columns = [0; 16];
        let mut cleared: Columns = [0; 16];
        for x in 0..width {
            for column in 0..16 {
                let rest = self.heights[column + x + 2] - i16::from(shape.bottom[x]);
                row[column] = row[column].max(rest);
                rests[column] += rest;
                over_holes[column] |= self.holed[column + x];
            }
        }
        // A piece can complete a row only if it overlaps the well's column, so only those columns
        // are tried.
        for column in (self.well.column + 1).saturating_sub(width)..self.well.column.min(COLUMNS - width) + 1 {
            if self.full_beside(column, column + width) >> row[column] != 0 {
                let mut board = *self.board;
                cleared[column] = board.place(Placement::trusted(piece, rotation, column)).cleared() as i16;
            }
        }

        let id = (FIRST_SHAPES[piece.index()] + rotation) as i16;
        let base = self.well.base as i16;
        let left_top = i16::from(shape.top[0]);
        let right_top = i16::from(shape.top[width - 1]);
        let clip = |step: i16, most: i16| step.max(-most).min(most) + most;
        // Rust 1.56 works on eight columns at once only if this loop needs no bounds check and does
        // not convert `column` to an `i16`. That is why it has this slice and this counter.
        let to_the_right = &self.heights[width + 2..][..17];
        let mut from_well = COLUMNS as i16 - 1 - self.well.column as i16;
        for column in 0..16 {
            let row = row[column];
            let cleared = cleared[column];
            let covered = row * width as i16 - rests[column];
            let far_left = self.heights[column];
            let left = self.heights[column + 1];
            let right = to_the_right[column];
            let far_right = to_the_right[column + 1];
            // The shift gives 1 for a wall, which is 64 high, and 0 for any real column. So a wall
            // gets an index of its own.
            let left_side = clip(left - row - left_top, 3) + (left >> 6);
            let right_side = clip(right - row - right_top, 3) + (right >> 6);
            let dirt = self.any_hole + over_holes[column];
            rows[0][column] = SIDES.at([id, left_side, right_side, 0]);
            rows[1][column] = LEFT.at([id, left_side, clip(far_left - left, 2), 0]);
            rows[2][column] = RIGHT.at([id, right_side, clip(far_right - right, 2), 0]);
            rows[3][column] = COLUMN.at([id, from_well, 0, 0]);
            rows[4][column] = EFFECT.at([id, covered.min(5), cleared.min(2), 0]);
            rows[5][column] = LEVEL.at([id, (row + 4 - base).clamp(0, 9), covered.min(1), 0]);
            rows[6][column] = CONTEXT.at([cleared, covered.min(2), (base / 3).min(5), dirt]);
            rows[7][column] = REACH.at([(row + shape.height as i16 - cleared).min(21), 0, 0, 0]);
            from_well += 1;
        }
    }
}

/// Holds the policy's weights. They are padded to cover every `u16` index, so that a lookup needs
/// no bounds check.
pub struct Policy(Vec<i16>);

impl Policy {
    pub fn new(weights: &[i16]) -> Policy {
        let mut padded = vec![0; 1 << 16];
        padded[..POLICY_ROWS].copy_from_slice(weights);
        Policy(padded)
    }

    /// Returns the placements of `piece` whose score is within `breadth` nats of the best. There is
    /// always at least one.
    pub fn shortlist(&self, surface: &Surface, piece: Piece, breadth: f32) -> Shortlist {
        let weights = &self.0[..1 << 16];
        let mut scores = [i16::MIN; 64];
        let mut best = i16::MIN + 1;
        surface.describe(piece, |placement, rows| {
            let add = |sum: i16, &row: &u16| sum.wrapping_add(weights[usize::from(row)]);
            let score = rows.iter().fold(0, add).max(i16::MIN + 1);
            scores[(placement.rotation() * 16 + placement.column()) % 64] = score;
            best = best.max(score);
        });
        let least = i32::from(best).saturating_sub((breadth * NAT as f32) as i32).max(i32::from(i16::MIN) + 1) as i16;
        let mut kept = 0;
        for rotation in 0..piece.distinct_rotations() {
            let keep = |column: usize| u64::from(scores[rotation * 16 + column] >= least) << column;
            kept |= (0..COLUMNS).fold(0, |all, column| all | keep(column)) << (16 * rotation);
        }
        Shortlist { piece, kept }
    }
}

/// Iterates over the placements that the policy considers worth evaluating.
#[derive(Clone)]
pub struct Shortlist {
    piece: Piece,
    /// Bit `16 * rotation + column` is set for each placement that is still to come.
    kept: u64,
}

impl Iterator for Shortlist {
    type Item = Placement;

    #[inline]
    fn next(&mut self) -> Option<Placement> {
        let bit = self.kept.trailing_zeros() as usize;
        self.kept &= self.kept.checked_sub(1)?;
        Some(Placement::trusted(self.piece, bit / 16, bit % 16))
    }
}

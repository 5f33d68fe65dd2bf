//! The policy: a cheap guess at which placements deserve the value network's time.
//!
//! A placement's score is the sum of one learned number from each of a few tables. It estimates,
//! as a logarithm, how much would be lost by never looking at that placement.

use super::inputs::Well;
use super::table::Table;
use crate::problems::tetris::board::Board;
use crate::problems::tetris::piece::{Piece, Placement, COLUMNS};

/// A factor of e in a policy score.
pub const NAT: i32 = 4;

/// For each piece, the distinct rotations of the pieces before it; and last, those of them all.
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
/// Shape; the steps that it leaves to its left and right neighbours, from -3 to 3 or a wall.
const SIDES: Table = Table::first([SHAPE_COUNT, 8, 8, 1]);
/// Shape; that step on one side; the step beyond it, from -2 to 2.
const LEFT: Table = SIDES.then([SHAPE_COUNT, 8, 5, 1]);
const RIGHT: Table = LEFT.then([SHAPE_COUNT, 8, 5, 1]);
/// Shape; its column against the well's.
const COLUMN: Table = RIGHT.then([SHAPE_COUNT, 2 * COLUMNS - 1, 1, 1]);
/// Shape; empty cells covered; rows cleared.
const EFFECT: Table = COLUMN.then([SHAPE_COUNT, 6, 3, 1]);
/// Shape; its row against the base; whether it covers a cell.
const LEVEL: Table = EFFECT.then([SHAPE_COUNT, 10, 2, 1]);
/// Rows cleared; cells covered; the base; no holes, holes elsewhere, or holes underneath.
const CONTEXT: Table = LEVEL.then([5, 3, 6, 3]);
/// The height that it reaches after clearing.
const REACH: Table = CONTEXT.then([22, 1, 1, 1]);

/// The number of policy weights.
pub const POLICY_ROWS: usize = REACH.end();
const TABLES: usize = 8;
/// The weights that one placement selects.
pub type MoveRows = [u16; TABLES];

/// One number for each column where a shape might be dropped. Loops over all sixteen, without
/// branches, become vector instructions.
type Columns = [i16; 16];

/// What all the placements on one board have in common.
pub struct Surface<'a> {
    board: &'a Board,
    well: Well,
    /// With two columns of wall on the left, and the rest on the right.
    heights: [i16; 24],
    /// 1 for each column with a hole.
    holed: [i16; 20],
    any_hole: i16,
    /// The rows that are full to the left of a column, and from a column on.
    full_before: [u32; COLUMNS + 1],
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

    /// The rows that are full outside the columns from `left` up to `right`.
    pub fn full_beside(&self, left: usize, right: usize) -> u32 {
        self.full_before[left] & self.full_from[right]
    }

    /// Calls `visit` with each placement of `piece` and the weights that it selects.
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

    /// Each table's row for one shape in every column. Columns where it does not fit get nonsense.
    #[inline(never)]
    fn select(&self, piece: Piece, rotation: usize, rows: &mut [Columns; TABLES]) {
        let shape = piece.shape(rotation);
        let width = shape.width.clamp(1, 4);
        // Where the shape's bottom row comes to rest, and the sum of where each of its columns alone would.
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
        // Only a piece that reaches into the well can complete a row.
        for column in (self.well.column + 1).saturating_sub(width)..self.well.column.min(COLUMNS - width) + 1 {
            if self.full_beside(column, column + width) >> row[column] != 0 {
                let mut board = *self.board;
                cleared[column] = board.place(Placement::trusted(piece, rotation, column)).cleared() as i16;
            }
        }

        let id = (FIRST_SHAPES[piece.index()] + rotation) as i16;
        let well = self.well.column as i16;
        let base = self.well.base as i16;
        let left_top = i16::from(shape.top[0]);
        let right_top = i16::from(shape.top[width - 1]);
        let clip = |step: i16, most: i16| step.max(-most).min(most) + most;
        for column in 0..16 {
            let row = row[column];
            let cleared = cleared[column];
            let covered = row * width as i16 - rests[column];
            let far_left = self.heights[column];
            let left = self.heights[column + 1];
            let right = self.heights[column + width + 2];
            let far_right = self.heights[column + width + 3];
            // Only a wall is as high as 64, and it gets an index of its own.
            let left_side = clip(left - row - left_top, 3) + (left >> 6);
            let right_side = clip(right - row - right_top, 3) + (right >> 6);
            let dirt = self.any_hole + over_holes[column];
            rows[0][column] = SIDES.at([id, left_side, right_side, 0]);
            rows[1][column] = LEFT.at([id, left_side, clip(far_left - left, 2), 0]);
            rows[2][column] = RIGHT.at([id, right_side, clip(far_right - right, 2), 0]);
            rows[3][column] = COLUMN.at([id, COLUMNS as i16 - 1 + column as i16 - well, 0, 0]);
            rows[4][column] = EFFECT.at([id, covered.min(5), cleared.min(2), 0]);
            rows[5][column] = LEVEL.at([id, (row + 4 - base).clamp(0, 9), covered.min(1), 0]);
            rows[6][column] = CONTEXT.at([cleared, covered.min(2), (base / 3).min(5), dirt]);
            rows[7][column] = REACH.at([(row + shape.height as i16 - cleared).min(21), 0, 0, 0]);
        }
    }
}

/// The policy's weights. There is room for any `u16` index, so that a lookup needs no bounds check.
pub struct Policy(Vec<i16>);

impl Policy {
    pub fn new(weights: &[i16]) -> Policy {
        let mut padded = vec![0; 1 << 16];
        padded[..POLICY_ROWS].copy_from_slice(weights);
        Policy(padded)
    }

    /// The placements of `piece` that score within `breadth` nats of the best: at least one.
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

/// The placements that the policy keeps.
#[derive(Clone)]
pub struct Shortlist {
    piece: Piece,
    /// Sixteen bits a rotation.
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

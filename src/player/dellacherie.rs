//! Implements Pierre Dellacherie's classic Tetris player, which plays to survive rather than to
//! score.
//!
//! The player does not look ahead. It picks the move with the best weighted sum of six features:
//! the landing height, the piece's cells that are cleared, row transitions, column transitions,
//! holes and wells. A *transition* is a filled cell next to an empty one, and a *well* cell is an
//! empty cell between two filled ones.

use super::core::policy::Surface;
use crate::problems::tetris::board::{Board, USABLE_ROWS};
use crate::problems::tetris::game::{Game, Player};
use crate::problems::tetris::piece::{Piece, Placement, COLUMNS};

const WALL: u32 = (1 << (USABLE_ROWS + 4)) - 1;

pub struct Dellacherie;

impl Player for Dellacherie {
    fn choose(&mut self, game: &Game, piece: Piece) -> Placement {
        if game.topped_out() {
            return Placement::trusted(piece, 0, 0);
        }
        // A lower bound on each move's penalty is much cheaper than the penalty itself, and rules
        // out nearly every move.
        let features = BoardFeatures::of(game.board());
        let mut bounds = Vec::with_capacity(4 * COLUMNS);
        for placement in piece.placements() {
            bounds.push((features.least_penalty(placement), placement));
        }
        let likeliest = (0..bounds.len()).min_by_key(|&nth| bounds[nth].0).expect("every piece has a placement");
        // `best` pairs the penalty with the move's index, so that a tie goes to the earlier move.
        let mut best = (penalty(*game.board(), bounds[likeliest].1), likeliest);
        for (nth, &(bound, placement)) in bounds.iter().enumerate() {
            if nth != likeliest && (bound, nth) < best {
                best = best.min((penalty(*game.board(), placement), nth));
            }
        }
        bounds[best.1].1
    }
}

/// Returns the penalty of a move, where lower is better. This is Dellacherie's score negated, and
/// doubled because the landing height can be a half.
fn penalty(mut board: Board, placement: Placement) -> i32 {
    let landing = board.place(placement);
    let mut eroded = 0;
    if landing.cleared() > 0 {
        let vanished = |&(_, y): &(usize, usize)| landing.full_rows() >> (landing.row() + y) & 1 == 1;
        eroded = landing.cleared() as i32 * placement.cells().filter(vanished).count() as i32;
    }
    let fatal = if board.is_topped_out() { 1 << 20 } else { 0 };
    let walled = walled(&board);
    let roughness = transitions_and_holes(&board, &walled) + (0..COLUMNS).map(|x| wells(&walled, x)).sum::<i32>();
    fatal + doubled_height(placement, landing.row()) + 2 * (roughness - eroded)
}

fn doubled_height(placement: Placement, row: usize) -> i32 {
    (2 * row + placement.shape().height - 1) as i32
}

/// Holds the board's columns with a filled column on each side, which stands for the wall.
type Walled = [u32; COLUMNS + 2];

fn walled(board: &Board) -> Walled {
    let mut walled = [WALL; COLUMNS + 2];
    walled[1..=COLUMNS].copy_from_slice(board.columns());
    walled
}

/// Returns the row transitions, plus the column transitions, plus four times the holes.
fn transitions_and_holes(board: &Board, walled: &Walled) -> i32 {
    let mut total = (walled[COLUMNS] ^ WALL).count_ones();
    for x in 0..COLUMNS {
        let cells = walled[x + 1];
        let holes = u32::from(board.heights()[x]) - cells.count_ones();
        total += (walled[x] ^ cells).count_ones() + (cells ^ (cells << 1 | 1)).count_ones() + 4 * holes;
    }
    total as i32
}

/// Returns the wells feature for one column. Each well cell counts 1, plus 1 for each empty cell in
/// the unbroken run below it.
fn wells(walled: &Walled, column: usize) -> i32 {
    let cells = walled[column + 1];
    let mut wells = walled[column] & !cells & walled[column + 2];
    let mut total = 0;
    while wells != 0 {
        let row = wells.trailing_zeros();
        total += 1 + row + (cells & ((1 << row) - 1)).leading_zeros() - 32;
        wells &= wells - 1;
    }
    total as i32
}

/// Holds the features of the board before the move, from which each move's lower bound is computed.
struct BoardFeatures<'a> {
    board: &'a Board,
    walled: Walled,
    transitions_and_holes: i32,
    /// Entry `x` is the sum of the wells feature over the columns to the left of `x`.
    wells_before: [i32; COLUMNS + 1],
    surface: Surface<'a>,
}

impl<'a> BoardFeatures<'a> {
    fn of(board: &'a Board) -> BoardFeatures<'a> {
        let walled = walled(board);
        let mut wells_before = [0; COLUMNS + 1];
        for x in 0..COLUMNS {
            wells_before[x + 1] = wells_before[x] + wells(&walled, x);
        }
        let transitions_and_holes = transitions_and_holes(board, &walled);
        BoardFeatures { board, walled, transitions_and_holes, wells_before, surface: Surface::of(board) }
    }

    /// Returns a lower bound on the penalty of `placement`. The bound assumes that the piece
    /// removes every well in its columns and makes no new one.
    fn least_penalty(&self, placement: Placement) -> i32 {
        let shape = placement.shape();
        let left = placement.column();
        let row = self.board.landing_row(placement);
        let right = left + shape.width;
        if self.surface.full_beside(left, right) >> row & ((1 << shape.height) - 1) != 0 {
            // The piece may clear a row, which can change every feature, so there is no useful
            // bound.
            return i32::MIN;
        }
        // Each row of the piece adds two row transitions, one at each end. An end that touches a
        // filled cell removes a transition instead.
        let mut change = 2 * shape.height as i32 - (self.wells_before[right] - self.wells_before[left]);
        for x in 0..shape.width {
            let touching =
                |side: usize| COUNTS[(shape.padded[COLUMNS + x] & self.walled[left + x + side] >> row) as usize % 16];
            let covered = i32::from(row + shape.bottom[x] - self.board.heights()[left + x]);
            change += 4 * covered + 2 * covered.min(1) - 2 * (touching(0) + touching(2));
        }
        doubled_height(placement, row.into()) + 2 * (self.transitions_and_holes + self.wells_before[COLUMNS] + change)
    }
}

/// Gives the number of set bits in each 4-bit value. A table is used because not every x86-64
/// processor can count bits in one instruction.
const COUNTS: [i32; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn the_bound_never_hides_the_best_move() {
        let mut game = Game::new();
        let mut random = Random::new(0);
        for _ in 0..5_000 {
            let piece = random.pick(&Piece::ALL);
            let placements: Vec<_> = piece.placements().collect();
            let best = *placements.iter().min_by_key(|&&placement| penalty(*game.board(), placement)).unwrap();
            assert_eq!(Dellacherie.choose(&game, piece), best);
            // One move in five is random, so that the test meets holes and high stacks.
            game.play(if random.below(5) == 0 { random.pick(&placements) } else { best }).unwrap();
            game = if game.is_over() { Game::new() } else { game };
        }
    }
}

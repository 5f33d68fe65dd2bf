//! What is wrong with a move, told from the two boards: the one that it left, and the better one.

use crate::player::core::position::Position;
use crate::problems::tetris::board::Board;
use crate::problems::tetris::piece::{Piece, Placement, COLUMNS};
use serde::Serialize;

/// From this height, a row that is not burned is a risk taken.
const DANGEROUS_HEIGHT: usize = 14;

/// A mistake is of the first kind that fits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    BonusPassedUp,
    TetrisPassedUp,
    NoBurnInDanger,
    BlockedWell,
    NeedlessHole,
    NeedlessBurn,
    RoughStack,
    BuriedHole,
    NeedlessTopOut,
    HoleLeftCovered,
    NoPlaceForAPiece,
    LowRowsLeftOpen,
    Other,
}

impl Kind {
    pub fn of(position: &Position, played: Placement, preferred: Placement) -> Kind {
        Kind::all_of(position, played, preferred).first().copied().unwrap_or(Kind::Other)
    }

    /// Every kind that fits a move, in order.
    pub fn all_of(position: &Position, played: Placement, preferred: Placement) -> Vec<Kind> {
        let (worse, better) = (position.step(played), position.step(preferred));
        let (before, left, wanted) = (&position.board, &worse.position.board, &better.position.board);
        let covers = |placement: Placement, column| placement.cells().any(|(x, _)| x == column);
        let blocks_well = (0..COLUMNS).any(|x| is_well(wanted, x) && covers(played, x) && !covers(preferred, x));
        let (no_tetris, is_low) = (worse.cleared < 4 && better.cleared == 4, before.height() < DANGEROUS_HEIGHT);
        let kinds = [
            (Kind::BonusPassedUp, no_tetris && position.after_tetris),
            (Kind::TetrisPassedUp, no_tetris),
            (Kind::NoBurnInDanger, worse.cleared < better.cleared && !is_low),
            (Kind::BlockedWell, worse.cleared == 0 && blocks_well),
            (Kind::NeedlessHole, new_holes(before, played) > new_holes(before, preferred)),
            (Kind::NeedlessBurn, (better.cleared + 1..4).contains(&worse.cleared) && is_low),
            (Kind::RoughStack, bumps(left) > bumps(wanted)),
            (Kind::BuriedHole, cover(left) > cover(wanted).max(cover(before))),
            (Kind::NeedlessTopOut, worse.topped_out && !better.topped_out),
            (Kind::HoleLeftCovered, before.holes() > 0 && cells_to_open_a_hole(left) > cells_to_open_a_hole(wanted)),
            (Kind::NoPlaceForAPiece, places(left) < places(wanted)),
            (Kind::LowRowsLeftOpen, squared_heights(left) > squared_heights(wanted) && worse.cleared == better.cleared),
        ];
        kinds.into_iter().filter(|&(_, fits)| fits).map(|(kind, _)| kind).collect()
    }

    pub fn name(self) -> &'static str {
        self.wording().0
    }

    /// The change to a bot that makes it rarer.
    pub fn remedy(self) -> &'static str {
        self.wording().1
    }

    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Kind::BonusPassedUp => ("a bonus passed up", "Right after a tetris, always take another: it scores 12."),
            Kind::TetrisPassedUp => ("a tetris passed up", "Reward a move that clears four rows."),
            Kind::NoBurnInDanger => {
                ("no burn when in danger", "When the stack is high, clear rows rather than wait for an I.")
            }
            Kind::BlockedWell => ("a blocked well", "Keep a column by the wall empty for an I."),
            Kind::NeedlessHole => (
                "a needless hole",
                "Charge more for each row with a hole, and for deep gaps too, or the bot will leave those instead.",
            ),
            Kind::NeedlessBurn => (
                "a needless burn",
                "While the stack is low, reward an empty column by the wall by its depth, up to five rows, for an I to fill.",
            ),
            Kind::RoughStack => (
                "a rough stack",
                "Charge for each gap between higher columns by the square of its depth. A wall is a high column.",
            ),
            Kind::BuriedHole => ("a hole buried deeper", "Charge for each cell above a hole."),
            Kind::NeedlessTopOut => {
                ("a needless top-out", "Never leave a cell above row 20 while another move is open.")
            }
            Kind::HoleLeftCovered => {
                ("a hole left covered", "Fill and clear the rows above a hole first, even if that is no tetris.")
            }
            Kind::NoPlaceForAPiece => {
                ("few places for the next piece", "Leave places where an O, an S and a Z fit without covering a hole.")
            }
            Kind::LowRowsLeftOpen => ("low rows left unfilled", "Fill the lowest rows first, all but the well."),
            Kind::Other => {
                ("another mistake", "No simple rule tells these moves apart: look ahead, or learn the cost.")
            }
        }
    }
}

/// Whether a column is being kept for an I: none is lower, and it is by a wall or already deep.
fn is_well(board: &Board, column: usize) -> bool {
    let heights = board.heights();
    let rim = match column {
        0 => heights[1] + 1,
        _ if column == COLUMNS - 1 => heights[column - 1] + 1,
        _ => heights[column - 1].min(heights[column + 1]),
    };
    heights.iter().all(|&height| height >= heights[column]) && rim >= heights[column] + 2
}

/// The holes that a move adds. One that opens holes adds none.
fn new_holes(board: &Board, placement: Placement) -> u32 {
    let mut after = *board;
    after.place(placement);
    after.holes().saturating_sub(board.holes())
}

/// The filled cells that lie above a hole.
fn cover(board: &Board) -> u32 {
    board.columns().iter().map(|column| column.count_ones() - column.trailing_ones()).sum()
}

/// The empty cells in the rows that must be cleared to open the highest hole.
fn cells_to_open_a_hole(board: &Board) -> u32 {
    let top_hole = |x: usize| u32::BITS - board.holes_in(x).leading_zeros();
    let column = (0..COLUMNS).max_by_key(|&x| top_hole(x)).filter(|&x| top_hole(x) > 0);
    let rows = column.map_or(0, |x| board.columns()[x] >> top_hole(x) << top_hole(x));
    board.columns().iter().map(|cells| (rows & !cells).count_ones()).sum()
}

/// The places where the pieces fit without a hole, outside the lowest column. A fourth for one piece adds nothing.
fn places(board: &Board) -> usize {
    let lowest = (0..COLUMNS).min_by_key(|&x| board.heights()[x]);
    let fits =
        |&placement: &Placement| new_holes(board, placement) == 0 && placement.cells().all(|(x, _)| Some(x) != lowest);
    Piece::ALL.iter().map(|piece| piece.placements().filter(fits).take(3).count()).sum()
}

fn squared_heights(board: &Board) -> u32 {
    board.heights().iter().map(|&height| u32::from(height).pow(2)).sum()
}

/// The squared steps between neighbouring columns, with the lowest left out, since that may be the well.
fn bumps(board: &Board) -> u32 {
    let mut heights = board.heights().to_vec();
    heights.remove((0..COLUMNS).min_by_key(|&x| heights[x]).unwrap_or(0));
    heights.windows(2).map(|pair| u32::from(pair[0].abs_diff(pair[1])).pow(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_told_from_the_boards() {
        let ready = |rows: usize| Board::from_rows(vec!["###########."; rows]).unwrap();
        let step = Board::from_rows(["##..........", "###########."]).unwrap();
        let holed = Board::from_rows(["##########..", ".##########."]).unwrap();
        let tower = Board::from_rows([vec!["##.........."; 1], vec!["####........"; 18]].concat()).unwrap();
        for (board, after_tetris, piece, played, preferred, kind) in [
            (ready(4), true, Piece::I, (0, 0), (1, 11), Kind::BonusPassedUp),
            (ready(4), false, Piece::I, (0, 8), (1, 11), Kind::TetrisPassedUp),
            (ready(16), false, Piece::J, (2, 0), (0, 9), Kind::NoBurnInDanger),
            (ready(3), false, Piece::O, (0, 10), (0, 0), Kind::BlockedWell),
            (step, false, Piece::O, (0, 1), (0, 2), Kind::NeedlessHole),
            (ready(2), false, Piece::I, (1, 11), (0, 0), Kind::NeedlessBurn),
            (step, false, Piece::O, (0, 0), (0, 2), Kind::RoughStack),
            (holed, false, Piece::O, (0, 0), (0, 4), Kind::BuriedHole),
            (tower, false, Piece::O, (0, 0), (0, 2), Kind::NeedlessTopOut),
            (ready(2), false, Piece::O, (0, 9), (0, 0), Kind::Other),
        ] {
            let [played, preferred] = [played, preferred].map(|(r, c)| Placement::new(piece, r, c).unwrap());
            assert_eq!(Kind::of(&Position { board, after_tetris, stage: 0 }, played, preferred), kind);
        }
    }
}

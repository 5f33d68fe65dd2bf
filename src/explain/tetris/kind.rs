//! What is wrong with a move, told from the two boards: the one that it left, and the better one.

use crate::player::core::position::Position;
use crate::problems::tetris::board::Board;
use crate::problems::tetris::piece::{Piece, Placement, COLUMNS};
use serde::Serialize;

/// From this height, a row that is not burned is a risk taken.
const DANGEROUS_HEIGHT: usize = 14;

/// A mistake is of the first kind that fits it. Each kind is a way in which the move played measures worse than the
/// one preferred, and its remedy is to charge for just that. So a remedy is true of every move of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    BonusPassedUp,
    TetrisPassedUp,
    NoBurnInDanger,
    BlockedWell,
    NeedlessHole,
    NeedlessBurn,
    DeepGap,
    RoughStack,
    BuriedHole,
    NeedlessTopOut,
    HoleLeftCovered,
    NoPlaceForAPiece,
    LowRowsLeftOpen,
    Other,
}

impl Kind {
    /// Every kind but `Other`, in order.
    const TESTED: [Kind; 13] = [
        Kind::BonusPassedUp,
        Kind::TetrisPassedUp,
        Kind::NoBurnInDanger,
        Kind::BlockedWell,
        Kind::NeedlessHole,
        Kind::NeedlessBurn,
        Kind::DeepGap,
        Kind::RoughStack,
        Kind::BuriedHole,
        Kind::NeedlessTopOut,
        Kind::HoleLeftCovered,
        Kind::NoPlaceForAPiece,
        Kind::LowRowsLeftOpen,
    ];

    pub fn of(position: &Position, played: Placement, preferred: Placement) -> Kind {
        Kind::all_of(position, played, preferred).next().unwrap_or(Kind::Other)
    }

    /// Every kind that fits a move, in order.
    pub fn all_of(position: &Position, played: Placement, preferred: Placement) -> impl Iterator<Item = Kind> + '_ {
        Kind::TESTED.into_iter().filter(move |kind| kind.fits(position, played, preferred))
    }

    fn fits(self, position: &Position, played: Placement, preferred: Placement) -> bool {
        let before = &position.board;
        let worse = position.step(played);
        let better = position.step(preferred);
        let left = &worse.position.board;
        let wanted = &better.position.board;
        let passes_up_a_tetris = worse.cleared < 4 && better.cleared == 4;
        let is_low = before.height() < DANGEROUS_HEIGHT;
        match self {
            Kind::BonusPassedUp => passes_up_a_tetris && position.after_tetris,
            Kind::TetrisPassedUp => passes_up_a_tetris,
            Kind::NoBurnInDanger => !is_low && worse.cleared < better.cleared,
            Kind::BlockedWell => {
                let is_blocked = |x| is_well(wanted, x) && covers(played, x) && !covers(preferred, x);
                worse.cleared == 0 && (0..COLUMNS).any(is_blocked)
            }
            Kind::NeedlessHole => left.holes() > wanted.holes().max(before.holes()),
            Kind::NeedlessBurn => is_low && better.cleared < worse.cleared && worse.cleared < 4,
            Kind::DeepGap => gaps(left) > gaps(wanted),
            Kind::RoughStack => bumps(left) > bumps(wanted),
            Kind::BuriedHole => cover(left) > cover(wanted).max(cover(before)),
            Kind::NeedlessTopOut => worse.topped_out && !better.topped_out,
            Kind::HoleLeftCovered => before.holes() > 0 && cells_to_open_a_hole(left) > cells_to_open_a_hole(wanted),
            Kind::NoPlaceForAPiece => places(left) < places(wanted),
            Kind::LowRowsLeftOpen => worse.cleared == better.cleared && squared_heights(left) > squared_heights(wanted),
            Kind::Other => true,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::BonusPassedUp => "a bonus passed up",
            Kind::TetrisPassedUp => "a tetris passed up",
            Kind::NoBurnInDanger => "no burn when in danger",
            Kind::BlockedWell => "a blocked well",
            Kind::NeedlessHole => "a needless hole",
            Kind::NeedlessBurn => "a needless burn",
            Kind::DeepGap => "a deep gap",
            Kind::RoughStack => "a rough stack",
            Kind::BuriedHole => "a hole buried deeper",
            Kind::NeedlessTopOut => "a needless top-out",
            Kind::HoleLeftCovered => "a hole left covered",
            Kind::NoPlaceForAPiece => "few places for the next piece",
            Kind::LowRowsLeftOpen => "low rows left unfilled",
            Kind::Other => "another mistake",
        }
    }

    /// The change to a bot's cost that makes it rarer.
    pub fn remedy(self) -> &'static str {
        match self {
            Kind::BonusPassedUp => "Right after a tetris, always take another: it scores 12.",
            Kind::TetrisPassedUp => "Reward a move that clears four rows.",
            Kind::NoBurnInDanger => "On a stack 14 or more high, reward each row that a move clears.",
            Kind::BlockedWell => "Charge for a piece that lands in the well, or over it, and clears no row.",
            Kind::NeedlessHole => "Charge more for each hole. Charge for deep gaps too, or the bot will leave those.",
            Kind::NeedlessBurn => {
                "On a stack under 14 high, charge for each row cleared outside a tetris. \
                 That helps a bot that keeps a well, and has no such charge yet."
            }
            Kind::DeepGap => {
                "Heights 5 2 6 leave a gap 3 deep: charge 3 \u{d7} 3 for it, and so for every gap. \
                 Count a wall as a high column, and charge over 9 for a hole."
            }
            Kind::RoughStack => {
                "Heights 2 5 side by side make a step of 3: charge 3 \u{d7} 3 for it, and so for every step. \
                 Skip the lowest column."
            }
            Kind::BuriedHole => "Charge for each filled cell above a hole.",
            Kind::NeedlessTopOut => "Never leave a cell above row 20 while another move is open.",
            Kind::HoleLeftCovered => "Charge for each empty cell in the rows that cover the highest hole.",
            Kind::NoPlaceForAPiece => "Reward a board for each place where a piece would fit without making a hole.",
            Kind::LowRowsLeftOpen => "Charge for height by its square: 5 \u{d7} 5 for a column 5 high.",
            Kind::Other => "No simple rule tells these moves apart: look ahead, or learn the cost.",
        }
    }
}

fn covers(placement: Placement, column: usize) -> bool {
    placement.cells().any(|(x, _)| x == column)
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

/// The filled cells that lie above a hole.
fn cover(board: &Board) -> u32 {
    board.columns().iter().map(|column| column.count_ones() - column.trailing_ones()).sum()
}

/// The empty cells in the rows that must be cleared to open the highest hole.
fn cells_to_open_a_hole(board: &Board) -> u32 {
    // The row just above a column's highest hole, or 0 if it has none.
    let lid = |x: usize| u32::BITS - board.holes_in(x).leading_zeros();
    let column = (0..COLUMNS).max_by_key(|&x| lid(x)).unwrap_or(0);
    if lid(column) == 0 {
        return 0;
    }
    let covering_rows = board.columns()[column] >> lid(column) << lid(column);
    board.columns().iter().map(|cells| (covering_rows & !cells).count_ones()).sum()
}

/// The places where the pieces fit without a hole, outside the lowest column. A fourth for one piece adds nothing.
fn places(board: &Board) -> usize {
    let lowest = lowest_column(board);
    let holes = board.holes();
    let fits = |&placement: &Placement| {
        let mut after = *board;
        after.place(placement);
        !covers(placement, lowest) && after.holes() <= holes
    };
    Piece::ALL.iter().map(|piece| piece.placements().filter(fits).take(3).count()).sum()
}

fn lowest_column(board: &Board) -> usize {
    (0..COLUMNS).min_by_key(|&x| board.heights()[x]).unwrap_or(0)
}

/// The squared depths of the columns that are lower than both their neighbours. A wall is higher than any.
fn gaps(board: &Board) -> u32 {
    let mut walled = [u8::MAX; COLUMNS + 2];
    walled[1..=COLUMNS].copy_from_slice(board.heights());
    let depths = walled.windows(3).map(|three| three[0].min(three[2]).saturating_sub(three[1]));
    depths.map(|depth| u32::from(depth).pow(2)).sum()
}

fn squared_heights(board: &Board) -> u32 {
    board.heights().iter().map(|&height| u32::from(height).pow(2)).sum()
}

/// The squared steps between neighbouring columns, with the lowest left out, since that may be the well.
fn bumps(board: &Board) -> u32 {
    let mut heights = board.heights().to_vec();
    heights.remove(lowest_column(board));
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
            (Board::default(), false, Piece::O, (0, 1), (0, 0), Kind::DeepGap),
            (step, false, Piece::O, (0, 0), (0, 2), Kind::RoughStack),
            (holed, false, Piece::O, (0, 0), (0, 4), Kind::BuriedHole),
            (tower, false, Piece::O, (0, 0), (0, 2), Kind::NeedlessTopOut),
            (ready(2), false, Piece::O, (0, 9), (0, 0), Kind::DeepGap),
            (Board::default(), false, Piece::O, (0, 4), (0, 6), Kind::Other),
        ] {
            let [played, preferred] = [played, preferred].map(|(r, c)| Placement::new(piece, r, c).unwrap());
            assert_eq!(Kind::of(&Position { board, after_tetris, stage: 0 }, played, preferred), kind);
        }
    }
}

//! Names what is wrong with a move, by comparing simple counts after it and after the preferred move.

use crate::player::core::position::{Position, Step};
use crate::problems::tetris::board::{Board, USABLE_ROWS};
use crate::problems::tetris::piece::{Placement, COLUMNS};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// From this height a stack is in danger, and burning a row counts as prudent.
const DANGEROUS_HEIGHT: usize = 14;
/// From this depth, only an I fills a gap without leaving a hole.
const DEEP: u8 = 3;

/// A kind of mistake.
///
/// Each kind has a measure, such as the number of holes, and a remedy that tells a bot to mind that measure. The kinds
/// are tried in order, and a mistake gets the first one whose measure shows it to be worse than the preferred move.
/// It does not matter whether the move made a flaw or only left it, since a bot's cost function sees the same board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    NeedlessTopOut,
    BonusPassedUp,
    TetrisPassedUp,
    NoBurnInDanger,
    BlockedWell,
    NeedlessHole,
    NeedlessBurn,
    DeepGap,
    RoughStack,
    BuriedHole,
    Other,
}

/// The counts that show a mistake to be of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Measure {
    name: &'static str,
    #[serde(flatten)]
    counts: Counts,
    /// The holes that each move leaves, if the preferred move leaves more.
    holes: Option<Counts>,
}

/// One thing, counted for the move played and for the preferred move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Counts {
    played: u32,
    preferred: u32,
}

impl Kind {
    /// Every kind but `Other`, in the order in which they are tried.
    const MEASURED: [Kind; 10] = [
        Kind::NeedlessTopOut,
        Kind::BonusPassedUp,
        Kind::TetrisPassedUp,
        Kind::NoBurnInDanger,
        Kind::BlockedWell,
        Kind::NeedlessHole,
        Kind::NeedlessBurn,
        Kind::DeepGap,
        Kind::RoughStack,
        Kind::BuriedHole,
    ];

    /// Returns the kind of mistake that `played` is, with the measure that shows it.
    pub fn of(position: &Position, played: Placement, preferred: Placement) -> (Kind, Option<Measure>) {
        let moves = [played, preferred].map(|placement| (placement, position.step(placement)));
        let measure = |kind: Kind| {
            let [(name, played), (_, preferred)] =
                moves.each_ref().map(|(placement, step)| kind.count(&position.board, *placement, step));
            (name, Counts { played, preferred })
        };
        for kind in Kind::MEASURED {
            let (name, counts) = measure(kind);
            if kind.fits(position, counts) {
                let (_, holes) = measure(Kind::NeedlessHole);
                let holes = (holes.preferred > holes.played).then_some(holes);
                return (kind, Some(Measure { name, counts, holes }));
            }
        }
        (Kind::Other, None)
    }

    /// Returns the name of this kind's measure, and its value for a move that makes `step` from the board `before`.
    fn count(self, before: &Board, placement: Placement, step: &Step) -> (&'static str, u32) {
        let board = &step.position.board;
        match self {
            Kind::NeedlessTopOut => ("height", board.height() as u32),
            Kind::BonusPassedUp | Kind::TetrisPassedUp | Kind::NoBurnInDanger => ("rows cleared", step.cleared),
            Kind::BlockedWell => {
                let well = well(before);
                let blocking = placement.cells().filter(|&(x, _)| Some(x) == well && step.cleared == 0);
                ("cells blocking the well", blocking.count() as u32)
            }
            Kind::NeedlessHole => ("holes", board.holes()),
            Kind::NeedlessBurn => ("rows cleared outside a tetris", step.cleared % 4),
            Kind::DeepGap => ("cells in deep gaps", deep_gaps(board).map(|x| u32::from(depth(board, x))).sum()),
            Kind::RoughStack => ("steps between columns", steps(board)),
            Kind::BuriedHole => ("cells above holes", cells_above_holes(board)),
            Kind::Other => ("nothing", 0),
        }
    }

    /// Whether a move in `position` is a mistake of this kind, given the kind's counts.
    fn fits(self, position: &Position, Counts { played, preferred }: Counts) -> bool {
        let is_low = position.board.height() < DANGEROUS_HEIGHT;
        match self {
            Kind::NeedlessTopOut => played as usize > USABLE_ROWS && preferred as usize <= USABLE_ROWS,
            Kind::BonusPassedUp => played < 4 && preferred == 4 && position.after_tetris,
            Kind::TetrisPassedUp => played < 4 && preferred == 4,
            Kind::NoBurnInDanger => played < preferred && !is_low,
            Kind::BlockedWell => played > 0 && preferred == 0,
            Kind::NeedlessBurn => played > preferred && is_low,
            Kind::NeedlessHole | Kind::DeepGap | Kind::RoughStack | Kind::BuriedHole => played > preferred,
            Kind::Other => true,
        }
    }

    /// Says what such a move does, in words that can follow "The move played".
    pub fn name(self) -> &'static str {
        match self {
            Kind::NeedlessTopOut => "tops out needlessly",
            Kind::BonusPassedUp => "passes up a bonus",
            Kind::TetrisPassedUp => "passes up a tetris",
            Kind::NoBurnInDanger => "burns too little",
            Kind::BlockedWell => "blocks the well",
            Kind::NeedlessHole => "leaves more holes",
            Kind::NeedlessBurn => "burns needlessly",
            Kind::DeepGap => "leaves a deep gap",
            Kind::RoughStack => "leaves a rougher stack",
            Kind::BuriedHole => "leaves deeper holes",
            Kind::Other => "fits no named kind",
        }
    }

    /// Says what a bot should change. It gives no weight, since that depends on the rest of the bot's cost function.
    pub fn remedy(self) -> &'static str {
        match self {
            Kind::NeedlessTopOut => "Never play a move that leaves a cell above row 20 while another move is safe.",
            Kind::BonusPassedUp => "Right after a tetris, reward a move that makes another.",
            Kind::TetrisPassedUp => "Reward a move that clears four rows.",
            Kind::NoBurnInDanger => "On a stack 14 or more high, reward each row that a move clears.",
            Kind::BlockedWell => "Charge for a piece that lands in the well, or over it, and clears no row.",
            Kind::NeedlessHole => "Charge for each hole, or charge more.",
            Kind::NeedlessBurn => {
                "Keep a well: reward an empty column by a wall. Then, on a stack under 14 high, charge for each row \
                 cleared outside a tetris. Without a well, that charge only raises the stack."
            }
            Kind::DeepGap => {
                "Charge for each cell of a gap that is one column wide and 3 or more deep, other than a well. \
                 Closing such a gap can be worth some holes."
            }
            Kind::RoughStack => "Charge for the steps in height between neighbouring columns, the well aside.",
            Kind::BuriedHole => "Charge for each filled cell above a hole.",
            Kind::Other => {
                "Charging more for holes, cells above holes, deep gaps or steps between columns will not help, since \
                 such a move leaves no more of them than the better one."
            }
        }
    }
}

impl Display for Measure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.counts)?;
        self.holes.map_or(Ok(()), |holes| write!(f, "; but holes: {holes}"))
    }
}

impl Display for Counts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}, against {}", self.played, self.preferred)
    }
}

/// Returns how far a column lies below both its neighbours. A wall counts as higher than any column.
fn depth(board: &Board, column: usize) -> u8 {
    let heights = board.heights();
    let left = if column == 0 { u8::MAX } else { heights[column - 1] };
    let right = heights.get(column + 1).copied().unwrap_or(u8::MAX);
    left.min(right).saturating_sub(heights[column])
}

/// Returns the column that is kept open for an I: a gap that reaches as low as any column, and is by a wall or deep.
/// If there are several, a wall's column is preferred, and the right wall's to the left's.
fn well(board: &Board) -> Option<usize> {
    let heights = board.heights();
    let lowest = heights.iter().min()?;
    let by_a_wall = [COLUMNS - 1, 0].into_iter().filter(|&x| depth(board, x) > 0);
    let deep = (0..COLUMNS).filter(|&x| depth(board, x) >= DEEP);
    by_a_wall.chain(deep).find(|&x| heights[x] == *lowest)
}

/// Returns the columns that are deep gaps, other than the well.
fn deep_gaps(board: &Board) -> impl Iterator<Item = usize> + '_ {
    let well = well(board);
    (0..COLUMNS).filter(move |&x| depth(board, x) >= DEEP && Some(x) != well)
}

/// Adds up the differences in height between neighbouring columns, as if the well were not there.
fn steps(board: &Board) -> u32 {
    let mut heights = board.heights().to_vec();
    if let Some(well) = well(board) {
        heights.remove(well);
    }
    heights.windows(2).map(|pair| u32::from(pair[0].abs_diff(pair[1]))).sum()
}

fn cells_above_holes(board: &Board) -> u32 {
    board.columns().iter().map(|column| column.count_ones() - column.trailing_ones()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::tetris::piece::Piece::{I, J, O};

    #[test]
    fn each_kind_is_told_from_the_boards_with_its_measure() {
        let empty = Board::default();
        let ready = |rows: usize| Board::from_rows(vec!["###########."; rows]).unwrap();
        let step = Board::from_rows(["##..........", "###########."]).unwrap();
        let holed = Board::from_rows(["##########..", ".##########."]).unwrap();
        let gapped = Board::from_rows([".##########."; 4]).unwrap();
        let dented = Board::from_rows(["####..#####."; 2]).unwrap();
        let tower = Board::from_rows([vec!["#..........."], vec!["####........"; 18]].concat()).unwrap();
        for (board, after_tetris, piece, played, preferred, kind, measure) in [
            // The move makes a hole too, but the top-out comes first.
            (tower, false, O, (0, 0), (0, 4), Kind::NeedlessTopOut, "height: 21, against 19"),
            (ready(4), true, I, (0, 0), (1, 11), Kind::BonusPassedUp, "rows cleared: 0, against 4"),
            (ready(4), false, I, (0, 8), (1, 11), Kind::TetrisPassedUp, "rows cleared: 0, against 4"),
            (
                ready(16),
                false,
                J,
                (2, 0),
                (0, 9),
                Kind::NoBurnInDanger,
                "rows cleared: 0, against 1; but holes: 0, against 15",
            ),
            (ready(3), false, O, (0, 10), (0, 0), Kind::BlockedWell, "cells blocking the well: 2, against 0"),
            (step, false, O, (0, 1), (0, 2), Kind::NeedlessHole, "holes: 1, against 0"),
            (ready(2), false, I, (1, 11), (0, 0), Kind::NeedlessBurn, "rows cleared outside a tetris: 2, against 0"),
            (ready(1), false, I, (1, 1), (0, 0), Kind::DeepGap, "cells in deep gaps: 4, against 0"),
            // The move only makes the well deeper.
            (ready(3), false, O, (0, 9), (0, 0), Kind::Other, ""),
            // The move did not make the gap, but leaves it unfilled.
            (gapped, false, I, (0, 4), (1, 0), Kind::DeepGap, "cells in deep gaps: 4, against 0"),
            // The better move covers the gap.
            (
                gapped,
                false,
                O,
                (0, 4),
                (0, 0),
                Kind::DeepGap,
                "cells in deep gaps: 4, against 0; but holes: 0, against 4",
            ),
            // The better move fills the dent, and makes the stack flat.
            (dented, false, O, (0, 0), (0, 4), Kind::RoughStack, "steps between columns: 6, against 0"),
            // The move's gap is only two deep.
            (step, false, O, (0, 3), (0, 2), Kind::RoughStack, "steps between columns: 5, against 3"),
            (holed, false, O, (0, 0), (0, 4), Kind::BuriedHole, "cells above holes: 3, against 1"),
            (empty, false, O, (0, 4), (0, 6), Kind::Other, ""),
        ] {
            let [played, preferred] = [played, preferred].map(|(r, c)| Placement::new(piece, r, c).unwrap());
            let found = Kind::of(&Position { board, after_tetris, stage: 0 }, played, preferred);
            assert_eq!((found.0, found.1.map_or(String::new(), |found| found.to_string())), (kind, measure.into()));
        }
    }
}

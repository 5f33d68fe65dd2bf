//! The pile, of which only each column's height and top face matter.

use super::die::{Die, Direction};

/// A die ends at most this many cells from the drop point on each axis. After one roll the corner
/// where its 4, 5 and 6 meet is underneath, and from then on it only circles that corner.
pub const REACH: i8 = 2;
const SIDE: usize = 2 * REACH as usize + 1;

/// A cell of the plane. Dice are dropped on the default one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Cells to the right of the drop point.
    pub x: i8,
    /// Cells behind the drop point.
    pub y: i8,
}

impl Cell {
    /// The next cell in one direction.
    pub fn toward(self, direction: Direction) -> Cell {
        let (x, y) = [(0, -1), (1, 0), (0, 1), (-1, 0)][direction as usize];
        Cell { x: self.x + x, y: self.y + y }
    }

    fn index(self) -> usize {
        (self.y + REACH) as usize * SIDE + (self.x + REACH) as usize
    }
}

/// A falling die, standing on top of a column.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub die: Die,
    pub cell: Cell,
    /// The number of dice under it.
    pub level: u64,
}

/// The dice dropped so far, in constant memory.
#[derive(Clone, Debug, Default)]
pub struct Pile {
    heights: [u64; SIDE * SIDE],
    tops: [u8; SIDE * SIDE],
}

impl Pile {
    /// The bare plane.
    pub fn new() -> Pile {
        Pile::default()
    }

    /// Drops a die and lets it roll to rest. The time is constant on average.
    pub fn drop_die(&mut self, die: Die) {
        self.follow(die, |_, _| {});
    }

    /// How many of the faces seen from above show 1, 2, and so on to 6.
    pub fn counts(&self) -> [u32; 6] {
        let mut counts = [0; 6];
        for &top in self.tops.iter().filter(|&&top| top != 0) {
            counts[usize::from(top) - 1] += 1;
        }
        counts
    }

    /// Drops a die, telling `on_roll` of each roll and where it starts. Returns where the die rests.
    pub(crate) fn follow(&mut self, die: Die, mut on_roll: impl FnMut(Stance, Direction)) -> Stance {
        let mut at = Stance { die, cell: Cell::default(), level: self.height(Cell::default()) };
        while let Some(direction) = self.way_down(at) {
            on_roll(at, direction);
            let cell = at.cell.toward(direction);
            at = Stance { die: at.die.rolled(direction), cell, level: self.height(cell) };
        }
        self.heights[at.cell.index()] += 1;
        self.tops[at.cell.index()] = at.die.top();
        at
    }

    /// The number of dice on a cell within reach.
    pub(crate) fn height(&self, cell: Cell) -> u64 {
        self.heights[cell.index()]
    }

    fn way_down(&self, at: Stance) -> Option<Direction> {
        let is_lower = |way| self.height(at.cell.toward(way)) < at.level;
        // Choosing first and testing after leaves one unpredictable branch instead of two.
        let ways = at.die.leanings();
        Some(ways[usize::from(!is_lower(ways[0]))]).filter(|&way| is_lower(way))
    }
}

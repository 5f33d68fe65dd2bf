//! The pile, of which only each column's height and top face matter.

use super::die::{Die, Direction};
use super::pose::{Lap, Pose, CELLS};

pub use super::pose::{Cell, REACH};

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
    heights: [u64; CELLS],
    tops: [u8; CELLS],
}

impl Pile {
    /// The bare plane.
    pub fn new() -> Pile {
        Pile::default()
    }

    /// Drops a die and lets it roll to rest, in constant time.
    #[inline]
    pub fn drop_die(&mut self, die: Die) {
        // The first roll puts its corner underneath, and the rest of its way is part of a lap.
        let rest = self.descend(self.descend(Pose::new(die, Cell::default()), 1), 3);
        self.heights[rest.cell_index()] += 1;
        self.tops[rest.cell_index()] = rest.top();
    }

    /// How many of the faces seen from above show 1, 2, and so on to 6.
    pub fn counts(&self) -> [u32; 6] {
        [1, 2, 3, 4, 5, 6].map(|face| self.tops.iter().map(|&top| u32::from(top == face)).sum())
    }

    /// Drops a die, telling `on_roll` of each roll and where it starts. Returns where the die rests.
    pub(crate) fn follow(&mut self, die: Die, mut on_roll: impl FnMut(Stance, Direction)) -> Stance {
        let mut at = Stance { die, cell: Cell::default(), level: self.height(Cell::default()) };
        loop {
            let cell = self.descend(Pose::new(at.die, at.cell), 1).cell();
            match Direction::ALL.iter().find(|&&way| at.cell.toward(way) == cell) {
                Some(&way) => {
                    on_roll(at, way);
                    at = Stance { die: at.die.rolled(way), cell, level: self.height(cell) };
                }
                None => break,
            }
        }
        self.drop_die(die);
        at
    }

    /// The number of dice on a cell within reach.
    pub(crate) fn height(&self, cell: Cell) -> u64 {
        debug_assert!(cell.x.abs() <= REACH && cell.y.abs() <= REACH);
        self.heights[cell.index()]
    }

    /// The pose after at most `rolls` rolls along one lap. It counts instead of branching, since no
    /// processor can guess which way a die will go.
    #[inline]
    fn descend(&self, pose: Pose, rolls: usize) -> Pose {
        let length = |lap: &Lap| {
            let falls = |roll: usize| self.heights[lap[roll + 1].cell_index()] < self.heights[lap[roll].cell_index()];
            // How many rolls in a row fall, from the first.
            (0..rolls).rev().fold(0, |later, roll| usize::from(falls(roll)) * (1 + later))
        };
        let laps = pose.laps();
        let lengths = [length(&laps[0]), length(&laps[1])];
        let way = usize::from(lengths[0] == 0);
        laps[way][lengths[way]]
    }
}

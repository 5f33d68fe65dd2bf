//! Simulates the pile of dice. Only the height and the top face of each column affect the answer,
//! so nothing else is stored.

use super::die::{Die, Direction};
use super::pose::{Lap, Pose, CELLS};

pub use super::pose::{Cell, REACH};

/// Describes a die that stands on top of a column, either between two rolls or at rest.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub die: Die,
    pub cell: Cell,
    /// Counts the dice under this one.
    pub level: u64,
}

/// Holds the state of the pile, in the same memory however many dice are dropped.
#[derive(Clone, Debug, Default)]
pub struct Pile {
    heights: [u64; CELLS],
    tops: [u8; CELLS],
}

impl Pile {
    /// Creates an empty pile.
    pub fn new() -> Pile {
        Pile::default()
    }

    /// Drops a die and lets it roll to rest, in constant time.
    #[inline]
    pub fn drop_die(&mut self, die: Die) {
        // A die rolls at most four times. The first roll puts the corner between its 4, 5 and 6
        // underneath, and up to three more circle that corner.
        let rest = self.descend(self.descend(Pose::new(die, Cell::default()), 1), 3);
        self.heights[rest.cell_index()] += 1;
        self.tops[rest.cell_index()] = rest.top();
    }

    /// Counts how many of the faces seen from above show each number from 1 to 6.
    pub fn counts(&self) -> [u32; 6] {
        [1, 2, 3, 4, 5, 6].map(|face| self.tops.iter().map(|&top| u32::from(top == face)).sum())
    }

    /// Drops a die like `drop_die`, and calls `on_roll` with the start and the direction of each
    /// roll. Returns where the die comes to rest.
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

    /// Returns the number of dice on `cell`, which must be within `REACH` of the drop point.
    pub(crate) fn height(&self, cell: Cell) -> u64 {
        debug_assert!(cell.x.abs() <= REACH && cell.y.abs() <= REACH);
        self.heights[cell.index()]
    }

    /// Returns the pose after the die has made up to `rolls` rolls along one of its two laps. The
    /// code counts possible rolls instead of branching, because a processor cannot predict which
    /// way a die will go.
    #[inline]
    fn descend(&self, pose: Pose, rolls: usize) -> Pose {
        let length = |lap: &Lap| {
            let falls = |roll: usize| self.heights[lap[roll + 1].cell_index()] < self.heights[lap[roll].cell_index()];
            // This counts the lap's rolls up to the first one that does not lead to a lower column.
            (0..rolls).rev().fold(0, |later, roll| usize::from(falls(roll)) * (1 + later))
        };
        let laps = pose.laps();
        let lengths = [length(&laps[0]), length(&laps[1])];
        let way = usize::from(lengths[0] == 0);
        laps[way][lengths[way]]
    }
}

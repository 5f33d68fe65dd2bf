//! Packs a die's cell and orientation into one number, its *pose*, and tabulates at compile time
//! where a die can roll from each pose. The tables make dropping a die fast.

use super::die::{Die, Direction};

/// A die ends at most this many cells from the drop point on each axis. After one roll, the corner
/// where its 4, 5 and 6 meet is underneath, and from then on the die only circles that corner.
pub const REACH: i8 = 2;
/// An array of this length has a slot for each of the 25 cells within reach. The length is a power
/// of two, so that indexing needs no bounds check.
pub const CELLS: usize = 32;

const SIDE: i8 = 2 * REACH + 1;
const POSES: usize = 8 * 8 * CELLS;

/// Identifies a cell of the plane. `Cell::default()` is the drop point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Counts cells to the right of the drop point.
    pub x: i8,
    /// Counts cells behind the drop point.
    pub y: i8,
}

impl Cell {
    /// Returns the neighbouring cell in `direction`.
    pub const fn toward(self, direction: Direction) -> Cell {
        let (x, y) = [(0, -1), (1, 0), (0, 1), (-1, 0)][direction as usize];
        Cell { x: self.x + x, y: self.y + y }
    }

    /// Returns the cell's index in an array of `CELLS` slots. The cell must be within reach.
    pub const fn index(self) -> usize {
        ((self.y + REACH) * SIDE + self.x + REACH) as usize
    }

    const fn is_within_reach(self) -> bool {
        self.x.abs() <= REACH && self.y.abs() <= REACH
    }
}

/// Packs a die's top face, front face and cell into one number, which indexes the tables of rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose(u16);

/// Lists a pose and the three that follow as the die rolls one way around its corner. Three are
/// enough, because every roll goes down, so a die can neither turn back nor complete the circle.
pub type Lap = [Pose; 4];

/// Tabulates `Pose::roll` for both directions in which each pose can roll. It is separate from
/// `LAPS` because Rust 1.56 limits the evaluation of one constant to a million steps.
const ROLLS: [[Pose; 2]; POSES] = {
    let mut table = [[Pose(0); 2]; POSES];
    let mut index = 0;
    while index < POSES {
        let pose = Pose(index as u16);
        table[index] = [pose.roll(0), pose.roll(1)];
        index += 1;
    }
    table
};

/// Tabulates the two laps from every pose, at compile time.
static LAPS: [[Lap; 2]; POSES] = {
    let mut table = [[[Pose(0); 4]; 2]; POSES];
    let mut index = 0;
    while index < POSES {
        let pose = Pose(index as u16);
        table[index] = [pose.lap(0), pose.lap(1)];
        index += 1;
    }
    table
};

impl Pose {
    pub const fn new(die: Die, cell: Cell) -> Pose {
        Pose((die.top() as u16 * 8 + die.side(Direction::Front) as u16) * CELLS as u16 + cell.index() as u16)
    }

    /// Returns the two laps that start from this pose, in the order of `Die::leanings`.
    pub fn laps(self) -> &'static [Lap; 2] {
        &LAPS[usize::from(self.0) % POSES]
    }

    pub const fn top(self) -> u8 {
        (self.0 / CELLS as u16 / 8) as u8
    }

    pub const fn cell(self) -> Cell {
        let index = self.cell_index() as i8;
        Cell { x: index % SIDE - REACH, y: index / SIDE - REACH }
    }

    pub const fn cell_index(self) -> usize {
        self.0 as usize % CELLS
    }

    const fn lap(self, leaning: usize) -> Lap {
        let first = self.rolled(leaning);
        let second = first.rolled_away_from(self);
        [self, first, second, second.rolled_away_from(first)]
    }

    const fn rolled_away_from(self, before: Pose) -> Pose {
        self.rolled((self.rolled(0).cell_index() == before.cell_index()) as usize)
    }

    const fn rolled(self, leaning: usize) -> Pose {
        ROLLS[self.0 as usize][leaning]
    }

    /// Returns the pose after one roll in direction `leaning` (0 or 1) of `Die::leanings`. The pose
    /// is returned unchanged if it encodes no valid die, or if the roll would go out of reach.
    const fn roll(self, leaning: usize) -> Pose {
        if let Some(die) = Die::new(self.top(), (self.0 / CELLS as u16 % 8) as u8) {
            let direction = die.leanings()[leaning];
            let cell = self.cell().toward(direction);
            if cell.is_within_reach() {
                return Pose::new(die.rolled(direction), cell);
            }
        }
        self
    }
}

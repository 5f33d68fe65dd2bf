//! Models a single die and how it rolls.

/// Names a direction in which a die can roll, as seen by someone who faces the die's front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The die rolls toward the viewer.
    Front,
    /// The die rolls to the viewer's right.
    Right,
    /// The die rolls away from the viewer.
    Back,
    /// The die rolls to the viewer's left.
    Left,
}

impl Direction {
    /// Lists all four directions.
    pub const ALL: [Direction; 4] = [Direction::Front, Direction::Right, Direction::Back, Direction::Left];
}

/// Represents a die in one of its 24 orientations. Opposite faces sum to 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Die {
    top: u8,
    front: u8,
    right: u8,
}

/// Gives the face on the right as `RIGHT[top - 1][front - 1]`, or 0 if no die has that top and
/// front. For example, top 1 and front 2 put 3 on the right.
const RIGHT: [[u8; 6]; 6] = [
    [0, 3, 5, 2, 4, 0],
    [4, 0, 1, 6, 0, 3],
    [2, 6, 0, 0, 1, 5],
    [5, 1, 0, 0, 6, 2],
    [3, 0, 6, 1, 0, 4],
    [0, 4, 2, 5, 3, 0],
];

impl Die {
    /// Returns the die with these top and front faces, or `None` if they are equal, opposite, or
    /// not from 1 to 6.
    pub const fn new(top: u8, front: u8) -> Option<Die> {
        let right = match (top, front) {
            (1..=6, 1..=6) => RIGHT[top as usize - 1][front as usize - 1],
            _ => 0,
        };
        if right == 0 {
            return None;
        }
        Some(Die { top, front, right })
    }

    /// Returns all 24 orientations, ordered by top face and then by front face.
    pub fn all() -> impl Iterator<Item = Die> + Clone {
        (0..36).filter_map(|n| Die::new(n / 6 + 1, n % 6 + 1))
    }

    /// Returns the number on the top face.
    pub const fn top(self) -> u8 {
        self.top
    }

    /// Returns the number on the side that faces `direction`.
    pub const fn side(self, direction: Direction) -> u8 {
        [self.front, self.right, 7 - self.front, 7 - self.right][direction as usize]
    }

    /// Returns the two directions in which the die may roll, which are those of the sides that show
    /// 4, 5 or 6. The direction of the larger number comes first.
    pub const fn leanings(self) -> [Direction; 2] {
        let along = if self.front >= 4 { Direction::Front } else { Direction::Back };
        let across = if self.right >= 4 { Direction::Right } else { Direction::Left };
        if self.side(along) > self.side(across) {
            [along, across]
        } else {
            [across, along]
        }
    }

    /// Returns the die after a quarter turn toward `direction`. The side that faced that way ends
    /// up underneath.
    pub const fn rolled(self, direction: Direction) -> Die {
        let top = 7 - self.side(direction);
        let front = [self.top, self.front, 7 - self.top, self.front][direction as usize];
        let right = [self.right, self.top, self.right, 7 - self.top][direction as usize];
        Die { top, front, right }
    }
}

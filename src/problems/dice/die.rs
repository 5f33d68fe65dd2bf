//! One die and how it turns.

/// A way to roll, as seen by someone facing the die's front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Toward the viewer.
    Front,
    /// To the viewer's right.
    Right,
    /// Away from the viewer.
    Back,
    /// To the viewer's left.
    Left,
}

impl Direction {
    /// All four.
    pub const ALL: [Direction; 4] = [Direction::Front, Direction::Right, Direction::Back, Direction::Left];
}

/// A die in one of its 24 orientations. Opposite faces sum to 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Die {
    top: u8,
    front: u8,
    right: u8,
}

/// The faces around each top face, from front to right. Top 1 and front 2 put 3 on the right.
const RINGS: [[u8; 4]; 6] = [[2, 3, 5, 4], [1, 4, 6, 3], [1, 2, 6, 5], [1, 5, 6, 2], [1, 3, 6, 4], [2, 4, 5, 3]];

/// `faces[direction]`, without going through memory.
fn pick(faces: [u8; 4], direction: Direction) -> u8 {
    (u32::from_le_bytes(faces) >> (8 * direction as u32)) as u8
}

impl Die {
    /// The die with these faces; none if they are equal, opposite, or not from 1 to 6.
    pub fn new(top: u8, front: u8) -> Option<Die> {
        let ring = RINGS.get(usize::from(top).wrapping_sub(1))?;
        let right = (0..4).map(|at| u8::from(ring[at] == front) * ring[(at + 1) % 4]).sum();
        Some(Die { top, front, right }).filter(|_| right != 0)
    }

    /// All 24 orientations, ordered by top face and then by front face.
    pub fn all() -> impl Iterator<Item = Die> + Clone {
        (0..36).filter_map(|n| Die::new(n / 6 + 1, n % 6 + 1))
    }

    /// The face on top.
    pub fn top(self) -> u8 {
        self.top
    }

    /// The face on one side.
    pub fn side(self, direction: Direction) -> u8 {
        pick([self.front, self.right, 7 - self.front, 7 - self.right], direction)
    }

    /// The two ways that it may roll, toward a 4, 5 or 6: the larger face first.
    pub fn leanings(self) -> [Direction; 2] {
        let along = if self.front >= 4 { Direction::Front } else { Direction::Back };
        let across = if self.right >= 4 { Direction::Right } else { Direction::Left };
        if self.side(along) > self.side(across) {
            [along, across]
        } else {
            [across, along]
        }
    }

    /// The die after a quarter turn, which puts that side's face underneath.
    pub fn rolled(self, direction: Direction) -> Die {
        let top = 7 - self.side(direction);
        let front = pick([self.top, self.front, 7 - self.top, self.front], direction);
        let right = pick([self.right, self.top, self.right, 7 - self.top], direction);
        Die { top, front, right }
    }
}

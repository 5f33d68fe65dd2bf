//! The seven pieces, their rotations, and the places they may be dropped.

use std::error::Error;
use std::fmt;

/// The width of the grid.
pub const COLUMNS: usize = 12;

/// A tetromino. Its discriminant is its number in the statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// `XXXX`
    I = 1,
    /// `XXX` over `..X`
    J,
    /// `XXX` over `X..`
    L,
    /// `.XX` over `XX.`
    S,
    /// `XX.` over `.XX`
    Z,
    /// `XXX` over `.X.`
    T,
    /// `XX` over `XX`
    O,
}

/// Each piece at rotation 0, top row first. Every other table is derived from these.
const PICTURES: [&[&str]; 7] =
    [&["XXXX"], &["XXX", "..X"], &["XXX", "X.."], &[".XX", "XX."], &["XX.", ".XX"], &["XXX", ".X."], &["XX", "XX"]];

impl Piece {
    /// All seven, in the statement's order.
    pub const ALL: [Piece; 7] = [Piece::I, Piece::J, Piece::L, Piece::S, Piece::Z, Piece::T, Piece::O];

    /// The piece that the statement numbers `number`, if that is from 1 to 7.
    pub fn from_number(number: u8) -> Option<Piece> {
        Piece::ALL.get(usize::from(number).wrapping_sub(1)).copied()
    }

    /// The piece's number in the statement, from 1 to 7.
    pub fn number(self) -> u8 {
        self as u8
    }

    /// Every legal placement, counting once the rotations that look alike: 11 to 42 of them.
    pub fn placements(self) -> impl Iterator<Item = Placement> {
        (0..self.distinct_rotations()).flat_map(move |rotation| {
            (0..=COLUMNS - self.shape(rotation).width).map(move |column| Placement::trusted(self, rotation, column))
        })
    }

    /// Its place in [`Piece::ALL`].
    pub(crate) const fn index(self) -> usize {
        self as usize - 1
    }

    pub(crate) const fn distinct_rotations(self) -> usize {
        match self {
            Piece::O => 1,
            Piece::I | Piece::S | Piece::Z => 2,
            Piece::J | Piece::L | Piece::T => 4,
        }
    }

    #[inline]
    pub(crate) fn shape(self, rotation: usize) -> &'static Shape {
        static TABLE: [[Shape; 4]; 7] = SHAPES;
        &TABLE[self.index()][rotation % 4]
    }
}

/// A piece in one rotation, column by column from its left edge.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub width: usize,
    pub height: usize,
    /// From index `COLUMNS`, among empty columns, so that a slice is as wide as the board. Bit y is
    /// the cell y rows above the shape's bottom row.
    pub padded: [u32; 2 * COLUMNS],
    /// The row of each column's lowest cell, and the row above its highest. Past the shape's
    /// width, the last column repeats.
    pub bottom: [u8; 4],
    pub top: [u8; 4],
}

impl Shape {
    const EMPTY: Shape = Shape { width: 0, height: 0, padded: [0; 2 * COLUMNS], bottom: [0; 4], top: [0; 4] };

    /// `picture` turned clockwise `rotation` times.
    const fn new(picture: &[&str], rotation: usize) -> Shape {
        let across = picture[0].len();
        let down = picture.len();
        let mut shape = Shape::EMPTY;
        shape.width = [across, down][rotation % 2];
        shape.height = [down, across][rotation % 2];
        let mut cell = 0;
        while cell < across * down {
            let left = cell % across;
            let above = cell / across;
            let right = across - 1 - left;
            let below = down - 1 - above;
            if picture[above].as_bytes()[left] == b'X' {
                let (x, y) = [(left, below), (below, right), (right, above), (above, left)][rotation];
                shape.padded[COLUMNS + x] |= 1 << y;
            }
            cell += 1;
        }
        let mut x = 0;
        while x < 4 {
            let cells = shape.padded[COLUMNS + if x < shape.width { x } else { shape.width - 1 }];
            shape.bottom[x] = cells.trailing_zeros() as u8;
            shape.top[x] = 32 - cells.leading_zeros() as u8;
            x += 1;
        }
        shape
    }
}

pub(crate) const SHAPES: [[Shape; 4]; 7] = {
    let mut shapes = [[Shape::EMPTY; 4]; 7];
    let mut n = 0;
    while n < 28 {
        shapes[n / 4][n % 4] = Shape::new(PICTURES[n / 4], n % 4);
        n += 1;
    }
    shapes
};

/// A legal move: a piece, a rotation, and a column where it fits between the walls.
///
/// It prints as the protocol's reply, `R C`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    piece: Piece,
    rotation: u8,
    column: u8,
}

impl Placement {
    /// `piece` turned clockwise `rotation` times, with its leftmost cell in `column`.
    pub fn new(piece: Piece, rotation: i64, column: i64) -> Result<Placement, IllegalMove> {
        if !(0..4).contains(&rotation) {
            return Err(IllegalMove::Rotation(rotation));
        }
        let last = COLUMNS - piece.shape(rotation as usize).width;
        if !(0..=last as i64).contains(&column) {
            return Err(IllegalMove::Column { column, last });
        }
        Ok(Placement::trusted(piece, rotation as usize, column as usize))
    }

    pub(crate) fn trusted(piece: Piece, rotation: usize, column: usize) -> Placement {
        Placement { piece, rotation: rotation as u8, column: column as u8 }
    }

    /// The piece placed.
    pub fn piece(self) -> Piece {
        self.piece
    }

    /// Clockwise quarter turns, from 0 to 3.
    pub fn rotation(self) -> usize {
        self.rotation.into()
    }

    /// The column of the leftmost cell.
    pub fn column(self) -> usize {
        self.column.into()
    }

    /// The four cells as (column, row), with rows counted up from the piece's bottom row.
    pub fn cells(self) -> impl Iterator<Item = (usize, usize)> {
        (0..16)
            .map(|cell| (cell / 4, cell % 4))
            .filter(move |&(x, y)| self.shape().padded[COLUMNS + x] >> y & 1 == 1)
            .map(move |(x, y)| (self.column() + x, y))
    }

    /// The board's column under the shape's `x`th. A narrow shape repeats its last, so that no branch
    /// depends on the width.
    #[inline(always)]
    pub(crate) fn column_of(self, x: usize) -> usize {
        (self.column() + x.min(self.shape().width - 1)).min(COLUMNS - 1)
    }

    #[inline]
    pub(crate) fn shape(self) -> &'static Shape {
        self.piece.shape(self.rotation())
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.rotation, self.column)
    }
}

/// Why a rotation and a column are not a [`Placement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The rotation is not from 0 to 3.
    Rotation(i64),
    /// The piece would stick out past a wall.
    Column {
        /// The column asked for.
        column: i64,
        /// The last column where the piece fits in this rotation.
        last: usize,
    },
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            IllegalMove::Rotation(rotation) => {
                write!(f, "R is {}, but must be from 0 to 3", rotation)
            }
            IllegalMove::Column { column, last } => {
                write!(f, "C is {}, so the piece sticks out; in this rotation C must be from 0 to {}", column, last)
            }
        }
    }
}

impl Error for IllegalMove {}

//! Defines the seven pieces, their rotations, and the placements that are legal for them.

use std::error::Error;
use std::fmt;

/// The board is this many columns wide.
pub const COLUMNS: usize = 12;

/// Identifies one of the seven tetrominoes. The discriminant is the piece's number in the
/// statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// The I is `XXXX`.
    I = 1,
    /// The J is `XXX` above `..X`.
    J,
    /// The L is `XXX` above `X..`.
    L,
    /// The S is `.XX` above `XX.`.
    S,
    /// The Z is `XX.` above `.XX`.
    Z,
    /// The T is `XXX` above `.X.`.
    T,
    /// The O is `XX` above `XX`.
    O,
}

/// Draws each piece at rotation 0, top row first. All the shapes are computed from these drawings.
const PICTURES: [&[&str]; 7] =
    [&["XXXX"], &["XXX", "..X"], &["XXX", "X.."], &[".XX", "XX."], &["XX.", ".XX"], &["XXX", ".X."], &["XX", "XX"]];

impl Piece {
    /// Lists all seven pieces, in the statement's order.
    pub const ALL: [Piece; 7] = [Piece::I, Piece::J, Piece::L, Piece::S, Piece::Z, Piece::T, Piece::O];

    /// Returns the piece with this number in the statement, or `None` if `number` is not from 1 to
    /// 7.
    pub fn from_number(number: u8) -> Option<Piece> {
        Piece::ALL.get(usize::from(number).wrapping_sub(1)).copied()
    }

    /// Returns the piece's number in the statement, from 1 to 7.
    pub fn number(self) -> u8 {
        self as u8
    }

    /// Returns every legal placement of the piece, of which there are 11 to 42. Rotations that give
    /// the same shape are listed only once.
    pub fn placements(self) -> impl Iterator<Item = Placement> {
        (0..self.distinct_rotations()).flat_map(move |rotation| {
            (0..=COLUMNS - self.shape(rotation).width).map(move |column| Placement::trusted(self, rotation, column))
        })
    }

    /// Returns the piece's index in [`Piece::ALL`].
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

/// Describes a piece in one rotation, column by column from its left edge.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub width: usize,
    pub height: usize,
    /// Holds a bit mask for each column of the shape, in which bit `y` is the cell `y` rows above
    /// the shape's bottom row. The masks start at index `COLUMNS` and have zeros on both sides, so
    /// a slice as wide as the board can put the shape in any column.
    pub padded: [u32; 2 * COLUMNS],
    /// Gives the row of each column's lowest cell. A shape less than four wide repeats its last
    /// column.
    pub bottom: [u8; 4],
    /// Gives the row just above each column's highest cell, with the last column repeated in the
    /// same way.
    pub top: [u8; 4],
}

impl Shape {
    const EMPTY: Shape = Shape { width: 0, height: 0, padded: [0; 2 * COLUMNS], bottom: [0; 4], top: [0; 4] };

    /// Computes the shape of `picture` after `rotation` clockwise quarter turns.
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

/// Represents a legal move: a piece, a rotation, and a column where the piece fits between the
/// walls.
///
/// A placement is displayed as the protocol's reply, `R C`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    piece: Piece,
    rotation: u8,
    column: u8,
}

impl Placement {
    /// Creates the move that turns `piece` clockwise `rotation` times and drops it with its
    /// leftmost cell in `column`. Fails if the move is illegal.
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

    /// Creates a move without checking it. The caller must know that the move is legal.
    pub(crate) fn trusted(piece: Piece, rotation: usize, column: usize) -> Placement {
        Placement { piece, rotation: rotation as u8, column: column as u8 }
    }

    /// Returns the piece that is placed.
    pub fn piece(self) -> Piece {
        self.piece
    }

    /// Returns the number of clockwise quarter turns, from 0 to 3.
    pub fn rotation(self) -> usize {
        self.rotation.into()
    }

    /// Returns the column of the piece's leftmost cell.
    pub fn column(self) -> usize {
        self.column.into()
    }

    /// Returns the piece's four cells as `(column, row)`. Columns are those of the board, and rows
    /// count up from the piece's bottom row.
    pub fn cells(self) -> impl Iterator<Item = (usize, usize)> {
        (0..16)
            .map(|cell| (cell / 4, cell % 4))
            .filter(move |&(x, y)| self.shape().padded[COLUMNS + x] >> y & 1 == 1)
            .map(move |(x, y)| (self.column() + x, y))
    }

    /// Returns the board column under column `x` of the shape. An `x` beyond the shape's width
    /// gives its last column, so callers can always loop four times without branching on the width.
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

/// Explains why a rotation and a column do not make a legal [`Placement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The rotation is not from 0 to 3.
    Rotation(i64),
    /// The piece would stick out past a wall.
    Column {
        /// The move asked for this column.
        column: i64,
        /// The piece fits in the columns from 0 to this one, in the move's rotation.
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

//! How people write pieces and moves.

use crate::problems::tetris::piece::{Piece, Placement};

/// The piece with this letter, in either case.
pub fn piece_lettered(letter: &str) -> Option<Piece> {
    let index = ["I", "J", "L", "S", "Z", "T", "O"].iter().position(|known| known.eq_ignore_ascii_case(letter))?;
    Some(Piece::ALL[index])
}

/// `1 (I)`.
pub fn piece_name(piece: Piece) -> String {
    format!("{} ({piece:?})", piece.number())
}

/// `rotation 0, column 7`.
pub fn move_name(placement: Placement) -> String {
    format!("rotation {}, column {}", placement.rotation(), placement.column())
}

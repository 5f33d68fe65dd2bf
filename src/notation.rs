//! The notation in which people write pieces and moves.

use crate::problems::tetris::piece::{Piece, Placement};

/// Returns the piece with this letter, in either case.
pub fn piece_lettered(letter: &str) -> Option<Piece> {
    let index = ["I", "J", "L", "S", "Z", "T", "O"].iter().position(|known| known.eq_ignore_ascii_case(letter))?;
    Some(Piece::ALL[index])
}

/// Names a piece by its number and its letter, as in `1 (I)`.
pub fn piece_name(piece: Piece) -> String {
    format!("{} ({piece:?})", piece.number())
}

/// Names a move in words, as in `rotation 0, column 7`.
pub fn move_name(placement: Placement) -> String {
    format!("rotation {}, column {}", placement.rotation(), placement.column())
}

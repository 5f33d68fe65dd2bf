//! The names that a log may give its values.

/// What a name in a log stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Name {
    Piece,
    Rotation,
    Column,
    /// The number of the round.
    Counter,
    /// The number or seed of the game.
    Game,
}

/// The fields of a move, in the protocol's order.
pub const MOVE: [Name; 3] = [Name::Piece, Name::Rotation, Name::Column];

impl Name {
    /// Recognises a name in any case.
    pub fn of(word: &str) -> Option<Name> {
        match word.to_ascii_lowercase().as_str() {
            "p" | "piece" | "tile" | "shape" => Some(Name::Piece),
            "r" | "rot" | "rotation" | "rotate" | "orientation" => Some(Name::Rotation),
            "c" | "col" | "column" | "x" => Some(Name::Column),
            "round" | "turn" | "step" | "move" => Some(Name::Counter),
            "game" | "seed" => Some(Name::Game),
            _ => None,
        }
    }
}

/// Whether a word names the piece, the rotation or the column.
pub fn names_a_move_field(word: &str) -> bool {
    Name::of(word).is_some_and(|name| MOVE.contains(&name))
}

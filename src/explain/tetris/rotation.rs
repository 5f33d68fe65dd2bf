//! Detects a bot that rotates pieces anticlockwise, by replaying its moves that way.

use crate::problems::tetris::judge::Record;
use crate::problems::tetris::piece::Placement;

/// The replay must leave this many times fewer holes than the real game.
const TIMES_FEWER: u32 = 3;
/// The real game must have at least this many holes, since fewer can come from one careless move.
const FEWEST_HOLES: u32 = 10;

/// Whether the bot seems to rotate anticlockwise. Such a bot soon tops out on a board full of holes, while the board
/// that it believes in is still sound.
pub fn turns_the_wrong_way(record: &Record) -> bool {
    let mut believed = Record::default();
    for &played in &record.moves {
        // Rotations 1 and 3 are equally wide, so the column stays legal.
        believed.push(Placement::trusted(played.piece(), (4 - played.rotation()) % 4, played.column()));
    }
    let holes = record.game.board().holes();
    !believed.game.topped_out() && holes >= FEWEST_HOLES && TIMES_FEWER * believed.game.board().holes() <= holes
}

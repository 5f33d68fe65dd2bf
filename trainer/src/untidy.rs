//! Boards with holes and cliffs, such as weak players leave. A network's own play never makes them.

use tumble::tetris::{Board, Piece, Placement};
use tumble::unstable::player::core::position::Position;
use tumble::unstable::Random;

/// A board from 6 to 16 rows high or a little more, built by a player who looks at only a few moves.
pub fn board(random: &mut Random) -> Board {
    let height = 6 + random.below(11);
    let moves_seen = 3 + random.below(20);
    let mut position = Position::default();
    while position.board.height() < height {
        let placements: Vec<Placement> = random.pick(&Piece::ALL).placements().collect();
        let options = (0..moves_seen).map(|_| position.step(random.pick(&placements)).position);
        position = options.min_by_key(|option| squared_heights(&option.board)).expect("it sees some moves");
    }
    position.board
}

fn squared_heights(board: &Board) -> u32 {
    board.heights().iter().map(|&height| u32::from(height).pow(2)).sum()
}

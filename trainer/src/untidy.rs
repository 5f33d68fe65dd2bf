//! Generates untidy boards, with the holes and cliffs that weak players leave. Training starts some
//! games from these, because a good network's own play never produces them.

use tumble::tetris::{Board, Piece, Placement};
use tumble::unstable::player::core::position::Position;
use tumble::unstable::Random;

/// Returns a random untidy board, from 6 to about 16 rows high. It is built by a player that tries
/// only a few random moves for each piece.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_playable_and_range_from_low_to_high_and_holed() {
        let mut random = Random::new(0);
        let boards: Vec<_> = (0..200).map(|_| board(&mut random)).collect();
        assert!(boards.iter().all(|board| (6..20).contains(&board.height())));
        assert!(boards.iter().any(|board| board.height() < 8));
        assert!(boards.iter().any(|board| board.height() > 15 && board.holes() > 15));
    }
}

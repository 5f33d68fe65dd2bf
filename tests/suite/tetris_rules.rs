//! Tests the Tetris rules, and compares the bitboard with a plain grid of cells.

use crate::support::{data, feed, run, seeded};
use proptest::prelude::*;
use tumble::tetris::{
    Builtin, Deal, Game, GameOver, IllegalMove, Piece, Placement, Player, CEILING, ROUNDS, TIGHT_CEILING,
};
use tumble::unstable::player::core::learned::Learned;
use tumble::unstable::player::core::search::Budget;

/// Implements the rules a second time, as literally as possible and with no regard for speed.
#[derive(Default)]
struct Grid {
    rows: Vec<[bool; 12]>,
    score: u32,
    last_cleared: usize,
}

fn cells(piece: Piece, rotation: usize) -> Vec<(usize, usize)> {
    let picture = ["XXXX", "XXX/..X", "XXX/X..", ".XX/XX.", "XX./.XX", "XXX/.X.", "XX/XX"][piece.number() as usize - 1];
    let mut rows: Vec<Vec<char>> = picture.split('/').map(|row| row.chars().collect()).collect();
    for _ in 0..rotation {
        rows = (0..rows[0].len()).map(|x| rows.iter().rev().map(|row| row[x]).collect()).collect();
    }
    let all = (0..rows[0].len()).flat_map(|x| (0..rows.len()).map(move |y| (x, y)));
    all.filter(|&(x, y)| rows[rows.len() - 1 - y][x] == 'X').collect()
}

impl Grid {
    fn is_filled(&self, x: usize, y: usize) -> bool {
        self.rows.get(y).is_some_and(|row| row[x])
    }

    fn play(&mut self, placement: Placement) {
        let cells = cells(placement.piece(), placement.rotation());
        let left = placement.column();
        let mut bottom = 30;
        while bottom > 0 && cells.iter().all(|&(x, y)| !self.is_filled(left + x, bottom - 1 + y)) {
            bottom -= 1;
        }
        self.rows.resize(40, [false; 12]);
        cells.iter().for_each(|&(x, y)| self.rows[bottom + y][left + x] = true);
        self.rows.retain(|row| row.contains(&false));
        let cleared = 40 - self.rows.len();
        self.score += match (cleared, self.last_cleared) {
            (4, 4) => 12,
            (4, _) => 8,
            _ => cleared as u32,
        };
        self.last_cleared = cleared;
    }
}

/// Plays a move on both `game` and `grid`, and checks that they agree.
fn play_both(game: &mut Game, grid: &mut Grid, placement: Placement) {
    let landing = game.play(placement).unwrap();
    grid.play(placement);
    assert_eq!((landing.cleared() as usize, game.score()), (grid.last_cleared, grid.score));
    let mut holes = 0;
    for x in 0..12 {
        let height = (0..30).rfind(|&y| grid.is_filled(x, y)).map_or(0, |y| y + 1);
        holes += (0..height).filter(|&y| !grid.is_filled(x, y)).count();
        assert_eq!(usize::from(game.board().heights()[x]), height);
        assert!((0..30).all(|y| game.board().is_filled(x, y) == grid.is_filled(x, y)));
    }
    assert_eq!(game.board().holes() as usize, holes);
    assert_eq!(game.topped_out(), (0..12).any(|x| (20..30).any(|y| grid.is_filled(x, y))));
}

fn played(moves: impl IntoIterator<Item = (Piece, i64, i64)>) -> Game {
    let mut game = Game::new();
    let mut grid = Grid::default();
    for (piece, rotation, column) in moves {
        play_both(&mut game, &mut grid, Placement::new(piece, rotation, column).unwrap());
    }
    game
}

/// Returns the moves that stack `layers` upright I pieces in each of `columns`.
fn posts(columns: std::ops::Range<i64>, layers: usize) -> impl Iterator<Item = (Piece, i64, i64)> {
    columns.flat_map(move |column| vec![(Piece::I, 1, column); layers])
}

proptest! {
    #![proptest_config(seeded(100))]

    /// The games mix good moves, which fill rows, with random ones, which make holes and top out.
    #[test]
    fn the_bitboard_agrees_with_the_grid(seed: u64, wildness in 0..40u8, dice: [[(u8, u8, u8); 20]; 15]) {
        // The search is turned off, because it would be slow on such untidy boards.
        let mut player = Learned::new(Builtin::Mini.network(), Budget::plain(1.0, 0, 3.0));
        let mut game = Game::new();
        let mut grid = Grid::default();
        for (piece, &(chance, rotation, column)) in Deal::Uniform.pieces(seed).zip(dice.iter().flatten()) {
            let wild = Placement::new(piece, (rotation % 4).into(), (column % 12).into()).ok();
            let placement = match wild {
Some(wild) if chance < wildness => wild,
_ => player.choose(&game, piece),
};
            play_both(&mut game, &mut grid, placement);
            if game.is_over() {
                break;
            }
        }
    }
}

#[test]
fn a_move_is_legal_exactly_when_it_is_inside_the_walls() {
    for (piece, rotation) in Piece::ALL.into_iter().flat_map(|piece| (0..4).map(move |rotation| (piece, rotation))) {
        let cells = cells(piece, rotation);
        for column in -2..15 {
            let inside = cells.iter().all(|&(x, _)| (0..12).contains(&(column + x as i64)));
            let placed = Placement::new(piece, rotation as i64, column).map(|placement| placement.cells().collect());
            let expected = inside.then(|| cells.iter().map(|&(x, y)| (x + column as usize, y)).collect::<Vec<_>>());
            assert_eq!(placed.ok(), expected);
        }
    }
    assert_eq!(Placement::new(Piece::O, 4, 0), Err(IllegalMove::Rotation(4)));
    assert_eq!(Piece::ALL.map(|piece| piece.placements().count()), [21, 42, 42, 21, 21, 42, 11]);
}

#[test]
fn a_split_clear_keeps_the_row_between() {
    // The second J hangs over the first, which leaves one gap, in the second row.
    let walls = [(Piece::J, 2, 0), (Piece::J, 0, 0)].into_iter().chain(posts(3..12, 1));
    let game = played(walls);
    assert_eq!(game.burned(), 2);
    assert_eq!(game.board().columns(), &[1, 0, 1, 3, 3, 3, 3, 3, 3, 3, 3, 3]);
}

#[test]
fn three_tetrises_in_a_row_score_8_and_12_and_12() {
    let game = played(posts(0..12, 3));
    assert_eq!((game.score(), game.tetrises(), game.bonuses(), game.board().height()), (32, 3, 2, 0));
}

#[test]
fn any_round_between_two_tetrises_loses_the_bonus() {
    let game = played(posts(0..11, 2).chain([(Piece::I, 1, 11), (Piece::O, 0, 0), (Piece::I, 1, 11)]));
    assert_eq!((game.score(), game.bonuses()), (16, 0));
}

#[test]
fn a_clear_saves_a_piece_that_sticks_out() {
    // Everything is 20 high but the last column, so this L reaches row 21 and completes two rows.
    let roof = posts(0..11, 5).chain([(Piece::L, 1, 10)]);
    let game = played(roof);
    assert_eq!((game.topped_out(), game.burned(), game.board().height()), (false, 2, 19));
}

#[test]
fn a_finished_game_is_left_unchanged() {
    let mut game = played(posts(0..1, 6));
    let before = game;
    assert!(game.topped_out() && !played(posts(0..1, 5)).topped_out());
    assert_eq!((game.play(Placement::new(Piece::O, 0, 5).unwrap()), game), (Err(GameOver), before));

    let mut game = Game::new();
    let flat = (0..).map(|round| Placement::new(Piece::I, 0, round % 3 * 4).unwrap());
    assert_eq!(flat.take_while(|&placement| game.play(placement).is_ok()).count(), ROUNDS as usize);
    assert_eq!((game.score(), game.topped_out()), (3_333, false));
}

#[test]
fn the_statements_example_ends_in_round_19() {
    let ran = feed("tumble tetris explain", data("tetris-example.txt")).exits(0);
    ran.says(&[&data("tetris-example.grid"), "Score 0 in 19 rounds, topped out"]);
}

/// Computes the best expected score in a relaxed game that tracks only the number of filled cells.
/// `docs/tetris.md` explains why that is a ceiling.
#[test]
fn the_ceilings_follow_from_the_rules() {
    // A board with no full row holds at most 11 cells in each of its 20 rows.
    const ROOM: usize = 220;
    // `ahead` holds the points still to come, indexed by the number of cells and by whether the
    // last round was a tetris.
    let mut ahead = [[0.0f64; 2]; ROOM + 1];
    for _ in 0..ROUNDS {
        let later = ahead;
        let after = |cells: usize, rows: usize, points: f64| {
            let left = (cells + 4).checked_sub(12 * rows)?;
            Some(points + later.get(left).map_or(0.0, |values| values[usize::from(rows == 4)]))
        };
        for cells in (0..=ROOM).step_by(4) {
            let any_piece = (0..4).filter_map(|rows| after(cells, rows, rows as f64)).fold(0.0, f64::max);
            ahead[cells] = [8.0, 12.0]
                .map(|points| (6.0 * any_piece + any_piece.max(after(cells, 4, points).unwrap_or(0.0))) / 7.0);
        }
    }
    assert_eq!((format!("{:.1}", ahead[0][0]), ahead[0][0].ceil() as u32), ("7065.9".into(), TIGHT_CEILING));
    assert_eq!(ROUNDS * 4 / 12 * 15 / 7, CEILING);
}

/// The expected pieces were computed from the description in `docs/formats.md`, with a separate
/// implementation of ChaCha8.
#[test]
fn seeds_name_the_same_pieces_for_ever() {
    for (options, pieces) in [
        ("--seed 0", "767652546313427764136"),
        ("--seed 1", "674534644534436257672"),
        ("--seed 18446744073709551615", "666523475445461142356"),
        ("--deal bag", "312654716723456173254"),
    ] {
        assert_eq!(run(&format!("tumble tetris gen --rounds 21 {options}")).ok().replace('\n', ""), pieces);
    }
}

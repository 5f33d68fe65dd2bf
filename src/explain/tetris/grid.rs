//! Draws the board as the statement does, with each cell showing the piece that filled it.

use crate::explain::scene::Colour;
use crate::problems::tetris::board::{Board, Landing, USABLE_ROWS};
use crate::problems::tetris::game::Game;
use crate::problems::tetris::piece::{Piece, Placement, COLUMNS};
use crate::text::{count, figure, BOLD};
use anstyle::{Ansi256Color, Style};
use std::fmt;

pub const ROWS: usize = USABLE_ROWS + 4;

/// Each piece's colour, as RGB for pictures and as an ANSI 256-colour code for terminals.
const COLOURS: [(Colour, u8); 7] = [
    ([0x3c, 0xc7, 0xe0], 44),
    ([0x4f, 0x7d, 0xf0], 69),
    ([0xf0, 0x9a, 0x3e], 208),
    ([0x5b, 0xc2, 0x6a], 77),
    ([0xe8, 0x5d, 0x5d], 203),
    ([0xb0, 0x6f, 0xe0], 135),
    ([0xe8, 0xcc, 0x45], 220),
];

pub fn colour(piece: Piece) -> Colour {
    COLOURS[piece.index()].0
}

pub fn terminal_colour(piece: Piece) -> Style {
    Ansi256Color(COLOURS[piece.index()].1).on_default()
}

/// Returns a game's score and totals in one line.
pub fn headline(game: &Game) -> String {
    let score = figure(game.score(), 0);
    let rounds = count(game.rounds(), "round", "rounds");
    let ending = if game.topped_out() { ", topped out" } else { "" };
    let tetrises = count(game.tetrises(), "tetris", "tetrises");
    let bonuses = count(game.bonuses(), "bonus", "bonuses");
    let burned = count(game.burned(), "line", "lines");
    format!("{BOLD}Score {score}{BOLD:#} in {rounds}{ending}: {tetrises}, {bonuses}, {burned} burned")
}

/// Returns the cells where a move would come to rest on `board`, as (column, row).
pub fn landing_cells(board: &Board, placement: Placement) -> Vec<(usize, usize)> {
    let row = usize::from(board.landing_row(placement));
    placement.cells().map(|(x, y)| (x, row + y)).collect()
}

/// A board drawn in text.
pub struct Picture {
    pub caption: String,
    /// The rows, from the top down.
    pub rows: Vec<String>,
}

/// Lays out pictures of the same height in a row, each under its caption.
pub fn side_by_side(pictures: &[Picture]) -> String {
    const GAP: &str = "    ";
    let captions: Vec<_> = pictures.iter().map(|picture| format!("{:<COLUMNS$}", picture.caption)).collect();
    let mut text = format!("{}\n", captions.join(GAP).trim_end());
    for y in 0..pictures.first().map_or(0, |picture| picture.rows.len()) {
        let rows: Vec<_> = pictures.iter().map(|picture| picture.rows[y].as_str()).collect();
        text += &format!("{}\n", rows.join(GAP));
    }
    text
}

/// A game that also remembers which piece filled each cell. All the rules are left to [`Game`].
#[derive(Clone, Default)]
pub struct Grid {
    game: Game,
    /// The rows, from the floor up.
    rows: [[Option<Piece>; COLUMNS]; ROWS],
}

impl Grid {
    pub fn after(moves: &[Placement]) -> Grid {
        let mut grid = Grid::default();
        for &placement in moves {
            grid.play(placement);
        }
        grid
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Plays a move, or returns `None` if the game is over.
    pub fn play(&mut self, placement: Placement) -> Option<Landing> {
        let landing = self.game.play(placement).ok()?;
        for (x, y) in placement.cells() {
            self.rows[landing.row() + y][x] = Some(placement.piece());
        }
        for row in (0..ROWS).rev().filter(|row| landing.full_rows() >> row & 1 == 1) {
            self.rows[row..].rotate_left(1);
            self.rows[ROWS - 1] = [None; COLUMNS];
        }
        Some(landing)
    }

    /// Returns the cells where a move would come to rest, as (column, row).
    pub fn target(&self, placement: Placement) -> Vec<(usize, usize)> {
        landing_cells(self.game.board(), placement)
    }

    /// Draws the rows from the top down. `draw` makes a cell's text from its column, row and piece.
    pub fn lines(&self, draw: impl Fn(usize, usize, Option<Piece>) -> String) -> Vec<String> {
        (0..ROWS).rev().map(|y| (0..COLUMNS).map(|x| draw(x, y, self.rows[y][x])).collect()).collect()
    }

    /// Draws each cell as its piece's number, as the statement does, with `@` where the `marked` move would come to
    /// rest.
    pub fn digits(&self, marked: Option<Placement>) -> Vec<String> {
        let target = marked.map(|placement| self.target(placement)).unwrap_or_default();
        self.lines(|x, y, piece| match piece {
            _ if target.contains(&(x, y)) => "@".to_string(),
            Some(piece) => format!("{0}{1}{0:#}", terminal_colour(piece), piece.number()),
            None => ".".to_string(),
        })
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.digits(None).iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

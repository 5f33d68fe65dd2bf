//! The board with each cell's piece, as the statement draws it.

use crate::explain::scene::Colour;
use crate::problems::tetris::board::{Landing, USABLE_ROWS};
use crate::problems::tetris::game::Game;
use crate::problems::tetris::piece::{Piece, Placement, COLUMNS};
use crate::text::{count, figure, BOLD};
use anstyle::{Ansi256Color, Style};
use std::fmt;

pub const ROWS: usize = USABLE_ROWS + 4;

/// Each piece's colour, in pictures and on a terminal.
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
    COLOURS[usize::from(piece.number()) - 1].0
}

pub fn terminal_colour(piece: Piece) -> Style {
    Ansi256Color(COLOURS[usize::from(piece.number()) - 1].1).on_default()
}

/// A game's score and tallies in one line.
pub fn headline(game: &Game) -> String {
    let rounds = count(game.rounds(), "round", "rounds");
    let tetrises = count(game.tetrises(), "tetris", "tetrises");
    let (bonuses, burned) = (count(game.bonuses(), "bonus", "bonuses"), count(game.burned(), "line", "lines"));
    let ending = if game.topped_out() { ", topped out" } else { "" };
    format!(
        "{BOLD}Score {}{BOLD:#} in {rounds}{ending}: {tetrises}, {bonuses}, {burned} burned",
        figure(game.score(), 0)
    )
}

/// The cells where a move would come to rest in `game`, as (column, row).
pub fn landing_cells(game: &Game, placement: Placement) -> Vec<(usize, usize)> {
    let landing = { *game }.play(placement);
    landing.iter().flat_map(|landing| placement.cells().map(|(x, y)| (x, y + landing.row()))).collect()
}

/// Boards of one height in a row, each under its caption.
pub fn side_by_side(boards: &[(String, Vec<String>)]) -> String {
    const GAP: &str = "    ";
    let captions: Vec<_> = boards.iter().map(|(caption, _)| format!("{caption:<COLUMNS$}")).collect();
    let line = |y: usize| boards.iter().map(|(_, rows)| rows[y].as_str()).collect::<Vec<_>>().join(GAP) + "\n";
    let height = boards.first().map_or(0, |(_, rows)| rows.len());
    format!("{}\n{}", captions.join(GAP).trim_end(), (0..height).map(line).collect::<String>())
}

/// A game that remembers which piece filled each cell. The game alone decides what happens.
#[derive(Clone, Default)]
pub struct Grid {
    game: Game,
    /// From the floor up.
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

    /// None if the game is over.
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

    /// The cells where a move would come to rest, as (column, row).
    pub fn target(&self, placement: Placement) -> Vec<(usize, usize)> {
        landing_cells(&self.game, placement)
    }

    /// From the top down, each cell drawn by `draw` from its column, row and piece.
    pub fn lines(&self, draw: impl Fn(usize, usize, Option<Piece>) -> String) -> Vec<String> {
        (0..ROWS).rev().map(|y| (0..COLUMNS).map(|x| draw(x, y, self.rows[y][x])).collect()).collect()
    }

    /// The statement's digits, with `@` where a move would come to rest.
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

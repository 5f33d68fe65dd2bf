//! The command `tumble tetris best`.

use super::options::{player_names, Playing};
use crate::cli::exit::Exit;
use crate::cli::files::print;
use crate::cli::input::{Input, Source};
use crate::explain::tetris::ranking::Ranking;
use crate::notation::piece_lettered;
use crate::plain_text::read_text;
use crate::player::advice::{rank, ADVISER};
use crate::problems::tetris::board::Board;
use crate::problems::tetris::game::{Game, ROUNDS};
use crate::problems::tetris::piece::Piece;
use anyhow::{ensure, Context, Result};
use clap::value_parser;

const LARGEST_MIB: u64 = 1;

/// Rank every move on a board, and draw the best few
#[derive(clap::Args)]
#[command(
    after_help = "\
Write the board with one row on each line, the top row first, and twelve cells in a row.
The characters `.`, `_` and `0` are empty cells, and any other character is a filled one.

Examples:
  tumble tetris best --piece T board.txt
  echo '####..#####.' | tumble tetris best --piece 7 --json",
    mut_arg("player", |player| {
        player.help("A built-in player that has a network [default: fast, as in `explain`]").value_parser(player_names(|it| it.budget().is_some()))
    }),
)]
pub struct Best {
    #[command(flatten)]
    board: Input,
    /// The piece to place: 1 to 7, or I, J, L, S, Z, T or O
    #[arg(long, value_name = "P", value_parser = piece)]
    piece: Piece,
    /// The number of the round; late in a game, a top-out loses less
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=i64::from(ROUNDS)))]
    round: u32,
    /// Assume that the previous round was a tetris, so that another earns the bonus
    #[arg(long)]
    after_tetris: bool,
    #[command(flatten)]
    playing: Playing,
    /// Print the moves as JSON
    #[arg(long)]
    json: bool,
}

fn piece(name: &str) -> Result<Piece, &'static str> {
    let piece = name.parse().ok().and_then(Piece::from_number).or_else(|| piece_lettered(name));
    piece.ok_or("expected a number from 1 to 7, or one of the letters I, J, L, S, Z, T and O")
}

fn read_board(source: Source) -> Result<Board> {
    let text = read_text(source, LARGEST_MIB)?;
    ensure!(!text.trim().is_empty(), "line 1: found nothing, expected a board; the empty one is ............");
    Ok(Board::from_rows(text.lines())?)
}

impl Best {
    pub fn run(mut self) -> Result<Exit> {
        self.playing.player.get_or_insert(ADVISER);
        let house = self.playing.load()?;
        let player = house.learned().context("it is not a learned player")?;
        let game = Game::resumed(self.board.read(read_board)?, self.round - 1, self.after_tetris);
        let ranking = Ranking::new(&game, &rank(player, &game, self.piece));
        if self.json {
            return print(serde_json::to_string(&ranking)? + "\n");
        }
        print(ranking)
    }
}

//! Shows the ranked moves on one board, as text or as JSON.

use super::analysis::LEAST_REGRET;
use super::grid::{landing_cells, side_by_side, Picture};
use super::kind::Kind;
use super::points::rounded;
use super::round::reply;
use super::sentences::TWO_PRICES;
use crate::notation::piece_name;
use crate::player::advice::RankedMove;
use crate::player::core::position::Position;
use crate::problems::tetris::game::Game;
use crate::problems::tetris::piece::{Placement, COLUMNS};
use crate::text::{count, figure, table, BOLD};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

const DRAWN: usize = 4;

#[derive(Serialize)]
pub struct Ranking {
    #[serde(skip)]
    position: Position,
    /// The moves, the best first.
    moves: Vec<Move>,
}

#[derive(Serialize)]
struct Move {
    #[serde(flatten, serialize_with = "reply")]
    placement: Placement,
    #[serde(serialize_with = "rounded")]
    loses: f64,
}

impl Ranking {
    /// Takes the ranked moves for `game`. `moves` must not be empty, and must have the best first.
    pub fn new(game: &Game, moves: &[RankedMove]) -> Ranking {
        let moves = moves.iter().map(|&RankedMove { placement, loses }| Move { placement, loses }).collect();
        Ranking { position: Position::of(game), moves }
    }

    /// Draws a move on the stack, with four rows of room above.
    fn picture(&self, placement: Placement) -> Picture {
        let board = &self.position.board;
        let target = landing_cells(board, placement);
        let cell = |x, y| {
            if target.contains(&(x, y)) {
                format!("{BOLD}@{BOLD:#}")
            } else if board.is_filled(x, y) {
                "#".into()
            } else {
                ".".into()
            }
        };
        let rows = (0..board.height() + 4).rev().map(|y| (0..COLUMNS).map(|x| cell(x, y)).collect());
        Picture { caption: format!("R C = {placement}"), rows: rows.collect() }
    }

    fn remarks(&self, &Move { placement, loses }: &Move) -> String {
        let step = self.position.step(placement);
        let (kind, _) = Kind::of(&self.position, placement, self.moves[0].placement);
        let mut remarks = Vec::new();
        if step.cleared > 0 {
            remarks.push(format!("clears {}", count(step.cleared, "row", "rows")));
        }
        if step.topped_out {
            remarks.push("tops out".into());
        } else if loses >= LEAST_REGRET && kind != Kind::Other {
            remarks.push(kind.name().into());
        }
        remarks.join(", ")
    }
}

impl Display for Ranking {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let piece = piece_name(self.moves[0].placement.piece());
        writeln!(f, "{BOLD}The best moves for piece {piece}{BOLD:#}, marked @ where it lands")?;
        let pictures: Vec<_> = self.moves.iter().take(DRAWN).map(|ranked| self.picture(ranked.placement)).collect();
        let mut rows = vec![["rank", "rotation", "column", "points lost"].map(String::from).to_vec()];
        for (index, ranked) in self.moves.iter().enumerate() {
            rows.push(vec![
                (index + 1).to_string(),
                ranked.placement.rotation().to_string(),
                ranked.placement.column().to_string(),
                figure(ranked.loses, 2),
                self.remarks(ranked),
            ]);
        }
        writeln!(f, "{}\n{}\n{TWO_PRICES}", side_by_side(&pictures), table(">>>><", &rows))
    }
}

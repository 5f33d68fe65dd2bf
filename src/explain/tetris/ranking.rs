//! The moves on one board, as text.

use super::critic::LEAST_REGRET;
use super::grid::{landing_cells, side_by_side};
use super::kind::Kind;
use crate::player::advice::RankedMove;
use crate::player::core::position::Position;
use crate::problems::tetris::game::Game;
use crate::problems::tetris::piece::COLUMNS;
use crate::text::{count, figure, table, BOLD};
use crate::typed::piece_name;
use std::fmt::{self, Display, Formatter};

const DRAWN: usize = 4;

pub struct Ranking<'a> {
    pub game: &'a Game,
    /// The best first. There is at least one.
    pub moves: &'a [RankedMove],
}

impl Ranking<'_> {
    /// The stack and the room above it that a piece can take.
    fn picture(&self, ranked: &RankedMove) -> (String, Vec<String>) {
        let (board, target) = (self.game.board(), landing_cells(self.game, ranked.placement));
        let cell = |x, y| match board.is_filled(x, y) {
            _ if target.contains(&(x, y)) => format!("{BOLD}@{BOLD:#}"),
            true => "#".into(),
            false => ".".into(),
        };
        let rows = (0..board.height() + 4).rev().map(|y| (0..COLUMNS).map(|x| cell(x, y)).collect());
        (format!("R C = {}", ranked.placement), rows.collect())
    }
}

impl Display for Ranking<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (position, best) = (Position::of(self.game), self.moves[0].placement);
        writeln!(f, "{BOLD}The best moves for piece {}{BOLD:#}, marked @ where it lands", piece_name(best.piece()))?;
        let pictures: Vec<_> = self.moves.iter().take(DRAWN).map(|ranked| self.picture(ranked)).collect();
        let mut rows = vec![["rank", "rotation", "column", "points lost"].map(String::from).to_vec()];
        for (rank, &RankedMove { placement, loses }) in (1..).zip(self.moves) {
            let step = position.step(placement);
            let remarks = [
                (step.cleared > 0).then(|| format!("clears {}", count(step.cleared, "row", "rows"))),
                step.topped_out.then(|| "tops out".into()),
                Some(Kind::of(&position, placement, best))
                    .filter(|&kind| kind != Kind::Other && loses >= LEAST_REGRET.into() && !step.topped_out)
                    .map(|kind| kind.name().into()),
            ];
            let remarks = remarks.into_iter().flatten().collect::<Vec<String>>().join(", ");
            let [rank, rotation, column] = [rank, placement.rotation(), placement.column()].map(|n| n.to_string());
            rows.push(vec![rank, rotation, column, figure(loses, 2), remarks]);
        }
        write!(f, "{}\n{}", side_by_side(&pictures), table(">>>><", &rows))
    }
}

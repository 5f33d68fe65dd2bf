//! A review as one self-contained web page.

use super::grid::{colour, Grid, ROWS};
use super::losses::losses;
use super::review::{Opinion, Review};
use crate::explain::scene::hex;
use crate::problems::tetris::board::{COLUMNS, USABLE_ROWS};
use crate::problems::tetris::piece::{Piece, Placement};
use serde_json::{json, Value};

const PAGE: &str = include_str!("../../../assets/review/page.html");
const STYLE: &str = include_str!("../../../assets/review/page.css");
const SCRIPT: &str = include_str!("../../../assets/review/page.js");

/// The page is told where every piece lands and which rows vanish, so it holds none of the rules.
fn round(grid: &mut Grid, opinion: &Opinion) -> Value {
    let shown = |placement: Placement| {
        let cells: Vec<_> = grid.target(placement).iter().map(|(x, y)| y * COLUMNS + x).collect();
        json!({ "reply": placement.to_string(), "cells": cells })
    };
    let (played, preferred) =
        (shown(opinion.played), (opinion.preferred != opinion.played).then(|| shown(opinion.preferred)));
    let full_rows = grid.play(opinion.played).map_or(0, |landing| landing.full_rows());
    json!({
        "piece": opinion.played.piece().number(),
        "played": played,
        "preferred": preferred,
        "regret": (f64::from(opinion.regret) * 100.0).round() / 100.0,
        "fullRows": full_rows,
        "score": grid.game().score(),
        "height": grid.game().board().height(),
    })
}

/// The page for a file named `title`, which opens at round `start` or else at the end.
pub fn page(review: &Review, title: &str, start: Option<usize>) -> String {
    let mut grid = Grid::default();
    let data = json!({
        "title": title,
        "notes": review.transcript.notes,
        "ending": review.ending(),
        "columns": COLUMNS,
        "rows": ROWS,
        "usableRows": USABLE_ROWS,
        "colours": Piece::ALL.map(|piece| hex(colour(piece))),
        "losses": losses(&review.transcript.record.moves),
        "mistakes": review.mistakes(50).iter().map(|mistake| mistake.round).collect::<Vec<_>>(),
        "rounds": review.opinions.iter().map(|opinion| round(&mut grid, opinion)).collect::<Vec<_>>(),
        "start": start,
    });
    // With no "<" the data cannot close its element, and it goes in last so that it is never searched.
    let data = data.to_string().replace('<', "\\u003c");
    PAGE.replacen("/*STYLE*/", STYLE, 1).replacen("/*SCRIPT*/", SCRIPT, 1).replacen("/*DATA*/", &data, 1)
}

//! A review as one self-contained web page.

use super::grid::{colour, Grid, ROWS};
use super::json::rounded;
use super::kind::Kind;
use super::overview::{Habit, Overview};
use super::review::{price, Phase, Review, Round};
use crate::explain::scene::hex;
use crate::problems::tetris::board::USABLE_ROWS;
use crate::problems::tetris::piece::{Piece, Placement, COLUMNS};
use crate::text::figure;
use crate::typed::{move_name, piece_name};
use serde_json::{json, Value};

const PAGE: &str = include_str!("../../../assets/review/page.html");
const STYLE: &str = include_str!("../../../assets/review/page.css");
const SCRIPT: &str = include_str!("../../../assets/review/page.js");
const WORST_MOVES: usize = 50;
const FATAL_HABITS: usize = 3;

/// The page is told where every piece lands and which rows vanish, so it holds none of the rules.
fn round(review: &Review, grid: &mut Grid, round: &Round) -> Value {
    let cells = |placement: Placement| grid.target(placement).iter().map(|(x, y)| y * COLUMNS + x).collect::<Vec<_>>();
    let played = cells(round.played);
    let preferred = if round.preferred == round.played { Vec::new() } else { cells(round.preferred) };
    let piece = piece_name(round.played.piece());
    let full_rows = grid.play(round.played).map_or(0, |landing| landing.full_rows());
    json!({
        "piece": round.played.piece().number(),
        "played": played,
        "preferred": preferred,
        "text": format!("Piece {piece}: {}. {}", move_name(round.played), review.comment(round)),
        "group": round.kind().map(|kind| group(kind, round.phase)),
        "luck": rounded(round.luck),
        "fullRows": full_rows,
        "score": grid.game().score(),
        "height": grid.game().board().height(),
    })
}

/// The name of the mistakes that the reader can step through together.
fn group(kind: Kind, phase: Phase) -> String {
    match phase {
        Phase::Calm => kind.name().into(),
        Phase::Danger => "in a danger that it survived".into(),
        Phase::Trouble => format!("{}, before the top-out", kind.name()),
    }
}

/// A line of a table, perhaps with a round to look at.
fn entry(points: String, text: &str, round: Option<usize>) -> Value {
    json!({ "points": points, "text": text, "round": round })
}

/// A line that leads to one of a habit's mistakes, and from there to the others.
fn habit_entry(points: String, habit: &Habit, example: &Round) -> Value {
    let mut entry =
        entry(points, &format!("{} \u{d7}{}", habit.kind.name(), figure(habit.moves, 0)), Some(example.number));
    entry["group"] = group(habit.kind, example.phase).into();
    entry
}

/// The page, which opens at round `start` or else at the end.
pub fn page(review: &Review, start: Option<usize>) -> String {
    let overview = Overview::of(std::slice::from_ref(review));
    let ledger = overview.ledger().into_iter().map(|(cause, points)| entry(figure(points, 0), cause, None));
    let habits = overview.habits.iter().map(|habit| habit_entry(price(habit.points), habit, habit.typical()[0].1));
    let fatal =
        overview.fatal_habits.iter().map(|habit| habit_entry(review.blame(habit.points), habit, habit.worst().1));
    let findings = review.findings().into_iter().map(|(round, text)| entry(String::new(), &text, Some(round)));
    let mistakes = review.mistakes().into_iter().filter(|round| round.phase != Phase::Trouble).take(WORST_MOVES);
    let mistakes =
        mistakes.filter_map(|round| Some(entry(price(round.points), round.kind()?.name(), Some(round.number))));
    let mut grid = Grid::default();
    let data = json!({
        "title": review.name,
        "notes": review.notes(),
        "ending": review.ending(),
        "endsInFault": review.transcript.unplaced().is_some(),
        "columns": COLUMNS,
        "rows": ROWS,
        "usableRows": USABLE_ROWS,
        "pieces": Piece::ALL.map(|piece| json!({ "name": piece_name(piece), "colour": hex(colour(piece)) })),
        "standing": overview.standing(),
        "habitsTitle": overview.habits_title(),
        "trouble": review.top_out.map(|top_out| top_out.trouble_began),
        "advice": overview.advice(),
        "tables": {
            "ledger": ledger.collect::<Value>(),
            "habits": habits.collect::<Value>(),
            "findings": findings.chain(fatal.take(FATAL_HABITS)).collect::<Value>(),
            "mistakes": mistakes.collect::<Value>(),
        },
        "rounds": review.rounds.iter().map(|each| round(review, &mut grid, each)).collect::<Value>(),
        "start": start,
    });
    // With no "<" the data cannot close its element, and it goes in last so that it is never searched.
    let data = data.to_string().replace('<', "\\u003c");
    PAGE.replacen("/*STYLE*/", STYLE, 1).replacen("/*SCRIPT*/", SCRIPT, 1).replacen("/*DATA*/", &data, 1)
}

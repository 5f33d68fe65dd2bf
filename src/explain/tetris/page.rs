//! Writes a review as one self-contained web page. `assets/review/page.js` declares the same types.

use super::grid::{colour, Grid, ROWS};
use super::kind::Kind;
use super::report::Report;
use super::review::{Review, WORST_MOVES};
use super::round::Round;
use super::sentences;
use super::summary::Findings;
use crate::explain::scene::hex;
use crate::notation::{move_name, piece_name};
use crate::problems::tetris::board::USABLE_ROWS;
use crate::problems::tetris::piece::{Piece, Placement, COLUMNS};
use serde::Serialize;
use std::collections::BTreeMap;

const PAGE: &str = include_str!("../../../assets/review/page.html");
const STYLE: &str = include_str!("../../../assets/review/page.css");
const SCRIPT: &str = include_str!("../../../assets/review/page.js");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Page<'a> {
    title: &'a str,
    notes: Vec<String>,
    ending: String,
    fault: Option<Fault>,
    columns: usize,
    rows: usize,
    usable_rows: usize,
    pieces: [PieceStyle; 7],
    trouble: Option<usize>,
    report: Report,
    two_prices: &'static str,
    how_to_search: String,
    /// The rounds of all the mistakes, the costliest first.
    worst_first: Vec<usize>,
    groups: Vec<Group>,
    frames: Vec<Frame>,
    start: Option<usize>,
}

#[derive(Serialize)]
struct PieceStyle {
    name: String,
    colour: String,
}

/// The piece that got a bad reply, or none.
#[derive(Serialize)]
struct Fault {
    piece: u8,
    /// The cells in which the page draws the piece.
    cells: Vec<usize>,
    text: String,
}

/// The mistakes of one kind, which the reader can step through.
#[derive(Serialize)]
struct Group {
    name: &'static str,
    remedy: &'static str,
    rounds: Vec<usize>,
}

/// One round. The script is told where the piece lands and which rows vanish, so it needs none of the rules.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    piece: u8,
    played: Vec<usize>,
    /// The cells of the preferred move, or none if that is the move played.
    preferred: Vec<usize>,
    text: String,
    /// Whether the full search would say the same.
    is_final: bool,
    luck: Option<f32>,
    full_rows: u32,
    score: u32,
    height: usize,
}

/// Returns the page of the first game, which opens at round `start` or else at the end.
pub fn page(findings: &Findings, start: Option<usize>) -> serde_json::Result<String> {
    let review = &findings.games[0];
    let mut grid = Grid::default();
    let page = Page {
        title: &review.file,
        notes: sentences::notes(review),
        ending: sentences::ending(review),
        fault: review.transcript.unplaced().map(fault),
        columns: COLUMNS,
        rows: ROWS,
        usable_rows: USABLE_ROWS,
        pieces: Piece::ALL.map(|piece| PieceStyle { name: piece_name(piece), colour: hex(colour(piece)) }),
        trouble: review.top_out.map(|top_out| top_out.trouble_began),
        report: Report::of(findings, WORST_MOVES),
        two_prices: sentences::TWO_PRICES,
        how_to_search: sentences::how_to_search(review),
        worst_first: review.mistakes().iter().map(|round| round.number).collect(),
        groups: groups(review),
        frames: review.rounds.iter().map(|round| frame(round, &mut grid)).collect(),
        start,
    };
    // Without a "<", the data cannot close its script element. It is inserted last, so that no placeholder in a user's
    // text is replaced.
    let data = serde_json::to_string(&page)?.replace('<', "\\u003c");
    Ok(PAGE.replacen("/*STYLE*/", STYLE, 1).replacen("/*SCRIPT*/", SCRIPT, 1).replacen("/*DATA*/", &data, 1))
}

/// Plays `round` on `grid`, and returns its frame.
fn frame(round: &Round, grid: &mut Grid) -> Frame {
    let cells = |placement: Placement| grid.target(placement).iter().map(|(x, y)| y * COLUMNS + x).collect();
    let played = cells(round.played);
    let preferred = if round.preferred == round.played { Vec::new() } else { cells(round.preferred) };
    let full_rows = grid.play(round.played).map_or(0, |landing| landing.full_rows());
    let piece = piece_name(round.played.piece());
    Frame {
        piece: round.played.piece().number(),
        played,
        preferred,
        text: format!("Piece {piece}: {}. {}", move_name(round.played), sentences::comment(round)),
        is_final: round.evaluation.is_final(),
        luck: round.luck.map(|luck| luck as f32),
        full_rows,
        score: grid.game().score(),
        height: grid.game().board().height(),
    }
}

/// Draws the piece as it was dealt, in the middle of the rows above the stack.
fn fault(piece: Piece) -> Fault {
    let cells = Placement::trusted(piece, 0, COLUMNS / 2 - 2).cells().map(|(x, y)| (USABLE_ROWS + 1 + y) * COLUMNS + x);
    let text = format!("Piece {}, drawn at the top in rotation 0, was not placed.", piece_name(piece));
    Fault { piece: piece.number(), cells: cells.collect(), text }
}

fn groups(review: &Review) -> Vec<Group> {
    let mut rounds = BTreeMap::<Kind, Vec<usize>>::new();
    for round in &review.rounds {
        if let Some(kind) = round.grade.kind() {
            rounds.entry(kind).or_default().push(round.number);
        }
    }
    rounds.into_iter().map(|(kind, rounds)| Group { name: kind.name(), remedy: kind.remedy(), rounds }).collect()
}

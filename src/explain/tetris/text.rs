//! Lays out reviews for a terminal.

use super::advice::Advice;
use super::grid::{headline, side_by_side, Grid, Picture};
use super::habit::Example;
use super::report::{Report, Section};
use super::review::{Review, Turn};
use super::sentences;
use super::summary::Findings;
use crate::notation::piece_name;
use crate::problems::tetris::game::Game;
use crate::problems::tetris::piece::{Piece, COLUMNS};
use crate::text::{count, figure, table, BOLD};

const WORST_MOVES: usize = 5;

/// Shows one game in full, or the mean of several.
pub fn findings(findings: &Findings) -> String {
    let summary = &findings.summary;
    let heading = match findings.only_game() {
        Some(review) => one_game(review),
        None => {
            format!(
                "{BOLD}{}, mean score {}{BOLD:#}\n",
                count(summary.games, "game", "games"),
                figure(summary.score, 1)
            )
        }
    };
    let report = Report::of(findings, WORST_MOVES);
    let sections = [&report.lost, &report.ending, &report.habits, &report.worst_moves];
    let arguments = |Example { argument, round, .. }: &Example| match findings.only_game() {
        Some(_) => format!("--round {round}"),
        None => format!("{argument} --round {round}"),
    };
    let body: String = sections.into_iter().map(|each| section(each, arguments)).collect();
    let conclusion = report.conclusion.map_or(String::new(), |conclusion| format!("\n{BOLD}{conclusion}{BOLD:#}\n"));
    if summary.advice == Some(Advice::TurnClockwise) {
        return heading + &conclusion + &body;
    }
    heading + &body + &conclusion
}

fn one_game(review: &Review) -> String {
    let grid = Grid::after(&review.transcript.record.moves);
    let mut text = format!("{grid}{}\n{}\n", headline(review.game()), sentences::ending(review));
    for note in sentences::notes(review) {
        text += &format!("  {note}\n");
    }
    text
}

/// Shows one section. `arguments` returns the command-line arguments with which `explain` shows an example.
fn section(section: &Section, arguments: impl Fn(&Example) -> String) -> String {
    if section.sentences.is_empty() && section.rows.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{BOLD}{}{BOLD:#}\n", section.title);
    for sentence in &section.sentences {
        text += &format!("  {}\n", sentence.text);
    }
    let mut lines = Vec::new();
    if !section.rows.is_empty() {
        lines.extend(section.headings.map(|headings| headings.map(String::from).to_vec()));
    }
    for row in &section.rows {
        let mut cells = vec![row.points.clone(), row.moves.clone(), row.text.clone()];
        if row.examples.is_empty() {
            lines.push(cells.clone());
        }
        for example in &row.examples {
            cells.extend([arguments(example), example.measure.map_or(String::new(), |measure| measure.to_string())]);
            lines.push(cells);
            cells = vec![String::new(); 3];
        }
    }
    text + &table(">><<<", &lines)
}

/// Shows one round, with the move played beside the preferred move.
pub fn turn(review: &Review, turn: &Turn) -> String {
    let moves = &review.transcript.record.moves;
    let round = match *turn {
        Turn::Played(round) => round,
        Turn::Failed { round, piece, .. } => {
            let title = format!("{BOLD}Round {round}{BOLD:#}, piece {}", piece_name(piece));
            let ending = sentences::ending(review);
            return format!("{title}\n{}{ending}\n{}", Grid::after(moves), how_to_rank(review.game(), piece));
        }
    };
    let mut grid = Grid::after(&moves[..round.number - 1]);
    let before = *grid.game();
    let piece = round.played.piece();
    let mut text =
        format!("{BOLD}Round {}{BOLD:#}, piece {}, marked @ where it lands\n", round.number, piece_name(piece));
    let picture =
        |word, placement| Picture { caption: format!("{word} {placement}"), rows: grid.digits(Some(placement)) };
    text += &side_by_side(&[picture("played", round.played), picture("preferred", round.preferred)]);
    text += &format!("{}\n", sentences::comment(round));
    if let Some(kind) = round.grade.kind() {
        text += &format!("{}\n", kind.remedy());
    }
    grid.play(round.played);
    text += &format!("{}; height {}\n", headline(grid.game()), grid.game().board().height());
    if round.grade.kind().is_some() {
        text += &format!("{}\n", sentences::TWO_PRICES);
    }
    text + &how_to_rank(&before, piece)
}

/// Gives the command that ranks the moves in a game's next round. It draws cells as `X`, which needs no quotes in a
/// shell.
fn how_to_rank(game: &Game, piece: Piece) -> String {
    let board = game.board();
    let row = |y| (0..COLUMNS).map(|x| if board.is_filled(x, y) { 'X' } else { '.' }).collect::<String>();
    let rows: Vec<_> = (0..board.height().max(1)).rev().map(row).collect();
    let bonus = if game.after_tetris() { " --after-tetris" } else { "" };
    let best = format!("tumble tetris best --piece {} --round {}{bonus}", piece.number(), game.rounds() + 1);
    format!("To rank every move:\n  printf '%s\\n' {} | {best}\n", rows.join(" "))
}

//! Reviews, laid out for a terminal.

use super::grid::{headline, side_by_side, Grid, Picture};
use super::habit::Example;
use super::report::{against, Report, Section};
use super::review::{Review, Turn};
use super::story;
use super::summary::Findings;
use crate::notation::piece_name;
use crate::text::{count, figure, shell_word, table, BOLD};
use std::collections::BTreeMap;

const WORST_MOVES: usize = 5;

/// One game in full, or the mean of several.
pub fn findings(findings: &Findings) -> String {
    let mut text = match findings.only_game() {
        Some(review) => one_game(review),
        None => several_games(findings),
    };
    let report = Report::of(findings, WORST_MOVES);
    let sections = if findings.summary.ledger.top_outs_come_first() {
        [&report.ledger, &report.top_outs, &report.habits, &report.worst_moves]
    } else {
        [&report.ledger, &report.habits, &report.top_outs, &report.worst_moves]
    };
    let arguments = |Example { file, round }: &Example| match findings.only_game() {
        Some(_) => format!("--round {round}"),
        None => format!("{} --round {round}", shell_word(file)),
    };
    for each in sections {
        text += &section(each, arguments);
    }
    if let Some(conclusion) = report.conclusion {
        text += &format!("\n{BOLD}{conclusion}{BOLD:#}\n");
    }
    text
}

fn one_game(review: &Review) -> String {
    let grid = Grid::after(&review.transcript.record.moves);
    let mut text = format!("{grid}{}\n{}\n", headline(review.game()), story::ending(review));
    for note in story::notes(review) {
        text += &format!("  {note}\n");
    }
    text
}

fn several_games(Findings { summary, games }: &Findings) -> String {
    let mut text =
        format!("{BOLD}{}, mean score {}{BOLD:#}\n", count(summary.games, "game", "games"), figure(summary.score, 1));
    let failed: Vec<_> = games.iter().filter(|review| review.ending.is_fault()).collect();
    if let Some(first) = failed.first() {
        let ending = story::ending(first);
        text += &format!("  {} ended in a bad or missing reply, such as {}. {ending}\n", failed.len(), first.file);
    }
    text
}

/// `arguments` gives those with which `explain` shows an example.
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
        let mut examples = row.examples.iter().map(&arguments);
        lines.push(vec![row.figure.clone(), row.moves.clone(), row.text.clone(), examples.next().unwrap_or_default()]);
        for example in examples {
            lines.push(vec![String::new(), String::new(), String::new(), example]);
        }
    }
    text += &table(">><<", &lines);
    if let Some(footnote) = &section.footnote {
        text += &format!("  {footnote}\n");
    }
    text
}

/// One round, with the move played beside the move preferred.
pub fn turn(review: &Review, turn: &Turn) -> String {
    let moves = &review.transcript.record.moves;
    let round = match *turn {
        Turn::Played(round) => round,
        Turn::Failed { round, piece, .. } => {
            let title = format!("{BOLD}Round {round}{BOLD:#}, piece {}", piece_name(piece));
            return format!("{title}\n{}{}\n", Grid::after(moves), story::ending(review));
        }
    };
    let mut grid = Grid::after(&moves[..round.number - 1]);
    let piece = piece_name(round.played.piece());
    let mut text = format!("{BOLD}Round {}{BOLD:#}, piece {piece}, marked @ where it lands\n", round.number);
    let picture =
        |word, placement| Picture { caption: format!("{word} {placement}"), rows: grid.digits(Some(placement)) };
    text += &side_by_side(&[picture("played", round.played), picture("preferred", round.preferred)]);
    text += &format!("{}\n", story::comment(review, round));
    if let Some(kind) = round.grade.kind() {
        text += &format!("{}\n", against(kind));
    }
    grid.play(round.played);
    text + &format!("{}; height {}\n", headline(grid.game()), grid.game().board().height())
}

/// A warning with each bot's own mean, if the records name several.
pub fn mixed_bots(reviews: &[Review]) -> Option<String> {
    let mut bots = BTreeMap::<_, Vec<&Review>>::new();
    for review in reviews {
        bots.entry(review.transcript.notes.bot.as_deref()).or_default().push(review);
    }
    if bots.len() < 2 {
        return None;
    }
    let mut rows = Vec::new();
    for (bot, games) in bots {
        let mean = games.iter().map(|review| f64::from(review.game().score())).sum::<f64>() / games.len() as f64;
        rows.push(vec![
            bot.unwrap_or("(not named)").into(),
            count(games.len(), "game", "games"),
            format!("mean {}", figure(mean, 1)),
            format!("such as {}", games[0].file),
        ]);
    }
    let warning =
        "Warning: this averages the games of different bots. Give each its own folder, and review them apart.";
    Some(format!("\n{warning}\n{}", table("<>><", &rows)))
}

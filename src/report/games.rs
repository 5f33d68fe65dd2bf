//! What is said of Tetris games as they end, and of all of them afterwards.

use super::comparison::{Comparison, Series};
use super::program::{identity, stderr_section, FLAKY};
use crate::explain::tetris::grid::Grid;
use crate::records::hand::Origin;
use crate::referee::run::program::Ending;
use crate::referee::run::runner::Sheet;
use crate::referee::run::second_try::Attempt;
use crate::referee::tetris::game::TetrisPlayer;
use crate::referee::tetris::hands::{Dealt, Hands};
use crate::referee::tetris::tournament::{PlayedHand, Tournament};
use crate::text::{count, fresh_name, plain_path, printable, typed_word};
use std::path::Path;

/// Later failures get one line each.
const FAILURES_IN_FULL: u64 = 3;
const FLUSH: &str = "Flush stdout after each reply, read one line at a time, and exit on 0.";

/// For a bot that may be waiting for input, when that is not certain.
pub fn stall_hint(name: &str) -> String {
    let name = printable(name);
    format!("hint: {name} is idle and has not replied. It may be waiting for input, and has its whole time limit. {FLUSH}\n")
}

/// A warning, if it had time-outs that did not come again.
pub fn slowness(name: &str, slow_games: u64) -> String {
    let (name, games) = (printable(name), count(slow_games, "game", "games"));
    match slow_games {
        0 => String::new(),
        _ => format!("warning: {name} was too slow in {games}, but in time when run again\n"),
    }
}

/// What to look for after a failed game, if its verdict does not say.
pub fn advice<T>(attempt: &Attempt<T>) -> String {
    match attempt.run.ending {
        Ending::Deadlock => format!("{FLUSH}\n"),
        _ if attempt.run.timed_out_idle() => format!("It used little CPU. {FLUSH}\n"),
        _ if attempt.flaky => format!("{FLAKY}\n"),
        _ => String::new(),
    }
}

/// The report on the game that a sheet has just failed. Among rivals only a bot's first is told.
/// `typed` is the part of a command that names the bot and its limits.
pub fn failure(sheet: &Sheet<Tournament>, attempt: &Attempt<PlayedHand>, typed: &str, has_rivals: bool) -> String {
    let Some(result) = sheet.notes.last().filter(|_| !has_rivals || sheet.failed == 1) else { return String::new() };
    let bot = if has_rivals { format!(" for {}", printable(&result.bot)) } else { String::new() };
    let flaky = if attempt.flaky { " (flaky)" } else { "" };
    let line = format!("{}{flaky}{bot} on {}: {}.\n", result.verdict.painted(), result.label(), attempt.reason());
    if sheet.failed > FAILURES_IN_FULL {
        return line;
    }
    let PlayedHand { dealt, record, .. } = &attempt.product;
    let grid = Grid::after(&record.moves);
    let rows = grid.digits(None);
    let shown = &rows[rows.len().saturating_sub(grid.game().board().height() + 1)..];
    let board: String = shown.iter().map(|row| format!("    {row}\n")).collect();
    let board = if record.moves.is_empty() { String::new() } else { format!("The board:\n{board}") };
    let (advice, stderr) = (advice(attempt), stderr_section(&attempt.run.stderr));
    format!("{line}{advice}{board}{stderr}To repeat it:\n  {} {typed}\n\n", command(dealt))
}

/// The figures of the games that every bot has finished.
pub fn standings(sheets: &[&Sheet<Tournament>], games: u64) -> String {
    let played = sheets.iter().map(|sheet| sheet.notes.len()).min().unwrap_or(0);
    let mut text = String::new();
    if sheets.iter().any(|sheet| !sheet.is_complete) {
        text += &format!("Interrupted: this is a partial run, with {played} of {games} games.\n");
    }
    let series: Vec<_> =
        sheets.iter().map(|sheet| Series { file: None, games: sheet.notes[..played].to_vec() }).collect();
    let comparison = if played > 0 { Comparison::new(&series).ok() } else { None };
    text + &comparison.map_or("No game was finished.\n".into(), |comparison| comparison.to_string())
}

/// What was run, and where the record of its worst game is or how to get one.
pub fn worst_game(sheet: &Sheet<Tournament>, deals: &Hands, typed: &str, records: Option<&Path>) -> String {
    let Some(worst) = sheet.notes.iter().min_by_key(|game| game.score) else { return String::new() };
    let index = match (deals, worst.seed) {
        (Hands::Seeds { first, .. }, Some(seed)) => seed - first,
        _ => (0..deals.len()).find(|&index| deals.get(index).hand.hash() == worst.pieces_hash).unwrap_or(0),
    };
    let dealt = deals.get(index);
    let program = match sheet.entrant.player() {
        Some(TetrisPlayer::Program(program)) if sheet.entrant.file.is_some() => identity(sheet.entrant, program),
        _ => String::new(),
    };
    if let Some(folder) = records {
        let record = typed_word(plain_path(&folder.join(format!("{}.txt", dealt.record))));
        return format!("{program}To review the worst game:\n  tumble tetris explain {record}\n");
    }
    let folder = fresh_name("games", |name| Path::new(name).symlink_metadata().is_err());
    format!("{program}To record the worst game:\n  {} --record-dir {folder} {typed}\n", command(&dealt))
}

/// The start of a command that deals a game again.
fn command(dealt: &Dealt) -> String {
    let mut command = "tumble tetris judge".to_string();
    if let Some(seed) = dealt.hand.seed {
        command += &format!(" --games 1 --seed {seed}");
    }
    if dealt.hand.origin == Origin::Bag {
        command += " --deal bag";
    }
    if let Some(file) = &dealt.file {
        command += &format!(" --pieces={}", typed_word(file));
    }
    command
}

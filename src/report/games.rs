//! What is said of Tetris games as they end, and of all of them afterwards.

use super::comparison::{Comparison, Series};
use super::program::{identity, stderr_section, warnings_section, without_a_run, FLAKY};
use crate::explain::tetris::grid::Grid;
use crate::problems::tetris::judge::Record;
use crate::records::hand::{Hand, Origin};
use crate::records::results::GameResult;
use crate::referee::run::outcome::{Attempt, Ending};
use crate::referee::suite::results::Results;
use crate::referee::tetris::hands::Hands;
use crate::referee::tetris::tournament::{Noted, PlayedHand, Tournament};
use crate::text::{count, figure, fresh_name, plain_path, printable, table, typed_word};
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
    if slow_games == 0 {
        return String::new();
    }
    let games = count(slow_games, "game", "games");
    format!("warning: {} was too slow in {games}, but in time when run again\n", printable(name))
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

/// The report on the game that a results has just failed. Among rivals only a bot's first is told.
/// `typed` is the part of a command that names the bot and its limits.
pub fn failure(results: &Results<Tournament>, attempt: &Attempt<PlayedHand>, typed: &str, has_rivals: bool) -> String {
    let Some(Noted { result, .. }) = results.notes.last() else { return String::new() };
    if has_rivals && results.failed > 1 {
        String::new()
    } else if results.failed > FAILURES_IN_FULL {
        failure_line(result, has_rivals)
    } else {
        failure_line(result, has_rivals) + &failure_details(results, attempt, typed)
    }
}

fn failure_line(result: &GameResult, names_the_bot: bool) -> String {
    let flaky = if result.flaky { " (flaky)" } else { "" };
    let bot = if names_the_bot { format!(" for {}", printable(&result.bot)) } else { String::new() };
    let reason = result.reason.as_deref().unwrap_or_default();
    format!("{}{flaky}{bot} on {}: {reason}.\n", result.verdict.painted(), result.label())
}

fn failure_details(results: &Results<Tournament>, attempt: &Attempt<PlayedHand>, typed: &str) -> String {
    let PlayedHand { hand, record, .. } = &attempt.output;
    let repeat = format!("To repeat it:\n  {} {typed}\n\n", command(hand));
    [advice(attempt), board(record), stderr_section(&attempt.run.stderr), warnings_section(results.entrant), repeat]
        .concat()
}

fn board(record: &Record) -> String {
    if record.moves.is_empty() {
        return String::new();
    }
    let grid = Grid::after(&record.moves);
    let rows = grid.digits(None);
    let empty_rows = rows.len().saturating_sub(grid.game().board().height() + 1);
    let mut text = "The board:\n".to_string();
    for row in &rows[empty_rows..] {
        text += &format!("    {row}\n");
    }
    text
}

/// The figures of the games that every bot has finished.
pub fn standings(all_results: &[&Results<Tournament>], games: u64) -> String {
    let played = all_results.iter().map(|results| results.notes.len()).min().unwrap_or(0);
    let mut text = String::new();
    if all_results.iter().any(|results| !results.is_complete) {
        text += &format!("Interrupted: this is a partial run, with {played} of {games} games.\n");
    }
    let finished_games =
        |results: &Results<Tournament>| results.notes[..played].iter().map(|game| game.result.clone()).collect();
    let series: Vec<_> =
        all_results.iter().map(|results| Series { file: None, games: finished_games(results) }).collect();
    if played > 0 {
        if let Ok(comparison) = Comparison::new(&series) {
            return text + &comparison.to_string();
        }
    }
    text + "No game was finished.\n"
}

/// The line that says what was run, unless its name says it all.
fn program_line(results: &Results<Tournament>) -> String {
    if results.entrant.origin.is_none() {
        return String::new();
    }
    identity(results.entrant)
}

/// What was run, and where the record of its worst game is or how to get one.
pub fn worst_game(results: &Results<Tournament>, hands: &Hands, typed: &str, records: Option<&Path>) -> String {
    let Some(worst) = results.notes.iter().min_by_key(|game| game.result.score) else { return String::new() };
    let program = program_line(results);
    if let Some(folder) = records {
        let record = typed_word(plain_path(&folder.join(format!("{}.txt", hands.record_name(worst.index)))));
        return format!("{program}To review the worst game:\n  tumble tetris explain {record}\n");
    }
    let folder = fresh_name("games", |name| Path::new(name).symlink_metadata().is_err());
    let command = command(&hands.get(worst.index));
    format!("{program}To record the worst game:\n  {command} --record-dir {folder} {typed}\n")
}

/// All that there is to tell a student: their first failure in full, each game, and the figures.
pub fn feedback(results: &Results<Tournament>, typed: &str) -> String {
    if let Some(report) = without_a_run(results) {
        return report;
    }
    let mut text = program_line(results) + &slowness(&results.entrant.name, results.slow_runs);
    if let Some((test, attempt)) = &results.first_failure {
        text += &failure_line(&results.notes[*test as usize].result, false);
        text += &failure_details(results, attempt, typed);
    }
    let mut rows = vec![["game", "verdict", "score", "rounds", "ending"].map(String::from).to_vec()];
    for Noted { result, .. } in &results.notes {
        let ending = match &result.reason {
            Some(reason) => reason,
            None if result.topped_out => "topped out",
            None => "",
        };
        let [score, rounds] = [result.score, result.rounds].map(|number| figure(number, 0));
        rows.push(vec![result.label(), result.verdict.painted(), score, rounds, ending.to_string()]);
    }
    text + &table("<<>><", &rows) + &standings(&[results], results.finished())
}

/// The start of a command that deals a game again.
fn command(hand: &Hand) -> String {
    let mut command = "tumble tetris judge".to_string();
    if let Some(seed) = hand.seed {
        command += &format!(" --games 1 --seed {seed}");
    }
    if hand.origin == Origin::Bag {
        command += " --deal bag";
    }
    if let Some(file) = &hand.file {
        command += &format!(" --pieces={}", typed_word(file));
    }
    command
}

//! Reports the results of Tetris games, both as each one ends and after all of them.

use super::comparison::{Comparison, Series};
use super::program::{flakiness, from_its_start, identity, stderr_section, typed_mains, warnings_section};
use super::program::{without_a_run, Audience};
use crate::explain::tetris::grid::Grid;
use crate::problems::tetris::judge::Record;
use crate::records::results::GameResult;
use crate::records::sequence::{Origin, PieceSequence};
use crate::referee::entrant;
use crate::referee::find::archive::is_zip;
use crate::referee::run::outcome::{Attempt, Ending};
use crate::referee::suite::results::Results;
use crate::referee::tetris::sequences::PieceSequences;
use crate::referee::tetris::tournament::{IndexedResult, PlayedGame, Tournament};
use crate::text::{count, figure, fresh_name, printable, table, typed_path, typed_word};
use std::path::Path;

/// This many of a bot's failures are reported in full. Later ones get one line each.
const FAILURES_IN_FULL: u64 = 3;
const FLUSH: &str = "Flush stdout after each reply, read one line at a time, and exit on 0.";

/// Returns the hint for a bot that seems to be waiting for input, when the judge cannot be sure of that.
pub fn stall_hint(name: &str) -> String {
    let name = printable(name);
    format!("hint: {name} is idle and has not replied. It may be waiting for input, and has its whole time limit. {FLUSH}\n")
}

/// Returns a warning if a bot was too slow in some games, but in time when they were played again.
pub fn slowness(name: &str, slow_games: u64) -> String {
    if slow_games == 0 {
        return String::new();
    }
    let games = count(slow_games, "game", "games");
    format!("warning: {} was too slow in {games}, but in time when run again\n", printable(name))
}

/// Says what to look for after a failed game, if its verdict alone does not.
pub fn advice<T>(attempt: &Attempt<T>, audience: Audience) -> String {
    match attempt.run.ending {
        Ending::Deadlock => format!("{FLUSH}\n"),
        _ if attempt.run.timed_out_idle() => format!("It used little CPU. {FLUSH}\n"),
        _ if attempt.flaky => flakiness(audience) + "\n",
        _ => String::new(),
    }
}

/// Reports the game that a bot has just failed. If it has rivals, only its first failure is reported. `typed` is the
/// part of a command that names the bot and its limits.
pub fn failure(results: &Results<Tournament>, attempt: &Attempt<PlayedGame>, typed: &str, has_rivals: bool) -> String {
    let Some(IndexedResult { result, .. }) = results.notes.last() else { return String::new() };
    if has_rivals && results.failed > 1 {
        String::new()
    } else if results.failed > FAILURES_IN_FULL {
        failure_line(result, has_rivals)
    } else {
        let details = failure_details(results, attempt, Audience::User);
        let command = command(&attempt.output.sequence);
        format!("{}{details}To repeat it:\n  {command} {typed}\n\n", failure_line(result, has_rivals))
    }
}

fn failure_line(result: &GameResult, names_the_bot: bool) -> String {
    let flaky = if result.flaky { " (flaky)" } else { "" };
    let bot = if names_the_bot { format!(" for {}", printable(&result.bot)) } else { String::new() };
    let reason = result.reason.as_deref().unwrap_or_default();
    format!("{}{flaky}{bot} on {}: {reason}.\n", result.verdict.painted(), result.label())
}

fn failure_details(results: &Results<Tournament>, attempt: &Attempt<PlayedGame>, audience: Audience) -> String {
    let stderr = stderr_section(&attempt.run.stderr);
    [advice(attempt, audience), board(&attempt.output.record), stderr, warnings_section(results.entrant)].concat()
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

/// Returns the statistics of the games that every bot has finished.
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

/// Returns the line that says what was run. A command or a built-in player needs none, since its name says that.
fn program_line(results: &Results<Tournament>) -> String {
    if results.entrant.origin.is_none() {
        return String::new();
    }
    identity(results.entrant)
}

/// Says what was run, and how to review the bot's worst game or else how to record it.
pub fn worst_game(
    results: &Results<Tournament>,
    sequences: &PieceSequences,
    typed: &str,
    records: Option<&Path>,
) -> String {
    let Some(worst) = results.notes.iter().min_by_key(|game| game.result.score) else { return String::new() };
    let program = program_line(results);
    if let Some(folder) = records {
        let record = typed_path(&folder.join(format!("{}.txt", sequences.record_name(worst.index))));
        return format!("{program}To review the worst game:\n  tumble tetris explain {record}\n");
    }
    let folder = fresh_name("games", |name| Path::new(name).symlink_metadata().is_err());
    let command = command(&sequences.get(worst.index));
    format!("{program}To record the worst game:\n  {command} --record-dir {folder} {typed}\n")
}

/// Tells a student of their first failure in full, of each game, and of the figures. `options` are the words of a
/// command that set the same length of game and the same limits.
pub fn feedback(results: &Results<Tournament>, options: &str) -> String {
    if let Some(report) = without_a_run(results, Audience::Student) {
        return report;
    }
    let mut text = program_line(results) + &slowness(&results.entrant.name, results.slow_runs);
    if let Some((test, attempt)) = &results.first_failure {
        text += &failure_line(&results.notes[*test as usize].result, false);
        text += &failure_details(results, attempt, Audience::Student);
        // A student has no copy of the coach's files of pieces.
        let sequence = &attempt.output.sequence;
        if let Some(origin) = results.entrant.origin.as_ref().filter(|_| sequence.file.is_none()) {
            let command = students_command(origin, &format!("{} {options}", command(sequence)));
            text += &format!("To repeat it:\n  {command}\n  (Type that in the top folder of your project.)\n\n");
        }
    }
    let mut rows = vec![["game", "verdict", "score", "rounds", "ending"].map(String::from).to_vec()];
    for IndexedResult { result, .. } in &results.notes {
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

/// Completes a command so that it runs a student's program from the top of their project, started as it was graded.
fn students_command(origin: &entrant::Origin, start_of_command: &str) -> String {
    let mains = origin.selection().map_or(Vec::new(), |selection| selection.mains);
    let mains = typed_mains(&Vec::from_iter(mains.iter().map(|main| inside_any_zip(main))));
    let start = inside_any_zip(origin.notes.start.as_deref().unwrap_or(Path::new("")));
    from_its_start(Path::new("."), start, |top, _| format!("{start_of_command}{mains}{}", typed_word(top)))
}

/// Drops the part of a path that leads to a zip, since the student works in the folder that they zipped.
fn inside_any_zip(path: &Path) -> &Path {
    let zip = path.ancestors().find(|folder| is_zip(folder));
    zip.and_then(|zip| path.strip_prefix(zip).ok()).unwrap_or(path)
}

/// Returns the start of a command that deals a game again.
fn command(sequence: &PieceSequence) -> String {
    let mut command = "tumble tetris judge".to_string();
    if let Some(seed) = sequence.seed {
        command += &format!(" --games 1 --seed {seed}");
    }
    if sequence.origin == Origin::Bag {
        command += " --deal bag";
    }
    if let Some(file) = &sequence.file {
        command += &format!(" --pieces={}", typed_word(file));
    }
    command
}

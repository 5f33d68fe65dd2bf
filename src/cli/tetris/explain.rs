//! The command `tumble tetris explain`.

use super::options::tell_reading;
use crate::cli::exit::Exit;
use crate::cli::files::{is_stdout, note, progress, refuse_overwriting, report, save};
use crate::cli::input::Input;
use crate::cli::options::folders::is_folder;
use crate::explain::tetris::page::page;
use crate::explain::tetris::review::{file_argument, Review, Scope};
use crate::explain::tetris::summary::Findings;
use crate::explain::tetris::text;
use crate::records::transcript::Transcript;
use crate::text::count;
use anyhow::{ensure, Context, Result};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Review recorded games: where a bot lost points, why it topped out, and what to try next
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble tetris explain games
  tumble tetris explain game.txt --html game.html
  tumble tetris explain game.txt --round 120")]
pub struct Explain {
    /// Recorded games, folders of them, or your own logs; several games are averaged, and `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    games: Vec<PathBuf>,
    /// Show the move of this round beside the one that the built-in player `fast` prefers
    #[arg(long, value_name = "N")]
    round: Option<usize>,
    /// Also write the review of one game as a web page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the review as JSON
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub fn run(mut self) -> Result<Exit> {
        let has_folder = self.games.iter().any(|path| is_folder(path));
        self.games = self.games.iter().map(|path| games_at(path)).collect::<Result<Vec<_>>>()?.concat();
        for (flag, is_given) in [("--round", self.round.is_some()), ("--html", self.html.is_some())] {
            ensure!(!is_given || self.games.len() == 1, "{flag} is for one game, but there are {}", self.games.len());
        }
        refuse_overwriting(&self.games, &self.html)?;
        let transcripts = self.read_games()?;
        let commands = self.command_for_each_bot(&transcripts);
        if let Some(commands) = commands.as_ref().filter(|_| has_folder) {
            note(format_args!("These are the games of different bots, so review one bot at a time:\n{commands}"));
            return Ok(Exit::Trouble);
        }
        let findings = Findings::of(self.reviews(transcripts)?);
        let output = self.output(&findings)?;
        if let Some(path) = &self.html {
            save(path, page(&findings, self.round)?)?;
        }
        let outcome = report(self.html.as_deref().is_some_and(is_stdout), output);
        // The warning comes last, where it will be seen.
        if let Some(commands) = commands {
            note(format_args!(
                "\nwarning: this averages the games of different bots. To review one bot at a time:\n{commands}"
            ));
        }
        outcome
    }

    /// Reads every game. That is done before any is reviewed, so that a bad file is named at once.
    fn read_games(&self) -> Result<Vec<Transcript>> {
        let mut transcripts = Vec::new();
        for path in &self.games {
            let input = Input::at(path);
            let transcript = read_game(&input)?;
            if let Some(round) = self.round {
                ensure_round(&input, &transcript, round)?;
            }
            transcripts.push(transcript);
        }
        Ok(transcripts)
    }

    /// If the games are those of several bots, returns a line for each bot with the command that reviews it alone.
    fn command_for_each_bot(&self, transcripts: &[Transcript]) -> Option<String> {
        let mut files_by_bot = BTreeMap::<_, Vec<PathBuf>>::new();
        for (path, transcript) in self.games.iter().zip(transcripts) {
            files_by_bot.entry(&transcript.notes.bot).or_default().push(path.clone());
        }
        let json = if self.json { " --json" } else { "" };
        let command = |files: &Vec<PathBuf>| format!("  tumble tetris explain{json} {}\n", arguments_for(files));
        (files_by_bot.len() > 1).then(|| files_by_bot.values().map(command).collect())
    }

    fn reviews(&self, transcripts: Vec<Transcript>) -> Result<Vec<Review>> {
        let scope = if transcripts.len() == 1 { Scope::OneGame { round: self.round } } else { Scope::Summary };
        let bar = progress(transcripts.len() as u64, "games")?;
        let games = self.games.par_iter().zip(transcripts);
        let reviews = games.map(|(path, transcript)| Review::new(Input::at(path).name(), path, transcript, scope));
        Ok(reviews.inspect(|_| bar.inc(1)).collect())
    }

    fn output(&self, findings: &Findings) -> Result<String> {
        let review = &findings.games[0];
        let turn = self.round.and_then(|number| review.turn(number));
        Ok(match turn {
            None if self.json => serde_json::to_string(findings)? + "\n",
            None => text::findings(findings),
            Some(turn) if self.json => serde_json::to_string(&turn)? + "\n",
            Some(turn) => text::turn(review, &turn),
        })
    }
}

/// Returns the file at `path`, or the records in a folder that `--record-dir` wrote. If several bots played, that
/// folder has a subfolder for each.
fn games_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !is_folder(path) {
        return Ok(vec![path.into()]);
    }
    let name = Input::at(path).name();
    let mut records = Vec::new();
    for entry in WalkDir::new(path).max_depth(2).sort_by_file_name() {
        let file = entry.with_context(|| format!("cannot read {name}"))?.into_path();
        if file.is_file() && file.extension().is_some_and(|extension| extension == "txt") {
            records.push(file);
        }
    }
    ensure!(!records.is_empty(), "{name} holds no .txt file; `tumble tetris judge --record-dir` records games");
    Ok(records)
}

/// Returns the arguments that name some games: their folder if it holds no others, or else each of the files.
fn arguments_for(files: &[PathBuf]) -> String {
    match files[0].parent() {
        Some(folder) if games_at(folder).is_ok_and(|games| games == files) => file_argument(folder),
        _ => Vec::from_iter(files.iter().map(|file| file_argument(file))).join(" "),
    }
}

/// Reads a recorded game or a log. For a log, it says on stderr which lines it read.
pub fn read_game(input: &Input) -> Result<Transcript> {
    let transcript = input.read(Transcript::read)?;
    tell_reading(input, transcript.reading.as_deref());
    Ok(transcript)
}

/// Refuses a round that was never dealt.
pub fn ensure_round(input: &Input, transcript: &Transcript, round: usize) -> Result<()> {
    let rounds = transcript.pieces().len();
    let has = count(rounds, "round", "rounds");
    ensure!((1..=rounds).contains(&round), "{} has no round {round}: it has {has}", input.name());
    Ok(())
}

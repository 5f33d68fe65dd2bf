//! The command `tumble tetris explain`.

use super::options::tell_reading;
use crate::cli::exit::Exit;
use crate::cli::files::{is_dash, is_stdout, note, progress, refuse_overwriting, report, save};
use crate::cli::input::Input;
use crate::explain::tetris::page::page;
use crate::explain::tetris::review::{Review, Scope};
use crate::explain::tetris::summary::Findings;
use crate::explain::tetris::text;
use crate::records::transcript::Transcript;
use crate::text::count;
use anyhow::{ensure, Context, Result};
use rayon::prelude::*;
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
        self.games = self.games.iter().map(|path| games_at(path)).collect::<Result<Vec<_>>>()?.concat();
        for (flag, is_given) in [("--round", self.round.is_some()), ("--html", self.html.is_some())] {
            ensure!(!is_given || self.games.len() == 1, "{flag} is for one game, but there are {}", self.games.len());
        }
        refuse_overwriting(&self.games, &self.html)?;
        let findings = Findings::of(self.reviews()?);
        let output = self.output(&findings)?;
        if let Some(path) = &self.html {
            save(path, page(&findings, self.round)?)?;
        }
        let outcome = report(self.html.as_deref().is_some_and(is_stdout), output);
        // The warning comes last, where it will be seen.
        if let Some(warning) = text::mixed_bots(&findings.games) {
            note(warning);
        }
        outcome
    }

    /// Reviews the games. Every file is read before any is reviewed, so that a bad one is named at once.
    fn reviews(&self) -> Result<Vec<Review>> {
        let mut games = Vec::new();
        for path in &self.games {
            let input = Input::at(path);
            let transcript = read_game(&input)?;
            if let Some(round) = self.round {
                ensure_round(&input, &transcript, round)?;
            }
            games.push((input.name(), transcript));
        }
        let scope = if games.len() == 1 { Scope::OneGame { round: self.round } } else { Scope::Summary };
        let bar = progress(games.len() as u64, "games")?;
        let reviews = games.into_par_iter().map(|(name, transcript)| Review::new(name, transcript, scope));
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
    if is_dash(path) || !path.is_dir() {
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

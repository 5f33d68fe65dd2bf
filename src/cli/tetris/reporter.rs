//! Prints and records the games of `tetris judge` as they end, and the standings afterwards.

use crate::cli::driver::Reporter;
use crate::cli::files::{note, print, report, save};
use crate::records::transcript;
use crate::referee::entrant::{Entrant, Readiness};
use crate::referee::run::outcome::Attempt;
use crate::referee::suite::results::Results;
use crate::referee::tetris::game::TetrisPlayer;
use crate::referee::tetris::sequences::PieceSequences;
use crate::referee::tetris::tournament::{PlayedGame, Tournament};
use crate::report::games;
use crate::report::program::not_compiled;
use crate::text::printable;
use anyhow::{Context, Result};
use indicatif::ProgressBar;
use std::path::{Path, PathBuf};

/// The reporter for `tetris judge`. Its lists have one item for each entrant.
pub struct GameReporter<'a> {
    pub sequences: &'a PieceSequences,
    pub json: bool,
    /// The arguments that name each entrant and its limits, for printing a command that repeats a game.
    pub typed: Vec<String>,
    /// The folder for each entrant's records. The list is empty if no records are kept.
    pub record_folders: Vec<PathBuf>,
}

impl GameReporter<'_> {
    /// Prints a text for the reader. With --json it goes to stderr, since stdout then holds only the results.
    fn say(&self, text: String) -> Result<()> {
        report(self.json, text).map(drop)
    }

    fn record(&self, folder: &Path, bot: &str, attempt: &Attempt<PlayedGame>) -> Result<()> {
        let PlayedGame { index, sequence, record, .. } = &attempt.output;
        let name = self.sequences.record_name(*index);
        save(&folder.join(format!("{name}.txt")), transcript::write(bot, sequence, record, attempt.failure.as_ref()))?;
        save(&folder.join(format!("{name}.log")), attempt.run.stderr.to_bytes())
    }
}

impl Reporter<Tournament> for GameReporter<'_> {
    fn built(&mut self, entrants: &[Entrant<TetrisPlayer>]) -> Result<()> {
        for (number, entrant) in entrants.iter().enumerate() {
            match (&entrant.readiness, self.record_folders.get(number)) {
                (Readiness::NotCompiled(error), _) => self.say(not_compiled(entrant, error))?,
                (Readiness::Ready(_), Some(folder)) => {
                    std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn finished(
        &mut self,
        number: usize,
        results: &Results<Tournament>,
        attempt: &Attempt<PlayedGame>,
        bar: &ProgressBar,
    ) -> Result<()> {
        let has_played = results.entrant.player().is_some();
        match self.record_folders.get(number) {
            Some(folder) if has_played => self.record(folder, &results.entrant.name, attempt)?,
            _ => {}
        }
        if self.json {
            let line = serde_json::to_string(&results.notes.last().map(|game| &game.result))? + "\n";
            bar.suspend(|| print(line))?;
        }
        if has_played && attempt.failure.is_some() {
            let has_rivals = self.typed.len() > 1;
            bar.suspend(|| self.say(games::failure(results, attempt, &self.typed[number], has_rivals)))?;
        }
        Ok(())
    }

    fn ended(&mut self, all_results: &[Results<Tournament>]) -> Result<()> {
        let judged: Vec<_> = all_results.iter().filter(|results| results.unavailable.is_none()).collect();
        // If only one entrant could not be judged, the command's final error gives the reason, so it is not given here.
        let gives_reasons = all_results.len() - judged.len() > 1;
        for results in all_results {
            note(games::slowness(&results.entrant.name, results.slow_runs));
            match &results.unavailable {
                Some(why) if gives_reasons => note(printable(&format!("{}: {why}", results.entrant.name)) + "\n"),
                _ => {}
            }
        }
        match all_results {
            _ if judged.is_empty() => Ok(()),
            [only] if only.entrant.player().is_none() => Ok(()),
            [only] => {
                let records = self.record_folders.first().map(PathBuf::as_path);
                let worst_game = games::worst_game(only, self.sequences, &self.typed[0], records);
                self.say(games::standings(&judged, self.sequences.len()) + &worst_game)
            }
            _ => self.say(games::standings(&judged, self.sequences.len())),
        }
    }
}

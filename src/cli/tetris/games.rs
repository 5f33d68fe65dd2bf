//! The options that say which games `judge` and `grade` play.

use super::options::{read_sequence, SequenceOptions};
use crate::cli::files::note;
use crate::cli::input::Input;
use crate::cli::options::folders::{inputs_at, is_folder};
use crate::problems::tetris::game::ROUNDS;
use crate::referee::tetris::sequences::PieceSequences;
use crate::text::fresh_name;
use anyhow::{Context, Result};
use clap::value_parser;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

pub const USUAL_GAMES: u64 = 10;

#[derive(clap::Args)]
pub struct GameOptions {
    /// How many games each bot plays [default: 10]
    #[arg(long, value_name = "N", conflicts_with = "pieces", value_parser = value_parser!(u64).range(1..=10_000_000))]
    games: Option<u64>,
    /// End each game after this many rounds, for a quick first look
    #[arg(long, value_name = "N", default_value_t = ROUNDS, value_parser = value_parser!(u32).range(1..=i64::from(ROUNDS)))]
    rounds: u32,
    #[command(flatten)]
    pub sequence: SequenceOptions,
}

/// Adapts the help of the shared options, which elsewhere speak of one case or of a single game.
pub fn reword(option: clap::Arg) -> clap::Arg {
    match option.get_id().as_str() {
        "time_limit" => option.help("Time for one game, not counting time spent waiting for a busy processor [default: 60]"),
        "seed" => option
            .value_name("FIRST")
            .help("Seed of the first game; each later game uses the next number [default: 0, but random in `grade`]"),
        "pieces" => {
            option.value_name("PATH").help("Take the pieces from this list or recorded game, and not from seeds. A folder gives one game for each file")
        }
        _ => option,
    }
}

impl GameOptions {
    /// Returns the `--rounds` option as it would be typed again, with a space after it, or nothing for whole games.
    pub fn typed_rounds(&self) -> String {
        if self.rounds == ROUNDS {
            return String::new();
        }
        format!("--rounds {} ", self.rounds)
    }

    /// Returns the games, and the files that their pieces were read from.
    pub fn sequences(&self, usual_games: u64, usual_seed: u64) -> Result<(PieceSequences, Vec<PathBuf>)> {
        let Some(path) = &self.sequence.pieces else {
            let seed = self.sequence.seeding.seed.unwrap_or(usual_seed);
            let games = self.games.unwrap_or(usual_games);
            seed.checked_add(games - 1).context("the last seed would be past 2^64 - 1")?;
            return Ok((
                PieceSequences::Seeds { deal: self.sequence.seeding.deal(), first: seed, games, rounds: self.rounds },
                Vec::new(),
            ));
        };
        let files = inputs_at(path)?;
        let mut sequences = Vec::new();
        let mut files_by_hash = HashMap::new();
        let mut records = HashSet::new();
        for file in &files {
            let mut sequence = read_sequence(file)?;
            sequence.pieces.truncate(self.rounds as usize);
            let name = Input::at(file).name();
            if let Some(twin) = files_by_hash.insert(sequence.hash(), name.clone()) {
                note(format_args!("Skipped {name}, which has the same pieces as {twin}.\n"));
                continue;
            }
            let stem =
                if is_folder(path) { file.file_stem().unwrap_or_default().to_string_lossy() } else { "game".into() };
            sequences.push((fresh_name(&stem, |name| records.insert(name.to_lowercase())), sequence));
        }
        Ok((PieceSequences::Files(sequences), files))
    }
}

//! Which games `judge` and `grade` deal.

use super::options::{read_hand, HandOptions};
use crate::cli::files::note;
use crate::cli::input::Input;
use crate::cli::options::folders::{inputs_at, is_folder};
use crate::problems::tetris::game::ROUNDS;
use crate::referee::tetris::hands::Hands;
use crate::text::fresh_name;
use anyhow::{Context, Result};
use clap::value_parser;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

pub const USUAL_GAMES: u64 = 10;

#[derive(clap::Args)]
pub struct GameOptions {
    /// Games for each bot [default: 10]
    #[arg(long, value_name = "N", conflicts_with = "pieces", value_parser = value_parser!(u64).range(1..=10_000_000))]
    games: Option<u64>,
    /// End each game after this many rounds, for a first look
    #[arg(long, value_name = "N", default_value_t = ROUNDS, value_parser = value_parser!(u32).range(1..=i64::from(ROUNDS)))]
    rounds: u32,
    #[command(flatten)]
    pub hand: HandOptions,
}

/// Rewords the help of options that elsewhere are about one case or one game.
pub fn reword(option: clap::Arg) -> clap::Arg {
    match option.get_id().as_str() {
        "time_limit" => option.help("Time for one game, not counting waits for a busy processor [default: 60]"),
        "seed" => option
            .value_name("FIRST")
            .help("The first game's seed; the others follow it [default: 0; in `grade`, a fresh one]"),
        "pieces" => {
            option.value_name("PATH").help("Deal this list or recorded game instead, or each one in this folder")
        }
        _ => option,
    }
}

impl GameOptions {
    /// The option that cuts games as short again, with a space after it.
    pub fn typed_rounds(&self) -> String {
        if self.rounds == ROUNDS {
            return String::new();
        }
        format!("--rounds {} ", self.rounds)
    }

    /// With the files that were read.
    pub fn hands(&self, usual_games: u64, usual_seed: u64) -> Result<(Hands, Vec<PathBuf>)> {
        let Some(path) = &self.hand.pieces else {
            let seed = self.hand.seeding.seed.unwrap_or(usual_seed);
            let games = self.games.unwrap_or(usual_games);
            seed.checked_add(games - 1).context("the last seed would be past 2^64 - 1")?;
            return Ok((
                Hands::Seeds { deal: self.hand.seeding.deal(), first: seed, games, rounds: self.rounds },
                Vec::new(),
            ));
        };
        let files = inputs_at(path)?;
        let mut hands = Vec::new();
        let mut files_by_hash = HashMap::new();
        let mut records = HashSet::new();
        for file in &files {
            let mut hand = read_hand(file)?;
            hand.pieces.truncate(self.rounds as usize);
            let name = Input::at(file).name();
            if let Some(twin) = files_by_hash.insert(hand.hash(), name.clone()) {
                note(format_args!("Skipped {name}, which has the same pieces as {twin}.\n"));
                continue;
            }
            let stem =
                if is_folder(path) { file.file_stem().unwrap_or_default().to_string_lossy() } else { "game".into() };
            hands.push((fresh_name(&stem, |name| records.insert(name.to_lowercase())), hand));
        }
        Ok((Hands::Files(hands), files))
    }
}

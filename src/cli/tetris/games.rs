//! Which games `judge` and `grade` deal.

use super::options::{read_hand, HandOptions};
use crate::cli::files::note;
use crate::cli::input::Input;
use crate::cli::options::folders::{inputs_at, is_folder};
use crate::problems::tetris::game::ROUNDS;
use crate::referee::tetris::hands::{Dealt, Hands};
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
    pub rounds: u32,
    #[command(flatten)]
    dealing: HandOptions,
}

/// Rewords the help of options that elsewhere are about one case or one game.
pub fn reword(option: clap::Arg) -> clap::Arg {
    match option.get_id().as_str() {
        "time_limit" => option.help("Time for one game, not counting waits for a busy processor [default: 60]"),
        "seed" => option.value_name("FIRST").help("The first game's seed; the others follow it"),
        "pieces" => {
            option.value_name("PATH").help("Deal this list or recorded game instead, or each one in this folder")
        }
        _ => option,
    }
}

impl GameOptions {
    /// With the files that were read.
    pub fn deals(&self, usual_games: u64) -> Result<(Hands, Vec<PathBuf>)> {
        let Some(path) = &self.dealing.pieces else {
            let (seeding, games) = (&self.dealing.seeding, self.games.unwrap_or(usual_games));
            seeding.seed.checked_add(games - 1).context("the last seed would be past 2^64 - 1")?;
            return Ok((
                Hands::Seeds { deal: seeding.deal, first: seeding.seed, games, rounds: self.rounds },
                Vec::new(),
            ));
        };
        let files = inputs_at(path)?;
        let (mut deals, mut seen, mut records) = (Vec::new(), HashMap::new(), HashSet::new());
        for file in &files {
            let (mut hand, name) = (read_hand(file)?, Input::at(file).name());
            hand.pieces.truncate(self.rounds as usize);
            if let Some(twin) = seen.insert(hand.hash(), name.clone()) {
                note(format_args!("Skipped {name}, which has the same pieces as {twin}.\n"));
                continue;
            }
            let stem =
                file.file_stem().filter(|_| is_folder(path)).map_or("game".into(), |stem| stem.to_string_lossy());
            let record = fresh_name(&stem, |name| records.insert(name.to_lowercase()));
            deals.push(Dealt { hand, file: Some(file.clone()), record });
        }
        Ok((Hands::Files(deals), files))
    }
}

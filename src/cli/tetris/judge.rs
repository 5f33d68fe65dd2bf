//! `tumble tetris judge`.

use super::commentator::Commentator;
use super::games::{reword, GameOptions, USUAL_GAMES};
use super::options::{player_names, Playing};
use crate::cli::driver::warn_of_a_small_stack;
use crate::cli::exit::Exit;
use crate::cli::files::protect;
use crate::cli::options::programs::{NamedBot, Programs};
use crate::cli::options::running::Running;
use crate::deal::Deal;
use crate::player::house::HousePlayer;
use crate::player::roster::Builtin;
use crate::referee::entrant::Entrant;
use crate::referee::find::named::Named;
use crate::referee::languages::Languages;
use crate::referee::run::program::Limits;
use crate::referee::run::runner::Purpose;
use crate::referee::tetris::game::TetrisPlayer;
use crate::referee::tetris::hands::Hands;
use crate::referee::tetris::race::Race;
use crate::referee::tetris::records;
use crate::referee::tetris::tournament::Tournament;
use crate::text::{plain_path, typed_word};
use anyhow::{ensure, Result};
use clap::ArgGroup;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

const USUAL_GAMES_TO_DECIDE: u64 = 1_000;

/// Play many games with one bot or several, and give verdicts, scores and the winner
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble tetris judge bot.py
  tumble tetris judge --until-decided new.cpp old.cpp
  tumble tetris judge --bot low='bot.cpp --burn 5' --bot high='bot.cpp --burn 9'
  tumble tetris judge --rounds 1000 --player dellacherie bots/
  tumble tetris judge --games 20 --luck -- python3 bot.py --depth 2
  tumble tetris judge --player fast --json > fast.jsonl")]
#[command(
    override_usage = "tumble tetris judge [OPTIONS] [PROGRAM]... [-- <COMMAND>...]",
    group(ArgGroup::new("bots").args(["player", "bot", "programs", "command"]).required(true).multiple(true)),
    mut_args = reword,
)]
pub struct JudgeBots {
    /// Judge a source file or a command with its own arguments, under a name; may be repeated
    #[arg(long, value_name = "NAME=COMMAND", value_parser = NamedBot::parse)]
    bot: Vec<NamedBot>,
    /// Judge a built-in player, alone or as a rival; may be repeated
    #[arg(long, value_name = "NAME", value_parser = player_names(|_| true))]
    player: Vec<Builtin>,
    /// Give the player a network that you trained, instead of its own
    #[arg(long, value_name = "FILE", requires = "player")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    games: GameOptions,
    /// Play until one bot is shown to be the best; stop after 1000 games, or --games
    #[arg(long)]
    until_decided: bool,
    /// Estimate the points that good or bad pieces were worth, and give the mean score without them
    #[arg(long)]
    luck: bool,
    /// Write each game here, with the bot's stderr beside it
    #[arg(long, value_name = "DIR")]
    record_dir: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    programs: Programs,
}

/// A bot, as the command line gives it.
enum Bot {
    Program(Named),
    House(Arc<HousePlayer>),
}

impl Bot {
    fn name(&self) -> &str {
        match self {
            Bot::Program(named) => &named.name,
            Bot::House(house) => &house.name,
        }
    }

    fn files(&self) -> Vec<PathBuf> {
        match self {
            Bot::Program(named) => named.files(),
            Bot::House(_) => Vec::new(),
        }
    }

    fn enter(&self, languages: &Languages, limits: Limits) -> Entrant<TetrisPlayer> {
        match self {
            Bot::Program(named) => Entrant::named(named, languages, limits).map(TetrisPlayer::from),
            Bot::House(house) => {
                Entrant::ready(house.name.clone(), TetrisPlayer::House(Arc::clone(house), limits.time), limits)
            }
        }
    }
}

impl JudgeBots {
    pub fn run(self) -> Result<Exit> {
        let running = &self.running;
        let languages = running.building.languages()?;
        let limits = running.limits(Limits::GAME);
        let (bots, typed): (Vec<Bot>, Vec<String>) = self.bots(&languages)?.into_iter().unzip();
        let has_program = bots.iter().any(|bot| matches!(bot, Bot::Program(_)));
        ensure!(has_program || limits.memory_mib.is_none(), "--memory-limit does not apply to a --player");
        let names: Vec<&str> = bots.iter().map(Bot::name).collect();
        let mut seen = HashSet::new();
        for name in &names {
            ensure!(seen.insert(name), "{name} is named twice; give each bot a name of its own");
        }

        let (tournament, mut read) = self.tournament(bots.len())?;
        read.extend(bots.iter().flat_map(Bot::files));
        read.extend(self.weights.iter().chain(&running.building.languages).cloned());
        let record_folders = self.record_dir.as_ref().map_or(Vec::new(), |folder| records::folders(folder, &names));
        for folder in &record_folders {
            protect(&read, records::replaced(folder, &tournament.hands))?;
        }

        if has_program {
            warn_of_a_small_stack(limits);
        }
        let mut commentator = Commentator { hands: &tournament.hands, json: running.json, typed, record_folders };
        running.driver(&tournament, Purpose::Compare).drive(
            &bots,
            |bot| bot.enter(&languages, limits),
            &mut commentator,
        )
    }

    /// Each bot, with the words that name it and its limits again in a command.
    fn bots(&self, languages: &Languages) -> Result<Vec<(Bot, String)>> {
        let rounds = self.games.typed_rounds();
        let options = format!("{rounds}{}", self.running.typed());
        let mut bots = Vec::new();
        for named in self.programs.named::<Self>(languages)? {
            let words = match &named.file {
                Some(path) => typed_word(plain_path(path)),
                None => format!("-- {}", Vec::from_iter(self.programs.command.iter().map(typed_word)).join(" ")),
            };
            bots.push((Bot::Program(named), format!("{options}{words}")));
        }
        for bot in &self.bot {
            bots.push((Bot::Program(bot.named(languages)?), format!("{options}--bot={}", typed_word(&bot.typed))));
        }

        ensure!(self.weights.is_none() || self.player.len() == 1, "--weights is for one --player");
        let time_limit = self.running.typed_time_limit();
        let weights = self.weights.as_ref().map(|file| format!("--weights={} ", typed_word(file))).unwrap_or_default();
        for &player in &self.player {
            let house = Playing { player: Some(player), weights: self.weights.clone() }.load()?;
            bots.push((Bot::House(house.into()), format!("{rounds}{time_limit}{weights}--player {}", player.name())));
        }
        Ok(bots)
    }

    /// With the files that its pieces were read from.
    fn tournament(&self, bots: usize) -> Result<(Tournament, Vec<PathBuf>)> {
        ensure!(bots > 1 || !self.until_decided, "--until-decided needs two bots: name another, or add --player NAME");
        let (hands, files) = self.games.hands(if self.until_decided { USUAL_GAMES_TO_DECIDE } else { USUAL_GAMES })?;
        ensure!(
            !self.luck || matches!(hands, Hands::Seeds { deal: Deal::Uniform, .. }),
            "--luck needs uniform pieces from a seed: from a bag or a file, luck would not average zero"
        );
        let race = if self.until_decided { Some(Mutex::new(Race::new(bots, hands.rounds()))) } else { None };
        Ok((Tournament { hands, prices_luck: self.luck, race }, files))
    }
}

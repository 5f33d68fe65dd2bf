//! The subcommand `tumble tetris judge`.

use super::games::{reword, GameOptions, USUAL_GAMES};
use super::options::{player_names, Playing};
use super::reporter::GameReporter;
use crate::cli::driver::{drive, Build};
use crate::cli::exit::Exit;
use crate::cli::files::refuse_overwriting;
use crate::cli::options::programs::{NamedBot, Programs};
use crate::cli::options::running::RunOptions;
use crate::cli::retype::Typed;
use crate::deal::Deal;
use crate::player::roster::Builtin;
use crate::referee::entrant::Entrant;
use crate::referee::find::target::Named;
use crate::referee::run::program::Limits;
use crate::referee::suite::runner::Purpose;
use crate::referee::tetris::game::TetrisPlayer;
use crate::referee::tetris::race::Race;
use crate::referee::tetris::records;
use crate::referee::tetris::sequences::PieceSequences;
use crate::referee::tetris::tournament::{shortest_game, Tournament};
use crate::report::program::{typed_mains, typed_program};
use crate::text::typed_word;
use anyhow::{ensure, Result};
use clap::ArgGroup;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;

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
    /// Judge a source file, a folder or a command that has arguments of its own, and call it NAME; may be repeated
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
    /// Play until one bot is shown to be the best, or for at most --games games, which is then 1000 by default
    #[arg(long)]
    until_decided: bool,
    /// Estimate the points that good or bad pieces were worth, and give the mean score without them
    #[arg(long)]
    luck: bool,
    /// Record each game in this folder, with the bot's stderr beside it
    #[arg(long, value_name = "DIR")]
    record_dir: Option<PathBuf>,
    #[command(flatten)]
    running: RunOptions,
    #[command(flatten)]
    programs: Programs,
}

/// A bot, and the words that name it and its limits again in a command.
type Bot = (Entrant<TetrisPlayer>, String);

impl JudgeBots {
    pub fn run(self) -> Result<Exit> {
        let running = &self.running;
        let languages = running.building.languages()?;
        let limits = running.limits(Limits::GAME);
        let named = self.programs.named::<Self>(&self.bot, &languages)?;
        ensure!(!named.is_empty() || limits.memory_mib.is_none(), "--memory-limit does not apply to a --player");
        let builtin_bots = self.builtin_bots(limits)?;
        let (sequences, mut read) = self.sequences()?;

        let build = Build {
            programs: &self.programs,
            languages: &languages,
            limits,
            sample: shortest_game(),
            jobs: running.jobs(),
        };
        let mut bots = self.program_bots(&named, build.entrants(&named)?);
        bots.extend(builtin_bots);
        self.put_first_named_first(&mut bots);
        let (entrants, typed): (Vec<_>, Vec<_>) = bots.into_iter().unzip();
        let names: Vec<&str> = entrants.iter().map(|entrant| &*entrant.name).collect();
        let mut seen = HashSet::new();
        for name in &names {
            ensure!(seen.insert(name), "{name} is named twice; give each bot a name of its own");
        }
        ensure!(
            names.len() > 1 || !self.until_decided,
            "--until-decided needs two bots: name another, or add --player NAME"
        );

        read.extend(named.iter().flat_map(Named::files));
        read.extend(self.weights.iter().chain(&running.building.languages).cloned());
        let record_folders = self.record_dir.as_ref().map_or(Vec::new(), |folder| records::folders(folder, &names));
        refuse_overwriting(&read, record_folders.iter().flat_map(|folder| records::replaced(folder, &sequences)))?;

        let race = self.until_decided.then(|| Mutex::new(Race::new(entrants.len(), sequences.rounds())));
        let tournament = Tournament { sequences, prices_luck: self.luck, race };
        let mut reporter = GameReporter { sequences: &tournament.sequences, json: running.json, typed, record_folders };
        drive(&tournament, &entrants, Purpose::Compare, running.jobs(), &mut reporter)
    }

    /// Moves the bot that was named first to the front, since the report compares the others with it. The built-in
    /// players are at the end of `bots`.
    fn put_first_named_first(&self, bots: &mut [Bot]) {
        let first = match Typed::command().first_of(&["programs", "bot", "player"]) {
            Some("bot") => bots.iter().position(|(entrant, _)| entrant.name == self.bot[0].name),
            Some("player") => Some(bots.len() - self.player.len()),
            _ => None,
        };
        if let Some(first) = first {
            bots[..=first].rotate_right(1);
        }
    }

    /// Makes a bot of each program. `built` has the entrants that came of each of `named`, in the same order.
    fn program_bots(&self, named: &[Named], built: Vec<Vec<Entrant>>) -> Vec<Bot> {
        let options = self.games.typed_rounds() + &self.running.typed();
        let mains = typed_mains(&self.programs.main);
        let mut bots = Vec::new();
        for (one, entrants) in named.iter().zip(built) {
            let named_bot = self.bot.iter().find(|bot| one.label.as_ref() == Some(&bot.name));
            for entrant in entrants {
                let words = match (named_bot, &entrant.origin) {
                    (Some(bot), _) => {
                        let mains = if one.folder().is_some() { &*mains } else { "" };
                        format!("{}{mains}--bot={}", self.programs.sandbox.typed(), typed_word(&bot.typed))
                    }
                    (None, Some(origin)) => self.programs.sandbox.typed() + &typed_program(origin),
                    _ => format!("-- {}", Vec::from_iter(self.programs.command.iter().map(typed_word)).join(" ")),
                };
                bots.push((entrant.map(TetrisPlayer::from), format!("{options}{words}")));
            }
        }
        bots
    }

    fn builtin_bots(&self, limits: Limits) -> Result<Vec<Bot>> {
        ensure!(self.weights.is_none() || self.player.len() == 1, "--weights is for one --player");
        let weights = self.weights.as_ref().map(|file| format!("--weights={} ", typed_word(file))).unwrap_or_default();
        let options = self.games.typed_rounds() + &self.running.typed_time_limit() + &weights;
        let mut bots = Vec::new();
        for &player in &self.player {
            let builtin = Playing { player: Some(player), weights: self.weights.clone() }.load()?;
            let entrant =
                Entrant::ready(builtin.name.clone(), TetrisPlayer::Builtin(builtin.into(), limits.time), limits);
            bots.push((entrant, format!("{options}--player {}", player.name())));
        }
        Ok(bots)
    }

    /// Returns the games, and the files that their pieces were read from.
    fn sequences(&self) -> Result<(PieceSequences, Vec<PathBuf>)> {
        let (sequences, files) =
            self.games.sequences(if self.until_decided { USUAL_GAMES_TO_DECIDE } else { USUAL_GAMES }, 0)?;
        ensure!(
            !self.luck || matches!(sequences, PieceSequences::Seeds { deal: Deal::Uniform, .. }),
            "--luck needs uniform pieces from a seed: from a bag or a file, luck would not average zero"
        );
        Ok((sequences, files))
    }
}

//! `tumble tetris judge`.

use super::games::{reword, GameOptions, USUAL_GAMES};
use super::options::{player_names, Playing};
use crate::cli::exit::Exit;
use crate::cli::files::{note, print, protect, report, save};
use crate::cli::judging::{conclude, Running};
use crate::cli::options::programs::{NamedBot, Programs};
use crate::deal::Deal;
use crate::player::roster::Builtin;
use crate::problems::tetris::game::ROUNDS;
use crate::records::transcript;
use crate::referee::entrant::{Entrant, Nomination, Nominee, Readiness};
use crate::referee::run::program::Limits;
use crate::referee::run::runner::{Event, Purpose, Sheet};
use crate::referee::tetris::game::TetrisPlayer;
use crate::referee::tetris::hands::Hands;
use crate::referee::tetris::race::Race;
use crate::referee::tetris::records;
use crate::referee::tetris::tournament::{PlayedHand, Tournament};
use crate::report::games;
use crate::report::program::not_compiled;
use crate::text::{plain_path, printable, typed_word};
use anyhow::{ensure, Context, Result};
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

/// Prints a tournament. Its lists have an item for each entrant.
struct Commentator {
    json: bool,
    /// The words that name it and its limits in a command.
    typed: Vec<String>,
    /// Empty if no records are kept.
    record_folders: Vec<PathBuf>,
}

impl JudgeBots {
    pub fn run(self) -> Result<Exit> {
        let running = &self.running;
        let (languages, limits) = (running.building.languages()?, running.limits(Limits::GAME));
        let mut nominees = self.programs.nominees::<Self>(&languages, limits)?;
        let typed = self.typed(&nominees);
        for bot in &self.bot {
            nominees.push(bot.nominee(&languages, limits)?);
        }
        ensure!(!nominees.is_empty() || limits.memory_mib.is_none(), "--memory-limit does not apply to a --player");
        let players = self.house_players(limits)?;
        let names: Vec<_> = nominees.iter().map(|it| &*it.name).chain(players.iter().map(|it| &*it.name)).collect();
        let mut seen = HashSet::new();
        for name in &names {
            ensure!(seen.insert(name), "{name} is named twice; give each bot a name of its own");
        }
        let (tournament, mut read) = self.tournament(names.len())?;
        read.extend(nominees.iter().flat_map(Nominee::files));
        read.extend(self.weights.iter().chain(&running.building.languages).cloned());
        let record_folders = self.record_dir.as_ref().map_or(Vec::new(), |folder| records::folders(folder, &names));

        let Some(programs) = running.enter(&nominees, &languages, limits)? else { return Ok(Exit::Interrupted) };
        let entrants: Vec<_> = programs.into_iter().map(|it| it.map(TetrisPlayer::Program)).chain(players).collect();
        for (folder, _) in record_folders.iter().zip(&entrants).filter(|(_, entrant)| entrant.player().is_some()) {
            protect(&read, records::replaced(folder, &tournament.deals))?;
            std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let commentator = Commentator { json: running.json, typed, record_folders };
        let standing = running.run(&tournament, &entrants, Purpose::Compare, |event| commentator.tell(event))?;
        conclude(standing, |standing| commentator.sum_up(&standing.sheets, &tournament.deals))
    }

    /// With the files that its pieces were read from.
    fn tournament(&self, bots: usize) -> Result<(Tournament, Vec<PathBuf>)> {
        ensure!(bots > 1 || !self.until_decided, "--until-decided needs two bots: name another, or add --player NAME");
        let (deals, files) = self.games.deals(if self.until_decided { USUAL_GAMES_TO_DECIDE } else { USUAL_GAMES })?;
        ensure!(
            !self.luck || matches!(deals, Hands::Seeds { deal: Deal::Uniform, .. }),
            "--luck needs uniform pieces from a seed: from a bag or a file, luck would not average zero"
        );
        let race = self.until_decided.then(|| Mutex::new(Race::new(bots, deals.rounds())));
        Ok((Tournament { deals, prices_luck: self.luck, race }, files))
    }

    fn house_players(&self, limits: Limits) -> Result<Vec<Entrant<TetrisPlayer>>> {
        ensure!(self.weights.is_none() || self.player.len() == 1, "--weights is for one --player");
        let mut entrants = Vec::new();
        for &player in &self.player {
            let house = Playing { player: Some(player), weights: self.weights.clone() }.load()?;
            entrants.push(Entrant::ready(house.name.clone(), TetrisPlayer::House(house, limits.time), limits));
        }
        Ok(entrants)
    }

    /// How to name each entrant again, with its limits: the `programs`, then the named bots, then the players.
    fn typed(&self, programs: &[Nominee]) -> Vec<String> {
        let file =
            |flag: &str, path: &Option<PathBuf>| path.as_ref().map(|path| format!("{flag}={} ", typed_word(path)));
        let for_all = [
            (self.games.rounds < ROUNDS).then(|| format!("--rounds {} ", self.games.rounds)),
            self.running.time_limit.map(|limit| format!("--time-limit {} ", limit.as_secs_f64())),
        ];
        let for_programs = [
            self.running.memory_limit.map(|limit| format!("--memory-limit {limit} ")),
            file("--languages", &self.running.building.languages),
        ];
        let [for_all, for_programs] =
            [for_all, for_programs].map(|flags| String::from_iter(flags.into_iter().flatten()));
        let mut typed = Vec::new();
        for nominee in programs {
            let words = match &nominee.nomination {
                Nomination::File { path, .. } => typed_word(plain_path(path)),
                _ => format!("-- {}", Vec::from_iter(self.programs.command.iter().map(typed_word)).join(" ")),
            };
            typed.push(format!("{for_all}{for_programs}{words}"));
        }
        for bot in &self.bot {
            typed.push(format!("{for_all}{for_programs}--bot={}", typed_word(&bot.typed)));
        }
        for player in &self.player {
            let weights = file("--weights", &self.weights).unwrap_or_default();
            typed.push(format!("{for_all}{weights}--player {}", player.name()));
        }
        typed
    }
}

impl Commentator {
    /// With --json, stdout holds nothing but the results.
    fn say(&self, text: String) -> Result<()> {
        report(self.json, text).map(drop)
    }

    fn tell(&self, event: Event<Tournament>) -> Result<()> {
        match event {
            Event::Built(Entrant { name, readiness: Readiness::NotCompiled(error), .. }) => {
                self.say(not_compiled(name, error))?;
            }
            Event::Finished(number, sheet, attempt) => {
                let (PlayedHand { dealt, record, .. }, has_played) =
                    (&attempt.product, sheet.entrant.player().is_some());
                if let Some(folder) = self.record_folders.get(number).filter(|_| has_played) {
                    let game = transcript::write(&sheet.entrant.name, &dealt.hand, record, attempt.failure.as_ref());
                    save(&folder.join(format!("{}.txt", dealt.record)), game)?;
                    save(&folder.join(format!("{}.log", dealt.record)), attempt.run.stderr.to_bytes())?;
                }
                if self.json {
                    print(serde_json::to_string(&sheet.notes.last())? + "\n")?;
                }
                if has_played && attempt.failure.is_some() {
                    self.say(games::failure(sheet, attempt, &self.typed[number], self.typed.len() > 1))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn sum_up(&self, sheets: &[Sheet<Tournament>], deals: &Hands) -> Result<()> {
        let judged: Vec<_> = sheets.iter().filter(|sheet| sheet.unavailable.is_none()).collect();
        for sheet in sheets {
            note(games::slowness(&sheet.entrant.name, sheet.slow_runs));
            // A single reason is given by the last error.
            if let Some(why) = sheet.unavailable.as_ref().filter(|_| sheets.len() - judged.len() > 1) {
                note(printable(&format!("{}: {why}", sheet.entrant.name)) + "\n");
            }
        }
        match sheets {
            _ if judged.is_empty() => Ok(()),
            [only] if only.entrant.player().is_none() => Ok(()),
            [only] => {
                let records = self.record_folders.first().map(PathBuf::as_path);
                self.say(
                    games::standings(&judged, deals.len()) + &games::worst_game(only, deals, &self.typed[0], records),
                )
            }
            _ => self.say(games::standings(&judged, deals.len())),
        }
    }
}

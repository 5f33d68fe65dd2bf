//! Trains the networks of tumble's Tetris players, and measures how well a player scores.
//! `docs/training.md` is the guide.
//!
//! `run.rs` has the training loop, which gets samples from `games.rs` and fits them with `model/`.

mod checkpoint;
mod directory;
mod games;
mod measure;
mod model;
mod objective;
mod policy;
mod recipe;
mod recovery;
mod run;
mod sampling;
mod signals;
mod untidy;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{value_parser, ArgMatches, CommandFactory, FromArgMatches, Parser};
use directory::{load_weights, Directory};
use indicatif::{ProgressBar, ProgressStyle};
use measure::Measurement;
use recipe::{Flags, Recipe};
use recovery::Recovery;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use tumble::tetris::Builtin;
use tumble::unstable::player::core::search::Budget;

/// Validation games take their seeds from here on, far from the seeds of the scores in the
/// documentation.
const VALIDATION_SEED: u64 = 1_000_000_000;

/// Train a Tetris network, or measure a player's expected score, using all cores
///
/// Training writes two files to DIR: `weights.net`, which is the network, and `checkpoint`. If
/// training is interrupted, run the same command again to resume it.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  trainer runs/first\n  trainer --measure fast --weights runs/first/weights.net"
)]
struct Options {
    /// Keep the run's files in this directory
    #[arg(value_name = "DIR", required_unless_present = "measure")]
    directory: Option<PathBuf>,
    /// Save the run and print its current score at this interval
    #[arg(long, default_value_t = 300, value_name = "SECONDS")]
    every: u64,
    /// Play this many games to measure a score [default: 20 at each save, 300 with --measure]
    #[arg(long, value_parser = value_parser!(u64).range(1..=100_000))]
    games: Option<u64>,

    /// Estimate this built-in player's expected score, instead of training
    #[arg(long, value_name = "PLAYER", value_parser = learned_players(), conflicts_with_all = ["directory", "every", "Recipe"], help_heading = "Measuring")]
    measure: Option<Builtin>,
    /// Give the player the network in this weights file, instead of its own
    #[arg(long, value_name = "FILE", conflicts_with = "directory", help_heading = "Measuring")]
    weights: Option<PathBuf>,
    /// Use this seed for the first game, and the following numbers for the others
    #[arg(long, value_name = "N", default_value_t = VALIDATION_SEED, conflicts_with = "directory", value_parser = value_parser!(u64).range(..1 << 63), help_heading = "Measuring")]
    first_seed: u64,
    #[command(flatten, next_help_heading = "Training")]
    recipe: Recipe,
}

fn learned_players() -> impl TypedValueParser<Value = Builtin> {
    let players = || Builtin::ALL.iter().copied().filter(|player| player.budget().is_some());
    PossibleValuesParser::new(players().map(Builtin::name))
        .try_map(move |name| players().find(|player| player.name() == name).ok_or("no such player"))
}

fn budget(player: Builtin) -> Budget {
    player.budget().expect("it is a learned player")
}

fn main() -> ExitCode {
    let matches = Options::command().get_matches();
    let Options { directory, every, games, measure: player, weights, first_seed, .. } =
        Options::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome = match player {
        Some(player) => measure(player, weights.as_deref(), first_seed..first_seed + games.unwrap_or(300)),
        None => {
            let directory = directory.expect("it is required without --measure");
            train(directory, &matches, Duration::from_secs(every.max(1)), games.unwrap_or(20))
        }
    };
    outcome.unwrap_or_else(|error| {
        // A failed write is ignored, because the terminal may have closed.
        let _ = writeln!(std::io::stderr(), "error: {error:#}");
        ExitCode::from(2)
    })
}

fn measure(player: Builtin, weights: Option<&Path>, seeds: std::ops::Range<u64>) -> Result<ExitCode> {
    let network = weights.map(load_weights).transpose()?.map(|weights| weights.network());
    let progress = progress(seeds.end - seeds.start, "games")?;
    let never = || {
        progress.inc(1);
        false
    };
    let network = network.as_ref().unwrap_or(player.network());
    let measurement = Measurement::take(network, budget(player), seeds.clone(), never);
    let measurement = measurement.context("the measurement was stopped")?;
    let recovery = Recovery::measure(network, budget(player), seeds);
    progress.finish_and_clear();
    writeln!(std::io::stdout(), "{measurement}\n{}\n{recovery}", measurement.plain())?;
    Ok(ExitCode::SUCCESS)
}

fn train(path: PathBuf, flags: &ArgMatches, every: Duration, games: u64) -> Result<ExitCode> {
    let stopped = signals::catch()?;
    let (mut directory, mut run) = Directory::open(path, &Flags::given(flags)?)?;
    let progress = progress(run.recipe.positions(), "positions")?.with_position(run.positions);
    let mut saved = None::<Instant>;
    loop {
        let stopping = stopped();
        if run.is_finished() || stopping || saved.is_none_or(|saved| saved.elapsed() >= every) {
            directory.save(&mut run)?;
            if stopping && !run.is_finished() {
                progress.abandon();
                let _ = writeln!(std::io::stderr(), "Interrupted and saved. The same command resumes.");
                return Ok(ExitCode::from(130));
            }
            let network = run.weights().network();
            let seeds = VALIDATION_SEED..VALIDATION_SEED + games;
            if let Some(measurement) = Measurement::take(&network, budget(Builtin::Fast), seeds, &stopped) {
                let fit = std::mem::take(&mut run.fit);
                let [error, regret] = [fit.error, fit.regret].map(|sum| 100.0 * sum / fit.groups.max(1.0));
                let millions = run.positions as f64 / 1e6;
                let line =
                    format!("{millions:7.1}M positions  {measurement}  fit error {error:.2}%  regret {regret:.3}%");
                // A failed write is ignored, so that training continues if stdout is closed.
                let _ = progress.suspend(|| writeln!(std::io::stdout(), "{line}"));
            }
            saved = Some(Instant::now());
        }
        if run.is_finished() {
            progress.finish_and_clear();
            return Ok(ExitCode::SUCCESS);
        }
        run.advance();
        progress.set_position(run.positions);
    }
}

fn progress(total: u64, unit: &str) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template(&format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"))?;
    Ok(ProgressBar::new(total).with_style(style))
}

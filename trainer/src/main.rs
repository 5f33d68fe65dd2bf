//! Trains tumble's Tetris networks by self-play.

mod checkpoint;
mod encode;
mod model;
mod policy;
mod recipe;
mod run;
mod selfplay;
mod validate;

use anyhow::{ensure, Context, Result};
use checkpoint::Checkpoint;
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use recipe::Recipe;
use run::Run;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tumble::unstable::accelerate;
use tumble::unstable::player::network::Network;

/// Trains a Tetris network by self-play, on all cores.
///
/// DIR gets `checkpoint` and `weights.net`. After an interrupt, the same command resumes.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  trainer runs/first\n  tumble tetris judge --player fast --weights runs/first/weights.net"
)]
struct Options {
    /// Where the run is kept
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// Seconds between checkpoints, each with a score on the validation seeds
    #[arg(long, default_value_t = 120, value_name = "SECONDS")]
    every: u64,
    /// Validation games at each checkpoint
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    games: u64,
    #[command(flatten)]
    recipe: Recipe,
}

fn main() -> ExitCode {
    train(Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn train(Options { directory, every, games, recipe }: Options) -> Result<ExitCode> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    let teacher = recipe.teacher.as_deref().map(load_network).transpose()?;
    let mut run = open(&directory, recipe)?;
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} positions, {eta} left")?;
    let progress = ProgressBar::new(run.recipe.positions()).with_style(style).with_position(run.positions);

    let mut saved = None::<Instant>;
    loop {
        let finished = run.positions >= run.recipe.positions();
        let stopping = interrupted.load(Ordering::Relaxed);
        if finished || stopping || saved.is_none_or(|saved| saved.elapsed() >= Duration::from_secs(every.max(1))) {
            checkpoint::save(&mut run, &directory)?;
            if stopping && !finished {
                progress.abandon();
                eprintln!("Interrupted and saved. The same command resumes.");
                return Ok(ExitCode::from(130));
            }
            let (score, top_outs) = validate::validate(&accelerate(Network::new(&run.weights())), games);
            let line = format!(
                "{:7.1}M positions  score {score:4.0}  top-outs {top_outs}/{games}  fit error {:.2}%",
                run.positions as f64 / 1e6,
                100.0 * run.error
            );
            // A closed stdout is no reason to stop training.
            let _ = progress.suspend(|| writeln!(std::io::stdout(), "{line}"));
            saved = Some(Instant::now());
        }
        if finished {
            progress.finish_and_clear();
            return Ok(ExitCode::SUCCESS);
        }
        run.advance(teacher.as_ref());
        progress.set_position(run.positions);
    }
}

/// The run in `directory`, resumed if it has a checkpoint.
fn open(directory: &Path, recipe: Recipe) -> Result<Run> {
    let (start, positions) = if checkpoint::path_in(directory).exists() {
        let own = Checkpoint::load(directory)?;
        ensure!(own.recipe == recipe, "{} holds a run with other settings: {:?}", directory.display(), own.recipe);
        let positions = own.positions;
        (Some(own), positions)
    } else {
        (recipe.from.as_deref().map(Checkpoint::load).transpose()?, 0)
    };
    let mut run = Run::new(recipe, positions);
    start.map(|start| start.teach(&mut run)).transpose()?;
    std::fs::create_dir_all(directory).with_context(|| format!("cannot create {}", directory.display()))?;
    Ok(run)
}

fn load_network(path: &Path) -> Result<Network> {
    let load = || anyhow::Ok(accelerate(Network::from_bytes(&std::fs::read(path)?)?));
    load().with_context(|| format!("cannot load {}", path.display()))
}

//! Implements the `package` command of all three problems, which writes a problem package for a
//! contest system.

use super::exit::Exit;
use super::files::{is_dash, note, print};
use crate::export::package::{Format, Grading, Package, Target, USUAL_PASS_MARK};
use crate::problems::tetris::game::CEILING;
use crate::referee::run::interrupt;
use crate::text::{figure, printable};
use anyhow::{ensure, Result};
use clap::value_parser;
use std::path::PathBuf;

#[derive(clap::Args)]
struct Destination {
    /// Write the package to this new or empty directory, whose name should have only lower-case
    /// letters and digits. For DOMjudge, name a new zip file instead
    #[arg(value_name = "PATH")]
    path: PathBuf,
    /// Write the package in this format
    #[arg(long, default_value = "legacy")]
    format: Format,
    /// Generate the secret test data from this seed [default: a random seed, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(clap::Args)]
pub struct WithCases {
    #[command(flatten)]
    destination: Destination,
    /// Add this many random test cases to the edge cases
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u64).range(..=1_000))]
    cases: u64,
}

/// Write a problem package for a contest system
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tumble tetris package tetris --games 10
  tumble tetris package --format domjudge --pass-mark 5000 tetris.zip")]
pub struct Tetris {
    #[command(flatten)]
    destination: Destination,
    /// Include this many secret games
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u64).range(1..=999))]
    games: u64,
    /// Accept a bot only if it scores at least this many points in every game. Without this option,
    /// the legacy format adds up the scores, and the other formats use a pass mark of 3000
    #[arg(long, value_name = "POINTS", value_parser = value_parser!(u32).range(..=i64::from(CEILING)))]
    pass_mark: Option<u32>,
}

impl WithCases {
    /// Builds the package and writes it. `build` is called with the seed and the number of random
    /// cases.
    pub fn run(self, build: fn(u64, u64) -> Result<Package>) -> Result<Exit> {
        self.destination.write(|seed| build(seed, self.cases))
    }
}

impl Tetris {
    pub fn run(self) -> Result<Exit> {
        let grading = match self.pass_mark {
            Some(mark) => Grading::PassMark(mark),
            None if self.destination.format.has_scores() => Grading::Sum,
            None => Grading::PassMark(USUAL_PASS_MARK),
        };
        let exit = self.destination.write(|seed| Package::tetris(seed, self.games, grading))?;
        if let Grading::PassMark(mark) = grading {
            return print(format_args!("To pass, a bot needs {} points in every game.\n", figure(mark, 0)));
        }
        Ok(exit)
    }
}

impl Destination {
    fn write(&self, build: impl FnOnce(u64) -> Result<Package>) -> Result<Exit> {
        ensure!(!is_dash(&self.path), "a package cannot go to standard output; name a directory or a zip file");
        let target = Target::new(&self.path, self.format)?;
        let seed = self.seed.map_or_else(getrandom::u64, Ok)?;
        let package = build(seed)?;
        let files = package.files(self.format)?;
        // Writing takes only a moment, so Ctrl-C is caught rather than allowed to leave half a
        // package behind.
        interrupt::catch()?;
        target.write(&files)?;
        if let Some(warning) = target.warning() {
            note(format_args!("warning: {warning}\n"));
        }
        if !package.is_solved_without_rust() {
            note("warning: only our solution in Rust reaches that mark, so the host cannot check the package unless Rust is enabled\n");
        }
        print(format_args!(
            "Wrote {} files to {}.\nThe secret data came from --seed {seed}. Keep that from the contestants.\n",
            files.len(),
            printable(&self.path.display().to_string())
        ))
    }
}

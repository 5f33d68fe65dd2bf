//! Implements `tumble tetris submission`, which prints our bot as one source file.

use super::options::{player_names, Playing};
use crate::cli::exit::Exit;
use crate::cli::files::print;
use crate::cli::input::Input;
use crate::export::submission;
use crate::player::roster::Builtin;
use anyhow::{Context, Result};
use std::path::PathBuf;

/// Print our own bot, as one Rust file for an online judge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tumble tetris submission > main.rs
  tumble tetris submission --weights runs/mini/weights.net > main.rs")]
pub struct Submission {
    /// Submit this built-in player; the three differ only in how deep they search
    #[arg(long, value_name = "NAME", default_value = "mini", value_parser = player_names(Builtin::is_mini))]
    player: Builtin,
    /// Submit a network that you trained with `trainer --mini`, instead of ours
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

impl Submission {
    pub fn run(self) -> Result<Exit> {
        let playing = Playing { player: Some(self.player), weights: self.weights };
        let mut source = submission::tetris(&playing.load()?);
        if let Some(path) = &playing.weights {
            source = source.with_context(|| Input::at(path).name());
        }
        print(source?)
    }
}

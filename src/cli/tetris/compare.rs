//! Implements `tumble tetris compare`, which compares bots from saved results.

use crate::cli::exit::Exit;
use crate::cli::files::print;
use crate::cli::input::Input;
use crate::cli::options::folders::is_folder;
use crate::records::results::read_runs;
use crate::report::comparison::{Comparison, Series};
use crate::text::list;
use anyhow::{ensure, Context, Result};
use std::path::PathBuf;

const HOW_TO_SAVE_RESULTS: &str = "compare reads files of results, and not recorded games. Save each bot's results, \
                                   as in `tumble tetris judge --json bot.py > bot.jsonl`, and name those files";

/// Compare bots from the saved results of `judge --json`, or summarise one bot's results
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tumble tetris compare new.jsonl old.jsonl\n  tumble tetris compare --json a.jsonl b.jsonl c.jsonl"
)]
pub struct Compare {
    /// Read the results from these files, and compare the games that they all have; `-` means standard
    /// input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn run(self) -> Result<Exit> {
        let inputs: Vec<_> = self.files.iter().map(|path| Input::at(path)).collect();
        let mut runs = Vec::new();
        for input in &inputs {
            ensure!(!is_folder(&input.path), "{} is a folder, but {HOW_TO_SAVE_RESULTS}", input.name());
            runs.extend(input.read(read_runs)?.into_iter().map(|games| Series { file: Some(input.name()), games }));
        }
        let comparison = Comparison::new(&runs)
            .with_context(|| format!("cannot compare {}", list(inputs.iter().map(Input::name))))?;
        print(if self.json { format!("{}\n", comparison.json()) } else { comparison.to_string() })
    }
}

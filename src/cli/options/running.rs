//! The options that say how programs are built and run.

use super::seconds;
use crate::cli::input::Input;
use crate::plain_text::read_text;
use crate::referee::languages::Languages;
use crate::referee::run::batch::cores;
use crate::referee::run::program::Limits;
use crate::text::typed_word;
use anyhow::Result;
use clap::{value_parser, Args};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct BuildOptions {
    /// Build and run sources as this file says; `tumble languages` shows the format
    #[arg(long, value_name = "FILE")]
    pub languages: Option<PathBuf>,
}

impl BuildOptions {
    pub fn languages(&self) -> Result<Languages> {
        let Some(path) = &self.languages else { return Ok(Languages::built_in().clone()) };
        Input::at(path).read(|file| Languages::built_in().with(&read_text(file, 1)?))
    }
}

#[derive(Args)]
pub struct RunOptions {
    /// How many programs to run at a time [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Time for one case, not counting time spent waiting for a busy processor [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Memory for a program and its children, which is also the size of its stack. Without this option, memory is
    /// not limited and the stack is 256 MiB
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..))]
    pub memory_limit: Option<u64>,
    #[command(flatten)]
    pub building: BuildOptions,
    /// Print results as JSON
    #[arg(long)]
    pub json: bool,
}

impl RunOptions {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(cores, usize::from)
    }

    pub fn limits(&self, usual: Limits) -> Limits {
        let limits = Limits { time: self.time_limit.unwrap_or(usual.time), ..usual };
        self.memory_limit.map_or(limits, |mib| limits.with_memory(mib))
    }

    /// Returns the option that sets the same time limit again, with a space after it.
    pub fn typed_time_limit(&self) -> String {
        self.time_limit.map(|limit| format!("--time-limit {} ", limit.as_secs_f64())).unwrap_or_default()
    }

    /// Returns the options that set both limits again, each with a space after it.
    pub fn typed_limits(&self) -> String {
        let memory = self.memory_limit.map(|limit| format!("--memory-limit {limit} "));
        self.typed_time_limit() + &memory.unwrap_or_default()
    }

    /// Returns all the options that can change a program's verdict, each with a space after it.
    pub fn typed(&self) -> String {
        let languages = self.building.languages.as_ref().map(|file| format!("--languages={} ", typed_word(file)));
        self.typed_limits() + &languages.unwrap_or_default()
    }
}

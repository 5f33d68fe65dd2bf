//! The command line. Each subcommand parses its options, calls the library and prints the result.

mod cases;
mod dice;
mod driver;
mod example;
mod exit;
mod files;
mod grade;
mod in_place;
mod input;
mod options;
mod package;
mod retype;
mod schedule;
mod tetris;
mod validate;

use crate::referee::languages::BUILT_IN_TABLE;
use crate::referee::run::interrupt::{self, Interrupted};
use crate::text::{printable, BAD};
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use exit::Exit;
use files::{note, print};
use std::process::ExitCode;

/// Solve, judge and explain three contest problems: Interactive Tetris, Biased Dice and Schedule.
#[derive(Parser)]
#[command(
    version,
    propagate_version = true,
    after_help = "\
Examples:
  tumble tetris play
  tumble tetris example > bot.py && tumble tetris judge bot.py
  tumble dice judge solution.cpp
  tumble dice grade --csv marks.csv class
  tumble schedule package --format domjudge schedule.zip

Exit status: 0 done, 1 the program or file under test failed, 2 bad usage or input, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Interactive Tetris: play 10,000 pieces for score
    #[command(subcommand)]
    Tetris(tetris::Verb),
    /// Biased Dice: count the faces on top of a pile
    #[command(subcommand)]
    Dice(dice::DiceVerb),
    /// Schedule: find the morning when a pupil oversleeps
    #[command(subcommand)]
    Schedule(schedule::ScheduleVerb),
    /// Print how each language is built and run, in the format that --languages reads
    #[command(after_help = "Example:\n  tumble languages > languages.toml")]
    Languages,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(tumble completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// Runs the command line.
pub fn main() -> ExitCode {
    crate::referee::run::os::supervise_if_asked();
    let exit = match run(Cli::parse().command) {
        Ok(exit) => exit,
        Err(error) if error.is::<files::StdoutClosed>() => Exit::Done,
        Err(error) if error.is::<Interrupted>() => Exit::Interrupted,
        Err(error) => {
            note(format_args!("{BAD}error:{BAD:#} {}\n", printable(&format!("{error:#}"))));
            note(error.downcast_ref().map_or(String::new(), in_place::ways_forward));
            Exit::Trouble
        }
    };
    ExitCode::from(if interrupt::signalled() { Exit::Interrupted } else { exit } as u8)
}

fn run(command: Command) -> Result<Exit> {
    interrupt::exit_on_signals()?;
    match command {
        Command::Tetris(verb) => verb.run(),
        Command::Dice(verb) => verb.run(),
        Command::Schedule(verb) => verb.run(),
        Command::Languages => print(BUILT_IN_TABLE),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tumble", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_help_for_dice_and_schedule_never_mentions_tetris() {
        for problem in ["dice", "schedule"] {
            for verb in Cli::command().find_subcommand_mut(problem).unwrap().get_subcommands_mut() {
                let help = verb.render_long_help().to_string();
                assert!(!help.to_lowercase().contains("tetris"), "{help}");
            }
        }
    }

    #[test]
    fn every_verb_has_examples_and_they_parse() {
        let cli = Cli::command();
        for verb in cli.get_subcommands().flat_map(clap::Command::get_subcommands) {
            let help = verb.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help
                .lines()
                .flat_map(|line| line.split(" | "))
                .map(str::trim)
                .filter(|line| line.starts_with("tumble "))
                .collect();
            assert!(!examples.is_empty(), "{} has no example", verb.get_name());
            for example in examples {
                let words = shlex::split(example.split(" > ").next().unwrap()).unwrap();
                assert!(Cli::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}

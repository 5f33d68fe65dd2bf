//! `tumble tetris`.

mod explain;
mod judge;
mod options;
mod play;
mod watch;

use super::files::{note, print, Input};
use super::{package, Exit};
use crate::export::package::Package;
use crate::export::submission;
use crate::problems::input::reader::{Layout, Reader};
use crate::problems::tetris::game::ROUNDS;
use crate::problems::tetris::judge::{referee, Fault, Streams};
use crate::problems::tetris::protocol;
use crate::referee::os::sparing_stdin;
use crate::referee::tetris::compare::Comparison;
use crate::referee::tetris::results::read_run;
use crate::referee::tetris::summary::Summary;
use crate::referee::verdict::Verdict;
use crate::roster::Builtin;
use anyhow::{Context, Result};
use clap::value_parser;
use options::{player_names, Dealing, Playing, Seeding};
use std::io;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Play the judge's protocol on stdin and stdout
    #[command(after_help = "Example:\n  tumble tetris gen --rounds 5 | tumble tetris solve --player fast")]
    Solve(Playing),
    /// Play one whole game, and show the board and the score
    #[command(after_help = "Examples:\n  tumble tetris play --seed 7 --record game.txt\n  tumble tetris play --watch")]
    Play(play::Play),
    /// Review a recorded game: where the points went, and the worst moves
    #[command(
        after_help = "Examples:\n  tumble tetris explain game.txt --html game.html\n  tumble tetris explain game.txt --round 120"
    )]
    Explain(explain::Explain),
    /// Print a list of pieces, one a line
    #[command(after_help = "Example:\n  tumble tetris gen --seed 7 --deal bag > pieces.txt")]
    Gen {
        #[command(flatten)]
        seeding: Seeding,
        /// Pieces in the list
        #[arg(long, value_name = "N", default_value_t = ROUNDS, value_parser = value_parser!(u32).range(1..=i64::from(ROUNDS)))]
        rounds: u32,
    },
    /// Hold a list of pieces to its exact format
    #[command(after_help = "Example:\n  tumble tetris validate pieces.txt")]
    Validate(Input),
    /// Play many games with a bot, and give its verdicts and its mean score
    #[command(
        after_help = "Examples:\n  tumble tetris judge --games 20 -- python3 bot.py\n  tumble tetris judge --player fast --json > fast.jsonl"
    )]
    Judge(judge::Judge),
    /// Say whether one run of `judge --json` beat another, or summarise one
    #[command(after_help = "Example:\n  tumble tetris compare new.jsonl old.jsonl")]
    Compare {
        /// A run's results
        a: PathBuf,
        /// Another run's, on the same seeds
        b: Option<PathBuf>,
    },
    /// Be the judge's end of the protocol, for other tools to drive
    #[command(after_help = "Example:\n  oj test-reactive -c ./bot 'tumble tetris interact --seed 7'")]
    Interact(Dealing),
    /// Print one Rust file for an online judge
    #[command(after_help = "Example:\n  tumble tetris submission > main.rs")]
    Submission {
        /// How deep the submitted player searches
        #[arg(long, value_name = "NAME", default_value = "mini", value_parser = player_names(Builtin::is_mini))]
        player: Builtin,
    },
    /// Write a problem package in Kattis's format
    #[command(after_help = "Example:\n  tumble tetris package tetris --games 10")]
    Package {
        #[command(flatten)]
        destination: package::Destination,
        /// Secret games; a submission's score is their sum
        #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u64).range(1..=999))]
        games: u64,
    },
}

impl Verb {
    pub fn run(self) -> Result<Exit> {
        match self {
            Verb::Solve(playing) => {
                let (house, reader) = (playing.load()?, Reader::new(sparing_stdin()?, Layout::Typed));
                let mut player = house.player();
                Input::at(Path::new("-")).solve(reader, |reader, output| protocol::solve(reader, output, &mut *player))
            }
            Verb::Play(play) => play.run(),
            Verb::Explain(explain) => explain.run(),
            Verb::Gen { seeding, rounds } => {
                print(protocol::piece_list(seeding.deal.pieces(seeding.seed).take(rounds as usize)))
            }
            Verb::Validate(input) => input.validate(protocol::validate),
            Verb::Judge(judge) => judge.run(),
            Verb::Compare { a, b } => compare(&Input::at(&a), b.as_deref().map(Input::at)),
            Verb::Interact(dealing) => interact(&dealing),
            Verb::Submission { player } => print(submission::tetris(player)?),
            Verb::Package { destination, games } => destination.write(|seed| Package::tetris(seed, games)),
        }
    }
}

fn compare(a: &Input, b: Option<Input>) -> Result<Exit> {
    let first = a.read(read_run)?;
    let Some(b) = b else { return print(Summary(&first)) };
    let second = b.read(read_run)?;
    print(Comparison::new(&first, &second).with_context(|| format!("cannot compare {} with {}", a.name(), b.name()))?)
}

/// It does not wait for the end of the bot's output: `oj` keeps that pipe open.
fn interact(dealing: &Dealing) -> Result<Exit> {
    let hand = dealing.hand()?;
    let record = referee(&hand.pieces, &mut Streams { from_bot: io::stdin().lock(), to_bot: io::stdout().lock() });
    let Some(complaint) = record.complaint() else {
        note(format_args!("Score = {}\n", record.game.score()));
        return Ok(Exit::Done);
    };
    let verdict =
        if matches!(record.fault, Some(Fault::NoReply { .. })) { Verdict::RuntimeError } else { Verdict::WrongAnswer };
    note(format_args!("{}: {complaint}\nScore = 0\n", verdict.painted()));
    Ok(Exit::Failed)
}

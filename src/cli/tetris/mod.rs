//! The subcommands of `tumble tetris`.

mod best;
mod compare;
mod explain;
mod games;
mod grade;
mod interact;
mod judge;
mod options;
mod play;
mod reporter;
mod single;
mod submission;
mod watch;

use super::example::Example;
use super::exit::Exit;
use super::files::print;
use super::input::{dialogue, Input};
use super::package;
use super::validate::Validate;
use crate::export::Problem;
use crate::problems::input::reader::{Layout, Reader};
use crate::problems::tetris::game::ROUNDS;
use crate::problems::tetris::protocol;
use anyhow::Result;
use clap::value_parser;
use options::{Playing, Seeding};
use std::path::Path;

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Act as a bot: read pieces on stdin, and reply with a built-in player's moves
    #[command(after_help = "Example:\n  tumble tetris gen --rounds 5 | tumble tetris solve --player fast")]
    Solve(Playing),
    Play(play::Play),
    Explain(explain::Explain),
    Best(best::Best),
    /// Print a list of pieces, one a line
    #[command(after_help = "Example:\n  tumble tetris gen --seed 7 --deal bag > pieces.txt")]
    Gen {
        #[command(flatten)]
        seeding: Seeding,
        /// How many pieces the list has
        #[arg(long, value_name = "N", default_value_t = ROUNDS, value_parser = value_parser!(u32).range(1..=i64::from(ROUNDS)))]
        rounds: u32,
    },
    /// Check that a file is a list of pieces: one number from 1 to 7 on each line
    #[command(after_help = "Example:\n  tumble tetris validate pieces.txt")]
    Validate(Validate),
    Judge(judge::JudgeBots),
    Grade(grade::GradeBots),
    Compare(compare::Compare),
    Interact(interact::Interact),
    Submission(submission::Submission),
    /// Print a starter bot, or one that learns
    #[command(
        after_help = "Examples:\n  tumble tetris example --lang cpp > bot.cpp\n  tumble tetris example --learner > learner.cpp"
    )]
    Example {
        #[command(flatten)]
        starter: Example,
        /// Print a C++ bot that learns by playing against itself, and looks ahead
        #[arg(long)]
        learner: bool,
    },
    Package(package::Tetris),
}

impl Verb {
    pub fn run(self) -> Result<Exit> {
        match self {
            Verb::Solve(playing) => {
                let house = playing.load()?;
                let reader = Reader::new(dialogue()?, Layout::Typed);
                let mut player = house.player();
                Input::at(Path::new("-")).solve(reader, |reader, output| protocol::solve(reader, output, &mut *player))
            }
            Verb::Play(play) => play.run(),
            Verb::Explain(explain) => explain.run(),
            Verb::Best(best) => best.run(),
            Verb::Gen { seeding, rounds } => print(protocol::piece_list(seeding.sequence(rounds).pieces)),
            Verb::Validate(files) => files.run(protocol::validate),
            Verb::Judge(judge) => judge.run(),
            Verb::Grade(grade) => grade.run(),
            Verb::Compare(compare) => compare.run(),
            Verb::Interact(interact) => interact.run(),
            Verb::Submission(submission) => submission.run(),
            Verb::Example { starter, learner: true } => starter.learner(),
            Verb::Example { starter, learner: false } => starter.run(Problem::Tetris),
            Verb::Package(package) => package.run(),
        }
    }
}

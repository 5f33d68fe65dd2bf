//! The subcommands of `tumble schedule`.

use super::cases::{GradeSolutions, JudgeSolutions};
use super::example::Example;
use super::exit::Exit;
use super::files::print;
use super::input::Input;
use super::package;
use super::validate::Validate;
use crate::explain::schedule::SleepTable;
use crate::export::package::Package;
use crate::export::{submission, Problem};
use crate::problems::input::reader::{Layout, Reader};
use crate::problems::schedule::format::{self, Question, MOST_HOURS, MOST_HOURS_SOLVED};
use crate::random::Random;
use crate::referee::cases::schedule::random_question;
use crate::referee::cases::Case;
use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum ScheduleVerb {
    /// Print the right answer for an input
    #[command(after_help = "Example:\n  tumble schedule solve input.txt")]
    Solve(Input),
    /// Show the pupil's sleep and sleep debt, day by day
    #[command(after_help = "Example:\n  tumble schedule gen --seed 3 | tumble schedule explain")]
    Explain(Input),
    /// Print a valid input
    #[command(after_help = "Example:\n  tumble schedule gen --seed 7 --k 1000")]
    Gen {
        /// Seed of the input; the same seed gives the same input in every release
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,
        /// The sleep debt at which the pupil oversleeps [default: random, from 1 to 1000]
        #[arg(long, short, value_name = "HOURS", value_parser = clap::value_parser!(u64).range(1..=MOST_HOURS))]
        k: Option<u64>,
    },
    /// Check that input files have exactly the statement's format, and keep to its limits
    #[command(after_help = "Example:\n  tumble schedule validate input.txt")]
    Validate(Validate),
    /// Test a solution, and shrink an input on which it fails
    #[command(
        override_usage = "tumble schedule judge [OPTIONS] [PROGRAM]... [-- <COMMAND>...]",
        after_help = "Examples:
  tumble schedule judge --save bug.txt solution.cpp
  tumble schedule judge --memory-limit 256 solutions/
  tumble schedule judge -- ruby solution.rb"
    )]
    Judge(JudgeSolutions),
    /// Grade a class: give 100 to each student who passes every case, and list the others with their faults
    #[command(after_help = "Examples:
  tumble schedule grade --csv marks.csv class
  tumble schedule grade --names canvas --report-dir reports submissions.zip")]
    Grade(GradeSolutions),
    /// Print a simple solution, to learn from
    #[command(after_help = "Example:\n  tumble schedule example --lang cpp > solution.cpp")]
    Example(Example),
    /// Print our own solution, as one Rust file for an online judge
    #[command(after_help = "Example:\n  tumble schedule submission > main.rs")]
    Submission,
    /// Write a problem package for a contest system
    #[command(
        after_help = "Examples:\n  tumble schedule package schedule\n  tumble schedule package --format domjudge schedule.zip"
    )]
    Package(package::WithCases),
}

impl ScheduleVerb {
    pub fn run(self) -> Result<Exit> {
        let typed = |source| Reader::new(source, Layout::Typed);
        match self {
            Self::Solve(input) => input.solve(typed(input.text()?), |reader, output| format::solve(reader, output)),
            Self::Explain(input) => {
                print(SleepTable(input.read(|source| format::read(typed(source), MOST_HOURS_SOLVED))?))
            }
            Self::Gen { seed, k } => print(random_question(&mut Random::new(seed), k).input()),
            Self::Validate(files) => files.run(format::validate),
            Self::Judge(judge) => judge.run(sleep_table),
            Self::Grade(grade) => grade.run(Problem::Schedule, sleep_table),
            Self::Example(example) => example.run(Problem::Schedule),
            Self::Submission => print(submission::exact(Problem::Schedule)),
            Self::Package(package) => package.run(Package::schedule),
        }
    }
}

fn sleep_table(question: &Question) -> String {
    SleepTable(*question).to_string()
}

//! The subcommands of `tumble dice`.

use super::cases::{GradeSolutions, JudgeSolutions};
use super::example::Example;
use super::exit::Exit;
use super::files::{is_stdout, print, refuse_overwriting, report, save};
use super::input::Input;
use super::package;
use super::validate::Validate;
use crate::explain::dice::{Story, MOST_DICE_EXPLAINED};
use crate::explain::pile;
use crate::export::package::Package;
use crate::export::{submission, Problem};
use crate::problems::dice::format::{self, Datasets, MOST_DICE};
use crate::problems::input::reader::{Layout, Reader};
use crate::random::Random;
use crate::referee::cases::dice::{dataset_text, random_dataset, DiceCase, MOST_DATASETS};
use crate::text::count;
use anyhow::{ensure, Context, Result};
use clap::value_parser;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum DiceVerb {
    /// Print the right answer for an input
    #[command(after_help = "Example:\n  tumble dice solve input.txt")]
    Solve(Input),
    /// Tell how each die rolls, and show the pile
    #[command(after_help = "Example:\n  tumble dice explain input.txt --dataset 2 --svg pile.svg")]
    Explain {
        #[command(flatten)]
        input: Input,
        /// Explain only this dataset, counted from 1
        #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
        dataset: Option<u64>,
        /// Draw the pile of that dataset, or else of the first, in this file; `-` is standard output
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// Print a valid input
    #[command(after_help = "Example:\n  tumble dice gen --seed 7 --datasets 20000 --dice 100 > big.txt")]
    Gen {
        /// Seed of the input; the same seed gives the same input in every release
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,
        /// How many datasets the input has
        #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u64).range(1..=MOST_DATASETS as u64))]
        datasets: u64,
        /// How many dice each dataset has [default: random, from 1 to 100]
        #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MOST_DICE as i64))]
        dice: Option<u8>,
    },
    /// Check that input files have exactly the statement's format, and keep to its limits
    #[command(after_help = "Example:\n  tumble dice validate input.txt")]
    Validate(Validate),
    /// Test a solution, and shrink an input on which it fails
    #[command(
        override_usage = "tumble dice judge [OPTIONS] [PROGRAM]... [-- <COMMAND>...]",
        after_help = "Examples:
  tumble dice judge --save bug.txt solution.cpp
  tumble dice judge --memory-limit 256 solutions/
  tumble dice judge -- ruby solution.rb"
    )]
    Judge(JudgeSolutions),
    /// Grade a class: give 100 to each student who passes every case, and list the others with their faults
    #[command(after_help = "Examples:
  tumble dice grade --csv marks.csv class
  tumble dice grade --names canvas --report-dir reports submissions.zip")]
    Grade(GradeSolutions),
    /// Print a simple solution, to learn from
    #[command(after_help = "Example:\n  tumble dice example --lang cpp > solution.cpp")]
    Example(Example),
    /// Print our own solution, as one Rust file for an online judge
    #[command(after_help = "Example:\n  tumble dice submission > main.rs")]
    Submission,
    /// Write a problem package for a contest system
    #[command(after_help = "Examples:\n  tumble dice package dice\n  tumble dice package --format domjudge dice.zip")]
    Package(package::WithCases),
}

impl DiceVerb {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Solve(input) => {
                input.solve(Reader::new(input.text()?, Layout::Typed), |reader, output| format::solve(reader, output))
            }
            Self::Explain { input, dataset, svg } => explain(&input, dataset, svg.as_deref()),
            Self::Gen { seed, datasets, dice } => {
                let mut random = Random::new(seed);
                for _ in 0..datasets {
                    print(dataset_text(&random_dataset(&mut random, dice.map(usize::from))))?;
                }
                print("0\n")
            }
            Self::Validate(files) => files.run(format::validate),
            Self::Judge(judge) => judge.run(stories),
            Self::Grade(grade) => grade.run(Problem::Dice, stories),
            Self::Example(example) => example.run(Problem::Dice),
            Self::Submission => print(submission::exact(Problem::Dice)),
            Self::Package(package) => package.run(Package::dice),
        }
    }
}

/// Explains the first five datasets. More are left only if shrinking was stopped, and they would bury the report.
fn stories(DiceCase(datasets): &DiceCase) -> String {
    (1..=5).zip(datasets).map(|(number, dice)| Story::new(number, dice).to_string()).collect()
}

fn explain(input: &Input, only: Option<u64>, svg: Option<&Path>) -> Result<Exit> {
    refuse_overwriting([&input.path], svg)?;
    let mut datasets = Datasets::new(Reader::new(input.text()?, Layout::Typed), MOST_DICE_EXPLAINED).at_least_one();
    let wanted = only.unwrap_or(1);
    let mut dice = Vec::new();
    let mut number = 0;
    while datasets.read(|die| dice.push(die)).with_context(|| input.name())? {
        number += 1;
        if only.is_none_or(|only| only == number) {
            let story = Story::new(number, &dice);
            match svg {
                Some(path) if number == wanted => save(path, pile::svg(&story))?,
                _ => {}
            }
            report(svg.is_some_and(is_stdout), story)?;
        }
        dice.clear();
    }
    ensure!(
        wanted <= number,
        "{} has no dataset {wanted}: it has {}",
        input.name(),
        count(number, "dataset", "datasets")
    );
    Ok(Exit::Done)
}

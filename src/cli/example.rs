//! Implements the `example` command of all three problems, which prints a program to start from.

use super::exit::Exit;
use super::files::print;
use crate::export::example::{example, ExampleLanguage, LEARNER};
use crate::export::Problem;
use anyhow::{ensure, Result};

#[derive(clap::Args)]
#[group(skip)]
pub struct Example {
    /// Print the example in this language [default: python]
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    lang: Option<ExampleLanguage>,
}

impl Example {
    pub fn run(self, problem: Problem) -> Result<Exit> {
        print(example(problem, self.lang.unwrap_or(ExampleLanguage::Python)))
    }

    /// Prints the example Tetris bot that learns its own weights, which exists only in C++.
    pub fn learner(self) -> Result<Exit> {
        ensure!(
            self.lang.is_none_or(|lang| lang == ExampleLanguage::Cpp),
            "the learner is only in C++; leave out --lang"
        );
        print(LEARNER)
    }
}

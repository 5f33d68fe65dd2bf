//! `example`, for all three problems.

use super::exit::Exit;
use super::files::print;
use crate::export::example::{example, ExampleLanguage, LEARNER};
use crate::export::Problem;
use anyhow::{ensure, Result};

#[derive(clap::Args)]
#[group(skip)]
pub struct Example {
    /// The program's language [default: python]
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    lang: Option<ExampleLanguage>,
}

impl Example {
    pub fn run(self, problem: Problem) -> Result<Exit> {
        print(example(problem, self.lang.unwrap_or(ExampleLanguage::Python)))
    }

    pub fn learner(self) -> Result<Exit> {
        ensure!(
            self.lang.is_none_or(|lang| lang == ExampleLanguage::Cpp),
            "the learner is only in C++; leave out --lang"
        );
        print(LEARNER)
    }
}

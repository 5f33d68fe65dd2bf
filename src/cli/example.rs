//! `example`, for all three problems.

use super::files::print;
use super::Exit;
use crate::export::example::{example, Language, LEARNER};
use crate::export::Problem;
use anyhow::{ensure, Result};

#[derive(clap::Args)]
pub struct Example {
    /// The program's language [default: python]
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    lang: Option<Language>,
}

impl Example {
    pub fn run(self, problem: Problem) -> Result<Exit> {
        print(example(problem, self.lang.unwrap_or(Language::Python)))
    }

    pub fn learner(self) -> Result<Exit> {
        ensure!(self.lang.is_none_or(|lang| lang == Language::Cpp), "the learner is only in C++; leave out --lang");
        print(LEARNER)
    }
}

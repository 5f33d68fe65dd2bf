//! A list of cases as a test suite for the runner.

use super::case::Case;
use super::mistakes::UsualMistake;
use super::trial::{try_case, Trial};
use crate::problems::input::error::quote;
use crate::referee::run::program::Program;
use crate::referee::suite::results::{Results, TestSuite};
use crate::verdict::Verdict;
use anyhow::Result;

/// One answer can fit many mistakes, so naming one takes this many.
const FEWEST_TO_DIAGNOSE: usize = 5;

/// Cases, each with its name.
pub struct CaseSuite<C>(pub Vec<(String, C)>);

#[derive(Default)]
pub struct Remarks {
    /// About the first output with the right tokens but other bytes.
    pub spacing: Option<String>,
    /// From its first wrong answer on, the mistakes that explain all its answers.
    suspects: Vec<UsualMistake>,
}

impl<C: Case> CaseSuite<C> {
    pub fn name(&self, test: u64) -> &str {
        &self.0[test as usize].0
    }

    pub fn case(&self, test: u64) -> &C {
        &self.0[test as usize].1
    }

    /// The usual mistake that explains a program's output on every case.
    pub fn mistake<'a>(&self, results: &'a Results<Self>) -> Option<&'a UsualMistake> {
        if results.finished() < self.tests() {
            return None;
        }
        results.notes.suspects.first()
    }
}

impl<C: Case> TestSuite for CaseSuite<C> {
    type Player = Program;
    type Output = Vec<u8>;
    type Notes = Remarks;

    const HAS_FULL_MARKS: bool = true;

    fn tests(&self) -> u64 {
        self.0.len() as u64
    }

    fn attempt(&self, program: &Program, test: u64, _: &dyn Fn()) -> Result<Trial> {
        try_case(program, self.case(test))
    }

    fn nothing(&self, _: u64) -> Vec<u8> {
        Vec::new()
    }

    fn note(&self, results: &mut Results<Self>, test: u64, trial: &Trial) {
        let case = self.case(test);
        let Remarks { spacing, suspects } = &mut results.notes;
        if trial.failure.is_none() && spacing.is_none() {
            let answer = case.answer().into_bytes();
            if trial.output != answer {
                *spacing = Some(spacing_warning(self.name(test), &trial.output, &answer));
            }
        }
        if results.failed == 0 && trial.verdict() == Verdict::WrongAnswer && self.0.len() >= FEWEST_TO_DIAGNOSE {
            *suspects = C::mistakes();
            for (_, passed) in &self.0[..test as usize] {
                suspects.retain(|mistake| mistake.explains(&passed.input(), passed.answer().as_bytes()));
            }
        }
        let is_an_answer = trial.run.failure().is_none() && !trial.flaky;
        suspects.retain(|mistake| is_an_answer && mistake.explains(&case.input(), &trial.output));
    }

    fn needs_more_tests(&self, remarks: &Remarks) -> bool {
        !remarks.suspects.is_empty()
    }
}

fn spacing_warning(name: &str, output: &[u8], answer: &[u8]) -> String {
    let lines = |text| <[u8]>::split_inclusive(text, |&byte| byte == b'\n').chain([&b""[..]]);
    let (got, expected) = lines(output).zip(lines(answer)).find(|(got, expected)| got != expected).unwrap_or_default();
    format!(
        "on the case {name} the tokens match but the bytes do not, which a strict judge may reject: found {}, expected {}",
        quote(got),
        quote(expected)
    )
}

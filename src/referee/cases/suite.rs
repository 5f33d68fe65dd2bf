//! A list of cases, as a test suite.

use super::case::Case;
use super::mistakes::UsualMistake;
use super::trial::{near_miss, try_case, NearMiss, Trial};
use crate::problems::input::error::quote;
use crate::referee::mark::{Mark, Marking};
use crate::referee::run::probe::Sample;
use crate::referee::run::program::Program;
use crate::referee::suite::results::{Results, TestSuite};
use crate::verdict::Verdict;
use anyhow::Result;
use std::collections::BTreeMap;

/// One answer can fit many mistakes, so a mistake is named only if there are at least this many cases.
const FEWEST_TO_DIAGNOSE: usize = 5;

/// Cases, each with its name.
pub struct CaseSuite<C>(pub Vec<(String, C)>);

/// What is kept of one program's cases.
#[derive(Default)]
pub struct CaseNotes {
    /// The numbers of the cases that failed.
    pub failed: Vec<u64>,
    /// The failures, by the way in which they were nearly right. `None` holds those that were not.
    pub failures: BTreeMap<Option<NearMiss>, AlikeFailures>,
    /// A warning about the first output that had the right tokens but other spacing.
    pub spacing: Option<String>,
    /// The usual mistakes that explain every answer so far. This is empty until the first wrong answer.
    suspects: Vec<UsualMistake>,
}

/// The failures of one kind.
pub struct AlikeFailures {
    pub count: u64,
    /// The number of the first case that failed in this way, and its [cause](Trial::cause).
    pub first: (u64, String),
}

impl<C: Case> CaseSuite<C> {
    pub fn name(&self, test: u64) -> &str {
        &self.0[test as usize].0
    }

    pub fn case(&self, test: u64) -> &C {
        &self.0[test as usize].1
    }

    /// Returns the usual mistake that explains a program's output on every case.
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
    type Notes = CaseNotes;

    fn tests(&self) -> u64 {
        self.0.len() as u64
    }

    fn attempt(&self, program: &Program, test: u64, _: &dyn Fn()) -> Result<Trial> {
        try_case(program, self.case(test))
    }

    fn empty_output(&self, _: u64) -> Vec<u8> {
        Vec::new()
    }

    fn note(&self, results: &mut Results<Self>, test: u64, trial: &Trial) {
        let case = self.case(test);
        let answer = case.answer().into_bytes();
        let CaseNotes { failed, failures, spacing, suspects } = &mut results.notes;
        if trial.failure.is_some() {
            failed.push(test);
            let none_yet = || AlikeFailures { count: 0, first: (test, trial.cause()) };
            failures.entry(near_miss(trial, &answer)).or_insert_with(none_yet).count += 1;
        } else if spacing.is_none() && trial.output != answer {
            *spacing = Some(spacing_warning(self.name(test), &trial.output, &answer));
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

    fn needs_more_tests(&self, notes: &CaseNotes) -> bool {
        !notes.suspects.is_empty()
    }
}

impl<C: Case> Marking for CaseSuite<C> {
    const HAS_FULL_MARKS: bool = true;

    fn sample(&self) -> Sample {
        Sample { input: self.case(0).input(), answer: Some(self.case(0).answer()) }
    }

    fn mark(&self, _: &Results<Self>) -> Option<Mark> {
        Some(Mark::FULL)
    }

    /// A program's merit is the number of cases in which it found the right answer, even if it then failed them.
    fn merit(&self, results: &Results<Self>) -> u64 {
        results.finished() - results.notes.failures.get(&None).map_or(0, |failures| failures.count)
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

//! A program on a list of cases, up to its first failure.

use super::trial::Trial;
use super::Case;
use crate::problems::input::error::quote;
use crate::referee::batch::in_order;
use crate::referee::program::Program;
use crate::referee::verdict::Verdict;
use anyhow::Result;
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

#[derive(Default)]
pub struct Survey {
    /// The cases passed before any failure.
    pub passed: u64,
    pub slowest: Duration,
    /// The first case that failed, by index.
    pub failure: Option<(usize, Trial)>,
    /// About the first output with the right tokens but other bytes.
    pub warning: Option<String>,
    pub diagnosis: Option<String>,
}

pub fn survey<C: Case>(program: &Program, cases: &[(String, C)], jobs: usize, on_case: impl Fn()) -> Result<Survey> {
    // One answer can fit many rules, so a diagnosis needs a whole suite's.
    let diagnosis = C::diagnosis().filter(|_| cases.len() > 1);
    let mut survey = Survey::default();
    let mut outputs = Vec::new();
    let work = |index: u64| Ok(Trial::run(program, &cases[index as usize].1)?.map(|trial| (index as usize, trial)));
    in_order(cases.len() as u64, jobs, work, |(index, trial)| {
        on_case();
        let (name, case) = &cases[index];
        let answered = matches!(trial.verdict(), Verdict::Accepted | Verdict::WrongAnswer);
        outputs.extend(diagnosis.map(|_| (case, trial.output.clone())));
        if survey.failure.is_none() && trial.failure.is_none() {
            survey.passed += 1;
            survey.slowest = survey.slowest.max(trial.run.wall);
            if !trial.exact {
                survey.warning.get_or_insert_with(|| spacing_warning(name, &trial.output, case.answer().as_bytes()));
            }
            return Ok(Continue(()));
        }
        survey.failure.get_or_insert((index, trial));
        // Go on only while some other rule still explains every output.
        survey.diagnosis = diagnosis.filter(|_| answered).and_then(|diagnose| diagnose(&outputs));
        Ok(if survey.diagnosis.is_some() { Continue(()) } else { Break(()) })
    })?;
    survey.diagnosis = survey.diagnosis.filter(|_| outputs.len() == cases.len());
    Ok(survey)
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

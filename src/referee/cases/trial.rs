//! One run of a program on one input.

use super::case::Case;
use super::mistakes::same_tokens;
use crate::referee::run::interrupt::{self, Interrupted};
use crate::referee::run::os::Process;
use crate::referee::run::outcome::{Attempt, Ending};
use crate::referee::run::program::Program;
use crate::text::odd_character;
use crate::verdict::{Failure, Verdict};
use anyhow::{ensure, Result};
use std::io::Read;

/// Output this much longer than the answer is wrong without reading the rest.
const SLACK: usize = 1 << 16;

/// A run, with its output.
pub type Trial = Attempt<Vec<u8>>;

/// An error if the program cannot be started, or was interrupted.
pub fn try_case(program: &Program, case: &impl Case) -> Result<Trial> {
    interrupt::check()?;
    let answer = case.answer().into_bytes();
    let mut process = Process::start_on(program, case.input().as_bytes())?;
    let most = 2 * answer.len() + SLACK;
    let mut output = Vec::new();
    // An error means that a limit was passed, and the run says which.
    let _ = process.by_ref().take(most as u64).read_to_end(&mut output);
    let flooded = output.len() == most;
    let run = if flooded { process.dismiss() } else { process.wait() };
    ensure!(!matches!(run.ending, Ending::Interrupted), Interrupted);

    let failure = if flooded {
        Some(Failure::new(Verdict::WrongAnswer, "its output is far too long"))
    } else {
        run.failure().or_else(|| wrong_answer(&output, &answer))
    };
    Ok(Attempt::new(output, failure, run))
}

fn wrong_answer(output: &[u8], answer: &[u8]) -> Option<Failure> {
    if same_tokens(output, answer) {
        return None;
    }
    let reason = match odd_character(output) {
        Some(odd) => format!("its output holds {odd}"),
        None if output.is_empty() => "it printed nothing".into(),
        None => "its output is wrong".into(),
    };
    Some(Failure::new(Verdict::WrongAnswer, reason))
}

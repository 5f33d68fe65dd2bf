//! One run of a program on one input.

use super::case::Case;
use super::mistakes::same_tokens;
use crate::referee::run::interrupt;
use crate::referee::run::os::Process;
use crate::referee::run::program::{Ending, Program};
use crate::referee::run::second_try::Attempt;
use crate::text::odd_character;
use crate::verdict::{Failure, Verdict};
use anyhow::{Context, Result};
use std::io::Read;

/// Output this much longer than the answer is wrong without reading the rest.
const SLACK: usize = 1 << 16;

/// A run, with its output.
pub type Trial = Attempt<Vec<u8>>;

/// None if it was interrupted; an error if the program cannot be started.
pub fn try_case(program: &Program, case: &impl Case) -> Result<Option<Trial>> {
    if interrupt::requested() {
        return Ok(None);
    }
    let answer = case.answer().into_bytes();
    let mut process = Process::start_on(program, case.input().as_bytes())
        .with_context(|| format!("cannot start {}", program.path.display()))?;
    let most = 2 * answer.len() + SLACK;
    let mut output = Vec::new();
    // An error means that a limit was passed, and the run says which.
    let _ = process.by_ref().take(most as u64).read_to_end(&mut output);
    let flooded = output.len() == most;
    let run = if flooded { process.dismiss() } else { process.wait() };

    let wrong = |reason: &str| Some(Failure::new(Verdict::WrongAnswer, reason));
    let failure = match run.failure() {
        _ if matches!(run.ending, Ending::Interrupted) => return Ok(None),
        _ if flooded => wrong("its output is far too long"),
        None if !same_tokens(&output, &answer) => match odd_character(&output) {
            Some(odd) => wrong(&format!("its output holds {odd}")),
            None if output.is_empty() => wrong("it printed nothing"),
            None => wrong("its output is wrong"),
        },
        failure => failure,
    };
    Ok(Some(Attempt::new(output, failure, run)))
}

//! One run of a program on one input.

use super::{same_tokens, Case};
use crate::referee::os::Process;
use crate::referee::program::{Ending, Program, Run};
use crate::referee::verdict::{Failure, Verdict};
use anyhow::{Context, Result};
use std::io::Read;

/// Output this much longer than the answer is wrong without reading the rest.
const SLACK: usize = 1 << 16;

pub struct Trial {
    pub failure: Option<Failure>,
    pub output: Vec<u8>,
    /// Whether the output matches to the byte, not only token by token.
    pub exact: bool,
    pub run: Run,
}

impl Trial {
    /// None if it was interrupted; an error if the program cannot be started.
    pub fn run(program: &Program, case: &impl Case) -> Result<Option<Trial>> {
        let answer = case.answer().into_bytes();
        let mut process =
            Process::start(program).with_context(|| format!("cannot start {}", program.command_line()))?;
        process.send(case.input().as_bytes());
        process.close_input();
        let most = 2 * answer.len() + SLACK;
        let mut output = Vec::new();
        // An error means that a limit was passed, and the run says which.
        let _ = process.by_ref().take(most as u64).read_to_end(&mut output);
        let flooded = output.len() == most;
        let run = if flooded { process.dismiss() } else { process.wait() };

        let wrong = |reason| Some(Failure::new(Verdict::WrongAnswer, reason));
        let failure = match run.failure() {
            _ if matches!(run.ending, Ending::Interrupted) => return Ok(None),
            _ if flooded => wrong("its output is far too long"),
            None if !same_tokens(&output, &answer) => wrong("its output is wrong"),
            failure => failure,
        };
        Ok(Some(Trial { failure, exact: output == answer, output, run }))
    }

    pub fn verdict(&self) -> Verdict {
        self.failure.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict)
    }
}

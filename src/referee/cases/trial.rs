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
    program.ensure_unchanged()?;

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
        None if is_labelled(output, answer) => "its answer is right, but for the prompts or labels around it".into(),
        None if output.is_empty() => "it printed nothing".into(),
        None => "its output is wrong".into(),
    };
    Some(Failure::new(Verdict::WrongAnswer, reason))
}

/// Whether an output has words in it, and among them the numbers of each line of the answer, with the last at its end.
fn is_labelled(output: &[u8], answer: &[u8]) -> bool {
    let numbers = |text| {
        let words = <[u8]>::split(text, |&byte| !byte.is_ascii_digit() && byte != b'-');
        Vec::from_iter(words.filter(|word| word.iter().any(u8::is_ascii_digit)))
    };
    let printed = numbers(output);
    let mut rest = &printed[..];
    let mut line = Vec::new();
    for text in answer.trim_ascii().split(|&byte| byte == b'\n') {
        line = numbers(text);
        let Some(at) = rest.windows(line.len().max(1)).position(|found| found == line) else { return false };
        rest = &rest[at + line.len()..];
    }
    printed.ends_with(&line) && output.iter().any(|&byte| byte.is_ascii_alphabetic() || b">:".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_found_among_prompts_and_labels() {
        for (output, answer, is_found) in [
            ("Enter k: Enter 5 rows: 2 3\n", "2 3\n", true),
            ("Week: 2\nDay: 3.\n", "2 3\n", true),
            ("Case 1: 0 1\nCase 2: 4 0\n", "0 1\n4 0\n", true),
            ("Never - so -1\n", "-1\n", true),
            ("Day 1? Day 2? 1 3\n", "1 2\n", false),
            ("Answer: -1\n", "1\n", false),
            ("1 2 3\n", "2 3\n", false),
        ] {
            assert_eq!(is_labelled(output.as_bytes(), answer.as_bytes()), is_found, "{output}");
        }
    }
}

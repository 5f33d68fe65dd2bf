//! Runs a program once on one case, and compares its output with the answer.

use super::case::Case;
use super::mistakes::same_tokens;
use crate::problems::input::error::quote;
use crate::referee::run::interrupt::Interrupted;
use crate::referee::run::os::Process;
use crate::referee::run::outcome::{Attempt, Ending};
use crate::referee::run::program::Program;
use crate::text::odd_character;
use crate::verdict::{Failure, Verdict};
use anyhow::{ensure, Result};
use std::io::Read;

/// Output this much longer than the answer is wrong without reading the rest.
const SLACK: usize = 1 << 16;

/// One run of a case, with all that the program printed.
pub type Trial = Attempt<Vec<u8>>;

/// What alone kept a case from passing, when the program did find the right answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NearMiss {
    /// It printed prompts or labels around the answer.
    Prompt,
    /// It ended with a status other than 0, as after a final "press Enter".
    ExitStatus,
    PromptAndExitStatus,
}

/// Fails if the program cannot be started, or is interrupted.
pub fn try_case(program: &Program, case: &impl Case) -> Result<Trial> {
    let answer = case.answer().into_bytes();
    let mut process = Process::start_on(program, case.input().as_bytes())?;
    let most = 2 * answer.len() + SLACK;
    let mut output = Vec::new();
    // An error means that a limit was passed, and the run says which.
    let _ = process.by_ref().take(most as u64).read_to_end(&mut output);
    let flooded = output.len() == most;
    let run = if flooded { process.kill() } else { process.wait() };
    ensure!(!matches!(run.ending, Ending::Interrupted), Interrupted);
    program.ensure_unchanged()?;

    let failure = if flooded {
        Some(Failure::new(Verdict::WrongAnswer, "its output is far too long"))
    } else {
        run.failure().or_else(|| wrong_answer(&output, &answer))
    };
    Ok(Attempt::new(output, failure, run))
}

/// Returns how a failed trial was nearly right, if it was.
pub fn near_miss(trial: &Trial, answer: &[u8]) -> Option<NearMiss> {
    let Ending::Exited(status) = trial.run.ending else { return None };
    match (same_tokens(&trial.output, answer), is_labelled(&trial.output, answer), status.success()) {
        (true, _, false) => Some(NearMiss::ExitStatus),
        (false, true, true) => Some(NearMiss::Prompt),
        (false, true, false) => Some(NearMiss::PromptAndExitStatus),
        _ => None,
    }
}

fn wrong_answer(output: &[u8], answer: &[u8]) -> Option<Failure> {
    if same_tokens(output, answer) {
        return None;
    }
    let reason = match odd_character(output) {
        Some(odd) => format!("its output holds {odd}"),
        None if output.trim_ascii().is_empty() => "it printed nothing".into(),
        None => first_difference(output, answer),
    };
    Some(Failure::new(Verdict::WrongAnswer, reason))
}

/// Quotes the first line of the answer that an output gets wrong, and what it has in that line's place.
fn first_difference(output: &[u8], answer: &[u8]) -> String {
    let output = String::from_utf8_lossy(output);
    let answer = String::from_utf8_lossy(answer);
    let lines = answer.lines().count();
    let mut printed_lines = output.lines();
    for (number, line) in answer.lines().enumerate() {
        // The output may break its lines in other places, and the last line of the answer takes all that is left.
        let is_last = number + 1 == lines;
        let expected = Vec::from_iter(line.split_ascii_whitespace());
        let mut printed = Vec::new();
        while is_last || printed.len() < expected.len() {
            let Some(line) = printed_lines.next() else { break };
            printed.extend(line.split_ascii_whitespace());
        }
        if printed != expected {
            let place = if number > 0 { format!(" on line {}", number + 1) } else { String::new() };
            let printed = if printed.is_empty() { "no more".into() } else { quote(printed.join(" ").as_bytes()) };
            return format!("expected {}{place}, but it printed {printed}", quote(line.as_bytes()));
        }
    }
    "its output is wrong".into()
}

/// Returns whether an output is the answer with prompts or labels around it. The output must have words in it, hold the
/// numbers of each line of the answer in order, and have no number after the answer's last.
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
    fn the_first_wrong_line_is_quoted_however_the_output_is_spaced() {
        for (output, answer, difference) in [
            ("2\n4\n", "2 3\n", r#"expected "2 3", but it printed "2 4""#),
            ("checking\n2 3\nbye", "2 3\n", r#"expected "2 3", but it printed "checking 2 3 bye""#),
            ("0\n1\n\n4 1\n5 5\n", "0 1\n4 0\n5 5\n", r#"expected "4 0" on line 2, but it printed "4 1""#),
            ("0 1\n", "0 1\n4 0\n", r#"expected "4 0" on line 2, but it printed no more"#),
        ] {
            assert_eq!(first_difference(output.as_bytes(), answer.as_bytes()), difference);
        }
    }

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

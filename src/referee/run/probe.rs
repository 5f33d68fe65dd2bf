//! Runs a program once on a sample input, to see how it behaves.

use super::os::Process;
use super::program::Program;
use std::io::Read;

/// Output past this length is not waited for.
const LONGEST_OUTPUT: u64 = 1 << 16;

/// A small input for the problem that is being judged.
pub struct Sample {
    pub input: String,
    /// The right output, if there is only one.
    pub answer: Option<String>,
}

/// What a program did with the sample. The fields are in order of weight, so a greater value is closer to working.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Behaviour {
    is_right: bool,
    has_read: bool,
    has_ended_well: bool,
    has_printed: bool,
}

impl Behaviour {
    /// Returns whether it read nothing, printed nothing and exited with 0, as a module does when it is run.
    pub fn is_a_modules(self) -> bool {
        self == Behaviour { has_ended_well: true, ..Behaviour::default() }
    }
}

/// Runs each way to start one program.
pub fn probe(starts: &[&Program], sample: &Sample) -> Vec<Behaviour> {
    // The answer is needed only to choose between starts. Otherwise the first byte of output says enough.
    let answer = sample.answer.as_deref().filter(|_| starts.len() > 1);
    starts.iter().map(|program| behaviour(program, &sample.input, answer).unwrap_or_default()).collect()
}

fn behaviour(program: &Program, input: &str, answer: Option<&str>) -> Option<Behaviour> {
    let mut process = Process::start_on(program, input.as_bytes()).ok()?;
    let most = if answer.is_some() { LONGEST_OUTPUT } else { 1 };
    let mut output = Vec::new();
    // An error means that a limit was passed, and the run says which.
    let _ = process.by_ref().take(most).read_to_end(&mut output);
    let run = if output.len() as u64 == most { process.kill() } else { process.wait() };
    let printed = String::from_utf8_lossy(&output);
    Some(Behaviour {
        is_right: answer.is_some_and(|answer| answer.split_whitespace().eq(printed.split_whitespace())),
        has_read: !run.ignored_input,
        has_ended_well: run.failure().is_none(),
        has_printed: !output.is_empty(),
    })
}

//! The reasons why a program was not built.

use crate::referee::run::obstacle::Obstacle;
use crate::referee::run::outcome::{Ending, Run};
use regex_lite::Regex;
use std::sync::LazyLock;

/// A line of a compiler's message that has one of these is the best one to show in a table.
const SIGNS_OF_AN_ERROR: [&str; 5] = ["error:", "error[", "Error:", "undefined", "multiple definition"];
/// A message that has one of these may be about a name that another file defines.
const SIGNS_OF_A_MISSING_PART: [&str; 4] = ["undefined", "Undefined symbols", "cannot find symbol", "No such file"];
/// A compiler's place looks like `a.c:3:7`, and a linker's like `a.c:(.text+0x5)`.
static PLACE_AND_COMPLAINT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.+?:(?:\d+(?::\d+)?|\(\S+\))): (.+)").expect("it is sound"));

#[derive(Clone)]
pub enum BuildFailure {
    Source(CompileError),
    /// The source is not to blame, as when the compiler is missing.
    Machine(Obstacle),
}

impl From<anyhow::Error> for BuildFailure {
    fn from(error: anyhow::Error) -> BuildFailure {
        BuildFailure::Machine(error.into())
    }
}

/// Why a source got the verdict `CE`.
#[derive(Clone)]
pub struct CompileError {
    pub reason: String,
    pub command: String,
    /// What the compiler wrote.
    pub message: String,
    /// Whether the compiler itself refused the source. Otherwise it was stopped at a limit.
    is_refusal: bool,
}

impl CompileError {
    pub(super) fn new(run: &Run, command: String, message: String) -> CompileError {
        let is_refusal = matches!(run.ending, Ending::Exited(_));
        let reason = match run.failure() {
            Some(limit) if !is_refusal => format!("the compiler was stopped: {}", limit.reason),
            _ => "it did not compile".into(),
        };
        CompileError { reason, command, message, is_refusal }
    }

    /// Returns the line of the message that best says what is wrong.
    pub fn gist(&self) -> &str {
        if !self.is_refusal {
            return &self.reason;
        }
        let is_an_error = |line: &&str| SIGNS_OF_AN_ERROR.iter().any(|sign| line.contains(sign));
        let lines = || self.message.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines().find(is_an_error).or(lines().next()).unwrap_or(&self.reason)
    }

    /// Splits the [gist](CompileError::gist) into a place in a file and the complaint, if it starts with such a place.
    pub fn place_and_complaint(&self) -> Option<(&str, &str)> {
        let groups = PLACE_AND_COMPLAINT.captures(self.gist())?;
        Some((groups.get(1)?.as_str(), groups.get(2)?.as_str()))
    }

    /// Guesses whether the source needs another file. The guess is used only for a hint.
    pub fn may_lack_a_part(&self) -> bool {
        SIGNS_OF_A_MISSING_PART.iter().any(|sign| self.message.contains(sign))
    }
}

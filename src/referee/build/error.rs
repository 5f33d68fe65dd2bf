//! Why something was not built.

use crate::referee::run::outcome::{Ending, Run};

/// What a line of a compiler's message has in it if it tells of the error itself.
const SIGNS_OF_AN_ERROR: [&str; 5] = ["error:", "error[", "Error:", "undefined", "multiple definition"];
/// The same, if it tells of a name that another file might define.
const SIGNS_OF_A_MISSING_PART: [&str; 4] = ["undefined", "Undefined symbols", "cannot find symbol", "No such file"];

pub enum BuildFailure {
    Source(CompileError),
    /// The source is not to blame, as when the compiler is missing.
    Machine(anyhow::Error),
}

impl From<anyhow::Error> for BuildFailure {
    fn from(error: anyhow::Error) -> BuildFailure {
        BuildFailure::Machine(error)
    }
}

/// Why a source got the verdict `CE`.
pub struct CompileError {
    pub reason: String,
    pub command: String,
    /// What the compiler wrote.
    pub message: String,
    /// Whether the compiler came to its own end, and not to a limit.
    pub(super) is_refusal: bool,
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

    /// The line that says most.
    pub fn gist(&self) -> &str {
        if !self.is_refusal {
            return &self.reason;
        }
        let is_an_error = |line: &&str| SIGNS_OF_AN_ERROR.iter().any(|sign| line.contains(sign));
        let lines = || self.message.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines().find(is_an_error).or(lines().next()).unwrap_or(&self.reason)
    }

    /// Only for a hint.
    pub fn may_lack_a_part(&self) -> bool {
        SIGNS_OF_A_MISSING_PART.iter().any(|sign| self.message.contains(sign))
    }
}

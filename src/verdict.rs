//! The verdicts that a judge gives, such as `AC` and `WA`.

use crate::text::{BAD, GOOD};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "RTE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
}

impl Verdict {
    /// Returns the verdict's short name, coloured for a terminal.
    pub fn painted(self) -> String {
        let style = if self == Verdict::Accepted { GOOD } else { BAD };
        format!("{style}{self}{style:#}")
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// A verdict other than `AC`, and its reason in words.
#[derive(Clone, Debug)]
pub struct Failure {
    pub verdict: Verdict,
    pub reason: String,
}

impl Failure {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Failure {
        Failure { verdict, reason: reason.into() }
    }

    /// Returns the same failure, with `lead` put before its reason.
    pub fn after(self, lead: &str) -> Failure {
        Failure::new(self.verdict, format!("{lead}; {}", self.reason))
    }
}

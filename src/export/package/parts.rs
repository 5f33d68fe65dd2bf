//! What a host needs of a problem, whatever its format.

use super::statement::Statement;
use crate::export::Problem;
use std::time::Duration;

/// A problem, ready to be hosted.
pub struct Package {
    pub(super) problem: Problem,
    /// The seed of the secret data.
    pub(super) seed: u64,
    /// The contest that it comes from.
    pub(super) source: &'static str,
    pub(super) statement: Statement,
    pub(super) time_limit: Duration,
    pub(super) judging: Judging,
    pub(super) sample: Test,
    pub(super) secret: Vec<Test>,
    pub(super) solutions: Vec<Solution>,
    /// Names and texts of the files that contestants get.
    pub(super) attachments: Vec<(String, &'static str)>,
}

pub enum Judging {
    /// By comparing the output with the answer, whose form is given in the language of checktestdata.
    Exact { answer_format: &'static str },
    /// By the interactor. The sample is shown as a dialogue: each line of the judge's, with its reply if it has one.
    Interactive { grading: Grading, dialogue: Vec<(String, Option<String>)> },
}

pub struct Test {
    pub(super) name: String,
    pub(super) input: String,
    pub(super) answer: String,
}

pub struct Solution {
    pub(super) file: String,
    pub(super) source: String,
    pub(super) is_accepted: bool,
}

impl Solution {
    pub fn accepted(file: impl Into<String>, source: impl Into<String>) -> Solution {
        Solution { file: file.into(), source: source.into(), is_accepted: true }
    }

    pub fn wrong(file: impl Into<String>, source: impl Into<String>) -> Solution {
        Solution { is_accepted: false, ..Solution::accepted(file, source) }
    }
}

/// What a game's points are good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grading {
    /// They add up to the submission's score.
    Sum,
    /// Every game needs this many, for hosts that know only right and wrong.
    PassMark(u32),
}

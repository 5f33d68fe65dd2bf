//! Defines the contents of a problem package, independently of any contest system's format.

use super::statement::Statement;
use crate::export::Problem;
use std::time::Duration;

/// Holds everything that a contest system needs in order to host one problem.
pub struct Package {
    pub(super) problem: Problem,
    /// The secret test data was generated from this seed.
    pub(super) seed: u64,
    /// Names the contest that the problem comes from.
    pub(super) source: &'static str,
    pub(super) statement: Statement,
    pub(super) time_limit: Duration,
    pub(super) judging: Judging,
    pub(super) sample: Test,
    pub(super) secret: Vec<Test>,
    pub(super) solutions: Vec<Solution>,
    /// Holds the name and the text of each file that contestants can download.
    pub(super) attachments: Vec<(String, &'static str)>,
}

/// Says how a submission's output is judged.
pub enum Judging {
    /// The output is compared with the right answer. `answer_format` describes a valid answer in
    /// the language of the checktestdata tool.
    Exact { answer_format: &'static str },
    /// The interactor plays against the submission. `dialogue` is the sample game: each line that
    /// the judge writes, with the bot's reply if there is one.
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

/// Says how the points of the Tetris games decide a submission's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grading {
    /// The submission's score is the sum of the points of all games.
    Sum,
    /// The submission is accepted if it scores at least this many points in every game. This suits
    /// contest systems that know only pass and fail.
    PassMark(u32),
}

//! What each problem says of a student's results, in their row and in their report.

use super::program::{short_reason, Audience};
use super::solutions;
use crate::referee::cases::suite::CaseSuite;
use crate::referee::cases::trial::NearMiss;
use crate::referee::cases::Case;
use crate::referee::mark::Marking;
use crate::referee::suite::results::{Results, TestSuite};
use crate::referee::tetris::tournament::Tournament;
use crate::text::{count, figure};
use crate::verdict::Verdict;
use serde_json::{json, Value};

/// A test suite whose results can be summed up for a coach and a student.
pub trait Summary: Marking {
    /// The names of the figures that stand before the mark.
    const COLUMNS: &'static [&'static str];

    /// Returns a number for each column. One that needs a verdict is null if there is none.
    fn figures(&self, results: &Results<Self>) -> Vec<Value>;

    /// Says what the mark rests on, as in "10 of 23 cases passed".
    fn tally(&self, results: &Results<Self>) -> String;

    /// Names the tests that failed.
    fn failed_tests(&self, results: &Results<Self>) -> Vec<String>;

    /// Says on how many tests the answer was right though the test failed, as in "right on 3 cases but for a prompt".
    fn near_misses(&self, _: &Results<Self>) -> Vec<String> {
        Vec::new()
    }

    /// Says what cost the student marks, with the chief thing first.
    fn reasons(&self, results: &Results<Self>, audience: Audience) -> Vec<String>;
}

impl<C: Case> Summary for CaseSuite<C> {
    const COLUMNS: &'static [&'static str] = &["passed", "cases"];

    fn figures(&self, results: &Results<Self>) -> Vec<Value> {
        vec![json!(results.verdict().map(|_| results.passed)), json!(self.tests())]
    }

    fn tally(&self, results: &Results<Self>) -> String {
        format!("{} of {} passed", figure(results.passed as f64, 0), count(self.tests(), "case", "cases"))
    }

    fn failed_tests(&self, results: &Results<Self>) -> Vec<String> {
        results.notes.failed.iter().map(|&test| self.name(test).to_string()).collect()
    }

    fn near_misses(&self, results: &Results<Self>) -> Vec<String> {
        let mut lines = Vec::new();
        for (kind, &cases) in &results.notes.near_misses {
            let fault = match kind {
                NearMiss::Prompt => "a prompt or label",
                NearMiss::ExitStatus => "the exit status",
                NearMiss::PromptAndExitStatus => "a prompt and the exit status",
            };
            lines.push(format!("right on {} but for {fault}", count(cases, "case", "cases")));
        }
        lines
    }

    fn reasons(&self, results: &Results<Self>, audience: Audience) -> Vec<String> {
        Vec::from_iter(solutions::reason(self, results, audience))
    }
}

impl Summary for Tournament {
    const COLUMNS: &'static [&'static str] = &["mean"];

    fn figures(&self, results: &Results<Self>) -> Vec<Value> {
        vec![json!(results.verdict().map(|_| mean(self, results)))]
    }

    fn tally(&self, results: &Results<Self>) -> String {
        let (games, mean) = (count(self.tests(), "game", "games"), figure(mean(self, results), 1));
        format!("{} of {games} finished and a mean score of {mean}", figure(results.passed as f64, 0))
    }

    fn failed_tests(&self, results: &Results<Self>) -> Vec<String> {
        let games = results.notes.iter().map(|game| &game.result);
        games.filter(|game| game.verdict != Verdict::Accepted).map(|game| game.label()).collect()
    }

    fn reasons(&self, results: &Results<Self>, audience: Audience) -> Vec<String> {
        let label = |test| results.notes[test as usize].result.label();
        let mut reasons = Vec::from_iter(short_reason(results, audience, label));
        let top_outs = results.notes.iter().filter(|game| game.result.topped_out).count();
        if top_outs > 0 && results.verdict().is_some() {
            reasons.push(format!("topped out in {top_outs} of {}", count(self.tests(), "game", "games")));
        }
        reasons
    }
}

fn mean(tournament: &Tournament, results: &Results<Tournament>) -> f64 {
    tournament.points(results) as f64 / tournament.tests() as f64
}

/// Writes one of [`Summary::figures`] for a table.
pub fn figure_text(value: &Value) -> String {
    let decimals = if value.is_f64() { 1 } else { 0 };
    value.as_f64().map_or("-".into(), |number| figure(number, decimals))
}

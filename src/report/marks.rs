//! What each problem says of a student's results, in their row and in their report.

use super::program::{note_on_warnings, why_it_did_not_run, Audience};
use super::solutions;
use crate::problems::tetris::judge::Fault;
use crate::referee::cases::suite::CaseSuite;
use crate::referee::cases::Case;
use crate::referee::mark::Marking;
use crate::referee::run::outcome::{Attempt, Ending};
use crate::referee::suite::results::{Results, TestSuite};
use crate::referee::tetris::tournament::{PlayedGame, Tournament};
use crate::text::{count, figure};
use crate::verdict::Verdict;
use serde_json::{json, Value};

/// A test suite whose results can be summed up for a coach and a student.
pub trait Summary: Marking {
    /// The names of the figures that stand before the mark.
    const COLUMNS: &'static [&'static str];

    /// Returns a number for each column. One that needs a verdict is null if there is none.
    fn figures(&self, results: &Results<Self>) -> Vec<Value>;

    /// Sums up the tests, as in "10 of 23 cases passed".
    fn tally(&self, results: &Results<Self>) -> String;

    /// Names the tests that failed.
    fn failed_tests(&self, results: &Results<Self>) -> Vec<String>;

    /// Says what is wrong with a program, with the chief thing first.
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

    fn reasons(&self, results: &Results<Self>, audience: Audience) -> Vec<String> {
        solutions::reasons(self, results, audience)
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
        if let Some(reason) = why_it_did_not_run(results, audience) {
            return vec![reason];
        }
        let mut reasons = Vec::new();
        if let Some((test, attempt)) = &results.first_failure {
            let failed = count(results.failed, "game", "games");
            let first = results.notes[*test as usize].result.label();
            reasons.push(format!("{} in {failed}, first on {first}: {}", fault(attempt), attempt.cause()));
        }
        reasons.extend(note_on_warnings(results));
        let top_outs = results.notes.iter().filter(|game| game.result.topped_out).count();
        if top_outs > 0 {
            reasons.push(format!("topped out in {top_outs} of {}", count(self.tests(), "game", "games")));
        }
        reasons
    }
}

/// Names the kind of a failed game. A row starts with this, so that bots with the same fault sort together.
fn fault(attempt: &Attempt<PlayedGame>) -> &'static str {
    match (attempt.verdict(), &attempt.output.record.fault) {
        (Verdict::TimeLimit, _) if attempt.run.timed_out_idle() || matches!(attempt.run.ending, Ending::Deadlock) => {
            "no reply, as when stdout is not flushed,"
        }
        (Verdict::TimeLimit, _) => "too slow",
        (Verdict::MemoryLimit, _) => "out of memory",
        (_, Some(Fault::BadReply { .. })) => "a bad reply",
        (_, Some(Fault::ExtraOutput { .. })) => "output after the end",
        (_, Some(Fault::NoReply { .. })) => "a crash or an early exit",
        (_, None) => "a crash after the end",
    }
}

fn mean(tournament: &Tournament, results: &Results<Tournament>) -> f64 {
    tournament.merit(results) as f64 / tournament.tests() as f64
}

/// Writes one of [`Summary::figures`] for a table.
pub fn figure_text(value: &Value) -> String {
    let decimals = if value.is_f64() { 1 } else { 0 };
    value.as_f64().map_or("-".into(), |number| figure(number, decimals))
}

//! What was found about solutions to Dice or Schedule: a report on one, a table of several, or JSON.

use super::program::{identity, not_compiled, short_reason, stderr_section, FLAKY};
use crate::referee::cases::exam::Exam;
use crate::referee::cases::shrink::{Extent, Shrunk};
use crate::referee::cases::Case;
use crate::referee::entrant::Readiness;
use crate::referee::run::runner::Sheet;
use crate::text::{count, head, printable, shortened, table};
use crate::verdict::Verdict;
use serde_json::{json, Value};

/// The most lines of an input or an output that a report shows.
const SHOWN: usize = 120;

pub struct Finding<'a, C: Case> {
    pub exam: &'a Exam<C>,
    pub sheet: &'a Sheet<'a, Exam<C>>,
    /// What came of shrinking its first failure, if that was tried.
    pub shrunk: Option<Shrunk<C>>,
}

impl<C: Case> Finding<'_, C> {
    /// The cases before its first failure.
    fn passed(&self) -> u64 {
        self.sheet.first_failure.as_ref().map_or(self.sheet.passed, |(test, _)| *test)
    }

    fn slowest_seconds(&self) -> Option<f64> {
        let has_run = self.sheet.entrant.player().is_some() && self.sheet.unavailable.is_none();
        has_run.then(|| self.sheet.slowest.as_micros() as f64 / 1e6)
    }

    pub fn warnings(&self) -> Vec<String> {
        let slow = count(self.sheet.slow_runs, "run was", "runs were");
        let slow = (self.sheet.slow_runs > 0).then(|| format!("{slow} too slow, but in time when run again"));
        slow.into_iter().chain(self.sheet.notes.spacing.clone()).collect()
    }

    pub fn report(&self, explain: impl Fn(&C) -> String) -> String {
        let entrant = self.sheet.entrant;
        let program = match &entrant.readiness {
            Readiness::NotCompiled(error) => return not_compiled(&entrant.name, error),
            Readiness::Ready(program) if self.sheet.unavailable.is_none() => identity(entrant, program),
            _ => return String::new(),
        };
        let (Some(Shrunk { case, simpler_trial, runs, extent }), Some((test, first_trial))) =
            (&self.shrunk, &self.sheet.first_failure)
        else {
            let (cases, slowest) = (count(self.passed(), "case", "cases"), self.sheet.slowest.as_secs_f64());
            return format!("{} on {cases}; the slowest took {slowest:.3} s.\n{program}", Verdict::Accepted.painted());
        };
        let (trial, runs) = (simpler_trial.as_ref().unwrap_or(first_trial), count(*runs, "run", "runs"));
        let heading = match extent {
            Extent::Minimal => format!("The input, shrunk in {runs} as far as it goes"),
            Extent::Stopped => format!("The input, shrunk in {runs} until it was stopped; --shrink-time allows longer"),
            Extent::Flaky => format!("{FLAKY}\nThe input, not shrunk"),
        };
        // Why the answer is what it is helps only one who gave another.
        let is_wrong = trial.verdict() == Verdict::WrongAnswer && *extent != Extent::Flaky;
        let sections = [
            format!("{} on the case {}: {}.\n", trial.verdict().painted(), self.exam.name(*test), trial.reason()),
            program,
            format!("{heading}:\n{}", head(case.input().as_bytes(), SHOWN)),
            format!("Expected output:\n{}", head(case.answer().as_bytes(), SHOWN)),
            format!("Its output:\n{}", head(&trial.product, case.answer().lines().count().min(SHOWN) + 10)),
            stderr_section(&trial.run.stderr),
            self.exam.mistake(self.sheet).map(|mistake| mistake.sentence() + "\n").unwrap_or_default(),
            if is_wrong { format!("\n{}", explain(case)) } else { String::new() },
        ];
        sections.concat()
    }

    pub fn table(findings: &[Finding<C>], cases: u64) -> String {
        let heading = ["program", "verdict", "passed", "slowest", "why"].map(String::from).to_vec();
        let rows: Vec<_> = [heading].into_iter().chain(findings.iter().map(Finding::row)).collect();
        let accepted = findings.iter().filter(|finding| finding.sheet.verdict() == Some(Verdict::Accepted)).count();
        let advice = if accepted < findings.len() { " Judge one alone for its full report." } else { "" };
        let (programs, cases) = (count(findings.len(), "program", "programs"), count(cases, "case", "cases"));
        format!("{}{accepted} of {programs} accepted on {cases}.{advice}\n", table("<<>><", &rows))
    }

    fn row(&self) -> Vec<String> {
        let why = reason(self.exam, self.sheet).or_else(|| self.warnings().first().map(|warning| shortened(warning)));
        let slowest = self.slowest_seconds();
        vec![
            printable(&self.sheet.entrant.name),
            self.sheet.verdict().map_or("-".into(), Verdict::painted),
            slowest.map_or("-".into(), |_| self.passed().to_string()),
            slowest.map_or("-".into(), |seconds| format!("{seconds:.3} s")),
            printable(&why.unwrap_or_default()),
        ]
    }

    pub fn json(&self) -> Value {
        json!({
            "format": 1,
            "problem": C::PROBLEM,
            "program": self.sheet.entrant.name,
            "verdict": self.sheet.verdict(),
            "passed": self.passed(),
            "slowest_seconds": self.slowest_seconds(),
            "slow_runs": self.sheet.slow_runs,
            "warning": self.sheet.notes.spacing,
            "failure": self.failure_json(),
        })
    }

    fn failure_json(&self) -> Option<Value> {
        if let Some(reason) = &self.sheet.unavailable {
            return Some(json!({ "reason": reason }));
        }
        if let Readiness::NotCompiled(error) = &self.sheet.entrant.readiness {
            return Some(json!({ "reason": error.reason, "stderr": error.message }));
        }
        let ((test, first_trial), shrunk) = self.sheet.first_failure.as_ref().zip(self.shrunk.as_ref())?;
        let (trial, mistake) = (shrunk.simpler_trial.as_ref().unwrap_or(first_trial), self.exam.mistake(self.sheet));
        Some(json!({
            "case": self.exam.name(*test),
            "reason": trial.reason(),
            "input": shrunk.case.input(),
            "expected": shrunk.case.answer(),
            "output": String::from_utf8_lossy(&trial.product),
            "stderr": trial.run.stderr.text(),
            "minimal": shrunk.extent == Extent::Minimal,
            "flaky": shrunk.extent == Extent::Flaky,
            "mistake": mistake.map(|mistake| &mistake.name),
            "diagnosis": mistake.filter(|mistake| mistake.is_a_reading).map(|reading| reading.sentence()),
        }))
    }
}

/// For a table's cell: its mistake, or else how it first failed.
pub fn reason<C: Case>(exam: &Exam<C>, sheet: &Sheet<Exam<C>>) -> Option<String> {
    let mistake = exam.mistake(sheet).map(|mistake| format!("{}: {}", mistake.name, mistake.words));
    mistake.or_else(|| short_reason(sheet, |test| exam.name(test).to_string()))
}

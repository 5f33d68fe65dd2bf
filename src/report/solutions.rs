//! What was found about solutions to Dice or Schedule: a report on one, a table of several, or JSON.

use super::program::{
    compiler_warnings, identity, short_reason, stderr_section, warnings_section, without_a_run, FLAKY,
};
use crate::referee::cases::exam::Exam;
use crate::referee::cases::shrink::{Extent, Shrunk};
use crate::referee::cases::Case;
use crate::referee::entrant::Readiness;
use crate::referee::run::sheet::Sheet;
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
        if self.sheet.entrant.player().is_none() || self.sheet.unavailable.is_some() {
            return None;
        }
        Some(self.sheet.slowest.as_micros() as f64 / 1e6)
    }

    pub fn warning_lines(&self) -> String {
        self.warnings().iter().map(|warning| format!("warning: {warning}\n")).collect()
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.sheet.slow_runs > 0 {
            let runs = count(self.sheet.slow_runs, "run was", "runs were");
            warnings.push(format!("{runs} too slow, but in time when run again"));
        }
        warnings.extend(self.sheet.notes.spacing.clone());
        warnings
    }

    pub fn report(&self, explain: impl Fn(&C) -> String) -> String {
        if let Some(report) = without_a_run(self.sheet) {
            return report;
        }
        let entrant = self.sheet.entrant;
        let program = identity(entrant);
        let Some(((test, first_trial), shrunk)) = self.sheet.first_failure.as_ref().zip(self.shrunk.as_ref()) else {
            let cases = count(self.passed(), "case", "cases");
            let slowest = self.sheet.slowest.as_secs_f64();
            return format!("{} on {cases}; the slowest took {slowest:.3} s.\n{program}", Verdict::Accepted.painted());
        };
        let Shrunk { case, simpler_trial, runs, extent } = shrunk;
        let trial = simpler_trial.as_ref().unwrap_or(first_trial);
        let runs = count(*runs, "run", "runs");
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
            warnings_section(entrant),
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
        let programs = count(findings.len(), "program", "programs");
        let cases = count(cases, "case", "cases");
        format!("{}{accepted} of {programs} accepted on {cases}.{advice}\n", table("<<>><", &rows))
    }

    fn row(&self) -> Vec<String> {
        let why = reason(self.exam, self.sheet).or_else(|| self.warnings().first().map(|warning| shortened(warning)));
        let [passed, slowest] = match self.slowest_seconds() {
            Some(seconds) => [self.passed().to_string(), format!("{seconds:.3} s")],
            None => ["-".into(), "-".into()],
        };
        vec![
            printable(&self.sheet.entrant.name),
            self.sheet.verdict().map_or("-".into(), Verdict::painted),
            passed,
            slowest,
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
        let (test, first_trial) = self.sheet.first_failure.as_ref()?;
        let shrunk = self.shrunk.as_ref()?;
        let trial = shrunk.simpler_trial.as_ref().unwrap_or(first_trial);
        let mistake = self.exam.mistake(self.sheet);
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
            "compiler_warnings": compiler_warnings(self.sheet.entrant),
        }))
    }
}

/// For a table's cell: its mistake, or else how it first failed.
pub fn reason<C: Case>(exam: &Exam<C>, sheet: &Sheet<Exam<C>>) -> Option<String> {
    let mistake = exam.mistake(sheet).map(|mistake| format!("{}: {}", mistake.name, mistake.words));
    mistake.or_else(|| short_reason(sheet, |test| exam.name(test).to_string()))
}

//! Reports the results of solutions to Dice or Schedule: in full for one, as a table for several, or as JSON.

use super::program::{compiler_warnings, flakiness, identity, note_on_warnings, stderr_section, warnings_section};
use super::program::{why_it_did_not_run, without_a_run, Audience};
use crate::referee::cases::shrink::{Extent, Shrunk};
use crate::referee::cases::suite::{AlikeFailures, CaseSuite};
use crate::referee::cases::trial::{near_miss, NearMiss};
use crate::referee::cases::Case;
use crate::referee::entrant::Readiness;
use crate::referee::run::outcome::mebibytes;
use crate::referee::suite::results::Results;
use crate::text::{count, head, memory_text, printable, shortened, table};
use crate::verdict::Verdict;
use serde_json::{json, Value};

/// The most lines of an input or an output that a report shows.
const SHOWN: usize = 120;
const BETWEEN_DATASETS: &str =
    "It passes each of these datasets alone, so the fault lies between them. Check that the \
    pile and the counts are reset for each dataset, and that every dataset is read and gets a line of its own.\n";

/// The results of one solution, with the input that its first failure was shrunk to.
pub struct Finding<'a, C: Case> {
    pub suite: &'a CaseSuite<C>,
    pub results: &'a Results<'a, CaseSuite<C>>,
    /// This is `None` if the solution did not fail, or if its failure was not shrunk.
    pub shrunk: Option<Shrunk<C>>,
}

impl<C: Case> Finding<'_, C> {
    /// Counts the cases before the first failure.
    fn passed(&self) -> u64 {
        self.results.first_failure.as_ref().map_or(self.results.passed, |(test, _)| *test)
    }

    fn slowest_seconds(&self) -> Option<f64> {
        if self.results.entrant.player().is_none() || self.results.unavailable.is_some() {
            return None;
        }
        Some(self.results.slowest.as_micros() as f64 / 1e6)
    }

    fn peak_memory_mib(&self) -> Option<f64> {
        self.results.peak_bytes.filter(|_| self.results.unavailable.is_none()).map(mebibytes)
    }

    pub fn warning_lines(&self) -> String {
        self.warnings().iter().map(|warning| format!("warning: {warning}\n")).collect()
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.results.slow_runs > 0 {
            let runs = count(self.results.slow_runs, "run was", "runs were");
            warnings.push(format!("{runs} too slow, but in time when run again"));
        }
        warnings.extend(self.results.notes.spacing.clone());
        warnings
    }

    pub fn report(&self, explain: impl Fn(&C) -> String, audience: Audience) -> String {
        if let Some(report) = without_a_run(self.results, audience) {
            return report;
        }
        let entrant = self.results.entrant;
        let program = identity(entrant);
        let Some(((test, first_trial), shrunk)) = self.results.first_failure.as_ref().zip(self.shrunk.as_ref()) else {
            let cases = count(self.passed(), "case", "cases");
            let slowest = self.results.slowest.as_secs_f64();
            let memory = self.peak_memory_mib().map(|mib| format!(", and its peak memory was {}", memory_text(mib)));
            let (verdict, memory) = (Verdict::Accepted.painted(), memory.unwrap_or_default());
            return format!("{verdict} on {cases}; the slowest took {slowest:.3} s{memory}.\n{program}");
        };
        let Shrunk { case, simpler_trial, runs, extent, datasets_pass_alone } = shrunk;
        let trial = simpler_trial.as_ref().unwrap_or(first_trial);
        let runs = count(*runs, "run", "runs");
        let heading = match extent {
            Extent::Flaky => format!("{}\nThe input, not shrunk", flakiness(audience)),
            Extent::Stopped if audience == Audience::User => {
                format!("The input, shrunk in {runs} until it was stopped; --shrink-time allows longer")
            }
            Extent::Minimal | Extent::Stopped => format!("The input, shrunk in {runs}"),
        };
        // An explanation of the right answer helps only with a wrong answer, and not with a crash or a time-out.
        let is_wrong = trial.verdict() == Verdict::WrongAnswer && *extent != Extent::Flaky;
        let is_labelled = near_miss(trial, case.answer().as_bytes()) == Some(NearMiss::Prompt);
        let sections = [
            format!(
                "{} on the case {}: {}.\n",
                trial.verdict().painted(),
                self.suite.name(*test),
                first_trial.reason()
            ),
            program,
            format!("{heading}:\n{}", head(case.input().as_bytes(), SHOWN)),
            format!("Expected output:\n{}", head(case.answer().as_bytes(), SHOWN)),
            format!("Its output:\n{}", head(&trial.output, case.answer().lines().count().min(SHOWN) + 10)),
            stderr_section(&trial.run.stderr),
            warnings_section(entrant),
            if is_labelled { "Its answer is right, but for the prompts or labels around it.\n" } else { "" }.into(),
            if *datasets_pass_alone { BETWEEN_DATASETS } else { "" }.into(),
            self.suite.mistake(self.results).map(|mistake| mistake.sentence() + "\n").unwrap_or_default(),
            if is_wrong { format!("\n{}", explain(case)) } else { String::new() },
        ];
        sections.concat()
    }

    pub fn table(findings: &[Finding<C>], cases: u64) -> String {
        let heading = ["program", "verdict", "passed", "slowest", "memory", "why"].map(String::from).to_vec();
        let rows: Vec<_> = [heading].into_iter().chain(findings.iter().map(Finding::row)).collect();
        let accepted = findings.iter().filter(|finding| finding.results.verdict() == Some(Verdict::Accepted)).count();
        let advice = if accepted < findings.len() { " Judge one alone for its full report." } else { "" };
        let programs = count(findings.len(), "program", "programs");
        let cases = count(cases, "case", "cases");
        format!("{}{accepted} of {programs} accepted on {cases}.{advice}\n", table("<<>>><", &rows))
    }

    fn row(&self) -> Vec<String> {
        let mut why = reasons(self.suite, self.results, Audience::User);
        if why.is_empty() {
            why.extend(self.warnings().first().map(|warning| shortened(warning)));
        }
        let [passed, slowest] = match self.slowest_seconds() {
            Some(seconds) => [self.passed().to_string(), format!("{seconds:.3} s")],
            None => ["-".into(), "-".into()],
        };
        vec![
            printable(&self.results.entrant.name),
            self.results.verdict().map_or("-".into(), Verdict::painted),
            passed,
            slowest,
            self.peak_memory_mib().map_or("-".into(), memory_text),
            printable(&why.join("; ")),
        ]
    }

    pub fn json(&self) -> Value {
        json!({
            "format": 1,
            "problem": C::PROBLEM,
            "program": self.results.entrant.name,
            "verdict": self.results.verdict(),
            "passed": self.passed(),
            "slowest_seconds": self.slowest_seconds(),
            "peak_memory_mib": self.peak_memory_mib(),
            "slow_runs": self.results.slow_runs,
            "warning": self.results.notes.spacing,
            "failure": self.failure_json(),
        })
    }

    fn failure_json(&self) -> Option<Value> {
        if let Some(reason) = &self.results.unavailable {
            return Some(json!({ "reason": reason.to_string() }));
        }
        if let Readiness::NotCompiled(error) = &self.results.entrant.readiness {
            return Some(json!({ "reason": error.reason, "stderr": error.message }));
        }
        let (test, first_trial) = self.results.first_failure.as_ref()?;
        let shrunk = self.shrunk.as_ref()?;
        let trial = shrunk.simpler_trial.as_ref().unwrap_or(first_trial);
        let mistake = self.suite.mistake(self.results);
        Some(json!({
            "case": self.suite.name(*test),
            "reason": first_trial.reason(),
            "input": shrunk.case.input(),
            "expected": shrunk.case.answer(),
            "output": String::from_utf8_lossy(&trial.output),
            "stderr": trial.run.stderr.text(),
            "minimal": shrunk.extent == Extent::Minimal,
            "flaky": shrunk.extent == Extent::Flaky,
            "mistake": mistake.map(|mistake| &mistake.name),
            "compiler_warnings": compiler_warnings(self.results.entrant),
        }))
    }
}

/// Says what is wrong with a solution, briefly enough for a table. The fault comes before its place and its count, so
/// that solutions with the same fault sort together.
pub fn reasons<C: Case>(suite: &CaseSuite<C>, results: &Results<CaseSuite<C>>, audience: Audience) -> Vec<String> {
    if let Some(reason) = why_it_did_not_run(results, audience) {
        return vec![reason];
    }
    if let Some(mistake) = suite.mistake(results) {
        return vec![format!("{}: {}", mistake.name, mistake.words)];
    }
    let mut reasons = Vec::new();
    for (kind, AlikeFailures { count: cases, first: (test, cause) }) in &results.notes.failures {
        let slip = match kind {
            None => {
                reasons.push(format!("{cause}, on {}", suite.name(*test)));
                continue;
            }
            Some(NearMiss::Prompt) => "a prompt or label",
            Some(NearMiss::ExitStatus) => "the exit status",
            Some(NearMiss::PromptAndExitStatus) => "a prompt and the exit status",
        };
        reasons.push(format!("right but for {slip} on {}: {cause}", count(*cases, "case", "cases")));
    }
    reasons.extend(note_on_warnings(results));
    reasons
}

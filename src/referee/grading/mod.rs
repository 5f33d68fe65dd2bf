//! Judges all of each student's programs, and finds the one that counts.

pub mod inventory;
mod rank;

use super::entrant::{Entrant, Origin, Readiness};
use super::find::student::Student;
use super::find::submission::Submission;
use super::languages::Languages;
use super::mark::{Mark, Marking};
use super::programs::Found;
use super::run::obstacle::Obstacle;
use super::run::program::{Limits, Program};
use super::run::sandbox::Sandbox;
use super::run::{batch, interrupt, temp};
use super::suite::results::Results;
use super::suite::runner::{Purpose, Runner};
use crate::verdict::Verdict;
use anyhow::Result;
use inventory::Inventory;
use rank::{is_unbeatable, rank};
use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::slice;
use std::sync::Arc;

pub struct Grader<'a, C> {
    pub suite: &'a C,
    pub languages: &'a Languages,
    pub limits: Limits,
    /// The values of `--main`.
    pub mains: &'a [PathBuf],
    /// The sources that tumble itself hands out for this problem.
    pub examples: &'a [&'a str],
    pub sandbox: Option<Arc<Sandbox>>,
}

/// One student's results.
pub struct Graded<'a, C: Marking> {
    /// The results of the program that counts. For a student who has no program, they say why.
    pub best: Results<'a, C>,
    /// This is `None` if the mark is left to the coach.
    pub mark: Option<Mark>,
    /// Whether the program that counts is one of tumble's examples, unchanged.
    pub is_an_example: bool,
    /// The results of their other programs, from better to worse.
    pub others: Vec<Results<'a, C>>,
    /// This is `None` if their files could not be copied.
    pub inventory: Option<&'a Inventory>,
}

impl<C: Marking<Player: From<Program>>> Grader<'_, C> {
    /// Grades `jobs` students at a time. `summarise` is given each one's number and results while their programs still
    /// exist, and `receive` then gets what it made of them. After an interrupt, some students are missing.
    ///
    /// Students share nothing but the disk. Whoever was being graded while that was full is graded again alone, so that
    /// no mark depends on a classmate.
    pub fn grade_class<T: Send>(
        &self,
        students: &[Student],
        jobs: usize,
        summarise: impl Fn(usize, &Graded<C>) -> T + Sync,
        mut receive: impl FnMut(usize, T),
    ) -> Result<()> {
        let grade = |number: usize, jobs| self.grade(&students[number], jobs, |graded| summarise(number, graded)).ok();
        // Only a small class has jobs to spare for each student.
        let jobs_each = (jobs / students.len().max(1)).max(1);
        let first_try = |number: u64| {
            let shortages = temp::shortages();
            let summary = grade(number as usize, jobs_each);
            summary.filter(|_| jobs == 1 || temp::shortages() == shortages)
        };
        let mut again = Vec::new();
        batch::as_they_finish(students.len() as u64, jobs, first_try, |number, summary| {
            match summary {
                Some(summary) => receive(number as usize, summary),
                None => again.push(number as usize),
            }
            Ok(ControlFlow::Continue(()))
        })?;
        for number in again.into_iter().take_while(|_| !interrupt::requested()) {
            if let Some(summary) = grade(number, 1) {
                receive(number, summary);
            }
        }
        Ok(())
    }

    /// Fails only if it is interrupted.
    fn grade<T>(&self, student: &Student, jobs: usize, summarise: impl FnOnce(&Graded<C>) -> T) -> Result<T> {
        let mut inventory = None;
        let found = Submission::copy(&student.work, self.mains, self.languages, self.sandbox.clone())
            .and_then(|submission| self.programs(inventory.insert(Inventory::of(submission)), jobs));
        interrupt::check()?;

        let as_the_students = |entrant: Entrant| Entrant { name: student.name.clone(), ..entrant.map(C::Player::from) };
        // Another start can help a program that already works only by giving it another file to open.
        let has_data = inventory.as_ref().is_some_and(|inventory| !inventory.unused.is_empty());
        let mut programs: Vec<Vec<Entrant<C::Player>>> = Vec::new();
        match found {
            Ok(found) => {
                for Found { entrant, other_starts, .. } in found {
                    let starts = [entrant].into_iter().chain(other_starts.into_iter().filter(|_| has_data));
                    programs.push(starts.map(as_the_students).collect());
                }
            }
            Err(error) => {
                let readiness = Readiness::Unavailable(Obstacle::from(error));
                programs.push(vec![Entrant {
                    name: student.name.clone(),
                    origin: None,
                    readiness,
                    limits: self.limits,
                }]);
            }
        }

        let mut others = self.judge(&programs, jobs)?;
        let best = others.remove(0);
        let inventory = inventory.as_ref();
        let counted = best.entrant.origin.as_ref().zip(inventory);
        let is_an_example = counted.is_some_and(|(origin, it)| self.is_an_example(origin, &it.submission.project.top));
        // Any mark but the highest is right only if this is the student's own best work.
        let is_in_doubt = !is_unbeatable(&best) && (is_an_example || others.iter().any(is_a_failed_attempt));
        let is_marked = best.verdict() == Some(Verdict::Accepted) && !is_in_doubt;
        let mark = if is_marked { self.suite.mark(&best) } else { None };
        Ok(summarise(&Graded { best, mark, is_an_example, others, inventory }))
    }

    /// Returns the results of each program, with the best first. Each program is a list of the ways to start it.
    fn judge<'e>(&'e self, programs: &'e [Vec<Entrant<C::Player>>], jobs: usize) -> Result<Vec<Results<'e, C>>> {
        // If one program passes everything, the others need not go past their first failures.
        if C::HAS_FULL_MARKS && programs.iter().flatten().count() > 1 {
            let all_results = self.run_each(programs, Purpose::FindFault, jobs)?;
            if all_results.iter().any(is_unbeatable) {
                return Ok(all_results);
            }
        }
        self.run_each(programs, Purpose::Mark, jobs)
    }

    fn run_each<'e>(
        &'e self,
        programs: &'e [Vec<Entrant<C::Player>>],
        purpose: Purpose,
        jobs: usize,
    ) -> Result<Vec<Results<'e, C>>> {
        let mut all_results = Vec::new();
        for starts in programs {
            let mut tried: Vec<Results<C>> = Vec::new();
            for entrant in starts {
                let runner = Runner::new(self.suite, slice::from_ref(entrant), purpose);
                tried.extend(runner.run(jobs, &|_| {}, &mut |_, _, _| Ok(()))?);
                interrupt::check()?;
                if tried.iter().any(is_unbeatable) {
                    break;
                }
            }
            all_results.extend(tried.into_iter().min_by_key(|results| Reverse(rank(self.suite, results))));
        }
        all_results.sort_by_key(|results| Reverse(rank(self.suite, results)));
        Ok(all_results)
    }
}

/// Returns whether a program may be the student's real attempt although it does not work: it did not build, or it read
/// its input and then failed.
pub fn is_a_failed_attempt<C: Marking>(results: &Results<C>) -> bool {
    results.entrant.player().is_none() || (results.has_read_input && results.verdict() != Some(Verdict::Accepted))
}

impl<C: Marking> Graded<'_, C> {
    /// Returns the program that counted, unless the student has no verdict.
    pub fn counted(&self) -> Option<&Origin> {
        self.best.verdict()?;
        self.best.entrant.origin.as_ref()
    }

    /// Returns whether the student's files hold a program, or may do so in a part that could not be opened.
    pub fn may_have_a_program(&self) -> bool {
        self.inventory.is_none_or(|Inventory { submission, .. }| {
            !submission.project.code.is_empty() || !submission.manifest.unopened_zips.is_empty()
        })
    }
}

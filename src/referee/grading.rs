//! Judging all of a student's programs, to find the one that counts.

use super::build::roles::Roles;
use super::build::Builder;
use super::entrant::{drop_needless_build_files, Entrant, Origin, Readiness};
use super::find::kind::holds_untried_code;
use super::find::student::{Student, Submission};
use super::languages::Languages;
use super::run::batch;
use super::run::interrupt;
use super::run::program::{Limits, Program};
use super::run::sandbox::Sandbox;
use super::suite::results::{Results, TestSuite};
use super::suite::runner::{Purpose, Runner};
use crate::text::{list, path_text};
use crate::verdict::Verdict;
use anyhow::{bail, ensure, Result};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, slice};

/// Modules and parts count, since only a run or a compiler tells them apart.
const MOST_PROGRAMS: usize = 250;

pub struct Grader<'a, C> {
    pub suite: &'a C,
    pub languages: &'a Languages,
    pub limits: Limits,
    /// The values of `--main`.
    pub mains: &'a [PathBuf],
    pub sandbox: Option<Arc<Sandbox>>,
    /// For each student.
    pub jobs: usize,
}

/// One student's results.
pub struct Graded<'a, C: TestSuite> {
    /// The results that counts, or says why they have no verdict.
    pub best: Results<'a, C>,
    pub others: Vec<Results<'a, C>>,
    /// None if their files were refused.
    pub submission: Option<&'a Submission>,
}

impl<C: TestSuite<Player: From<Program>>> Grader<'_, C> {
    /// Gives `then` the results, while the programs still exist. An error only if it was interrupted.
    pub fn grade<T>(&self, student: &Student, then: impl FnOnce(&Graded<C>) -> T) -> Result<T> {
        let submission = student.submission(self.mains, self.languages, self.sandbox.clone());
        let entered = match &submission {
            Ok(submission) => self.enter(submission).map_err(|error| format!("{error:#}")),
            Err(error) => Err(format!("{error:#}")),
        };
        interrupt::check()?;
        let nobody = |why| Entrant {
            name: String::new(),
            origin: None,
            readiness: Readiness::Unavailable(why),
            limits: self.limits,
        };
        let entrants: Vec<Entrant<C::Player>> = (entered.unwrap_or_else(|why| vec![nobody(why)]).into_iter())
            .map(|entrant| Entrant { name: student.name.clone(), ..entrant.map(C::Player::from) })
            .collect();

        let submission = submission.as_ref().ok();
        let mut others = self.judge(&entrants, submission)?;
        let mut best = others.remove(0);
        if best.unavailable.is_none() && !self.is_unbeatable(&best) {
            if let Some(why) = submission.and_then(|submission| self.untried(submission, &others)) {
                others.insert(0, best);
                best = Results::new(others[0].entrant);
                best.withdraw(why);
            }
        }
        Ok(then(&Graded { best, others, submission }))
    }

    /// At least one entrant.
    fn enter(&self, Submission { project, copies, .. }: &Submission) -> Result<Vec<Entrant>> {
        let count = project.candidates.len();
        ensure!(
            count <= MOST_PROGRAMS,
            "it holds {count} sources and programs, and the limit is {MOST_PROGRAMS}; choose with --main"
        );
        let Grader { languages, limits, .. } = *self;
        let builder = Builder { languages, limits, project: Some(project), copies: Some(copies), arguments: &[] };
        let Roles { programs, parts } = builder.roles(self.jobs)?;
        let built = batch::map(&programs, self.jobs, |main| Entrant::built(&builder, main, &parts))?;
        let mut entrants: Vec<Entrant> = built.into_iter().flatten().collect();
        if programs.len() > 1 && !project.is_chosen {
            entrants = self.without_modules(entrants)?;
            drop_needless_build_files(&mut entrants);
        }
        if !entrants.is_empty() {
            return Ok(entrants);
        }
        ensure!(!project.files.is_empty(), "it holds no file");
        let names = list(project.files.iter().map(|file| path_text(builder.name_of(file))));
        if project.files.iter().any(|file| holds_untried_code(file, languages)) {
            bail!("it holds only {names}; unpack or convert that, or add its language");
        }
        bail!("it holds no program in a language that tumble builds, only {names}")
    }

    /// If there is nothing else they stay, to be told that they print nothing.
    fn without_modules(&self, entrants: Vec<Entrant>) -> Result<Vec<Entrant>> {
        let are_modules = batch::map(&entrants, self.jobs, Entrant::is_a_module)?;
        let has_program = are_modules.contains(&false);
        let marked = entrants.into_iter().zip(are_modules);
        Ok(marked.filter(|&(_, is_a_module)| !(is_a_module && has_program)).map(|(entrant, _)| entrant).collect())
    }

    /// A results for each program, the best first.
    fn judge<'e>(
        &'e self,
        entrants: &'e [Entrant<C::Player>],
        submission: Option<&Submission>,
    ) -> Result<Vec<Results<'e, C>>> {
        let mut files = submission.iter().flat_map(|submission| &submission.project.files);
        let has_data = files.any(|file| !self.languages.is_code(file));
        // If one passes everything, the others need not go past their first failures.
        if C::HAS_FULL_MARKS && entrants.len() > 1 {
            let all_results = self.run_each(entrants, Purpose::FindFault, has_data)?;
            if self.is_unbeatable(&all_results[0]) {
                return Ok(all_results);
            }
        }
        self.run_each(entrants, Purpose::Mark, has_data)
    }

    fn run_each<'e>(
        &'e self,
        all: &'e [Entrant<C::Player>],
        purpose: Purpose,
        has_data: bool,
    ) -> Result<Vec<Results<'e, C>>> {
        let title = |entrant: &Entrant<C::Player>| entrant.origin.as_ref().map(Origin::title);
        let mut all_results = Vec::new();
        for starts in all.chunk_by(|a, b| title(a) == title(b)) {
            let mut tried: Vec<Results<C>> = Vec::new();
            for entrant in starts {
                let runner = Runner::new(self.suite, slice::from_ref(entrant), purpose);
                tried.extend(runner.run(self.jobs, &|_| {}, &mut |_, _, _| Ok(()))?);
                interrupt::check()?;
                // Another folder could help a program that works only by giving it a file to open.
                let works = tried.last().and_then(Results::verdict) == Some(Verdict::Accepted);
                if works && (C::HAS_FULL_MARKS || !has_data) {
                    break;
                }
            }
            all_results.extend(tried.into_iter().min_by_key(|results| Reverse(self.rank(results))));
        }
        all_results.sort_by_key(|results| Reverse(self.rank(results)));
        Ok(all_results)
    }

    /// By points. Among equals, the likeliest to be the student's real attempt comes first.
    fn rank(&self, results: &Results<C>) -> impl Ord + use<C> {
        let has_run = results.entrant.player().is_some();
        let has_read = results.first_failure.as_ref().is_none_or(|(_, attempt)| !attempt.run.ignored_input);
        (results.verdict().is_some(), self.suite.points(results), results.passed, has_run, has_read)
    }

    fn is_unbeatable(&self, results: &Results<C>) -> bool {
        C::HAS_FULL_MARKS && results.verdict() == Some(Verdict::Accepted)
    }

    /// Why some of their code was not tried, and so might have done better.
    fn untried(&self, Submission { project, .. }: &Submission, others: &[Results<C>]) -> Option<String> {
        for results in others {
            if let (Some(why), Some(origin)) = (&results.unavailable, &results.entrant.origin) {
                return Some(format!("{} was not tried: {why}. To pass over it, choose with --main", origin.title()));
            }
        }
        let file = project.files.iter().find(|file| !project.is_chosen && holds_untried_code(file, self.languages))?;
        let name = path_text(file.strip_prefix(&project.top).unwrap_or(file));
        Some(format!("the code in {name} was not tried; unpack or convert it, or choose a program with --main"))
    }
}

impl<C: TestSuite> Graded<'_, C> {
    /// The program that counted, and the files that it is among.
    fn counted(&self) -> Option<(&Origin, &Submission)> {
        self.best.verdict()?;
        self.best.entrant.origin.as_ref().zip(self.submission)
    }

    /// Where the program that counted is in the class.
    pub fn path_in_class(&self) -> Option<&Path> {
        let (origin, submission) = self.counted()?;
        submission.uploads.iter().find(|upload| upload.name == origin.main).map(|upload| &*upload.path)
    }

    /// What to call the program that counted, unless it is all that the student handed in.
    pub fn title(&self) -> Option<String> {
        let (origin, _) = self.counted()?;
        Some(origin.title()).filter(|title| *title != self.best.entrant.name)
    }

    /// The same for two students if the same bytes were built and counted.
    pub fn fingerprint(&self) -> Option<u64> {
        self.best.entrant.player()?;
        let (origin, Submission { project, .. }) = self.counted()?;
        let files = origin.notes.parts.iter().chain([&origin.main]).map(|file| project.top.join(file));
        let contents: BTreeSet<Vec<u8>> = files.map(|file| fs::read(file).unwrap_or_default()).collect();
        Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(contents))
    }
}

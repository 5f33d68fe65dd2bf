//! Finds the programs that may count for a student, and keeps account of all their other files.

use super::Grader;
use crate::referee::build::{Builder, Site};
use crate::referee::entrant::Origin;
use crate::referee::find::fingerprint::fingerprint;
use crate::referee::find::folder::{is_in_packages, is_junk};
use crate::referee::find::kind::is_a_binary;
use crate::referee::find::project::Project;
use crate::referee::find::source::Source;
use crate::referee::find::submission::Submission;
use crate::referee::mark::Marking;
use crate::referee::programs::{programs_in, BesideBuildFiles, Found};
use crate::text::{list, path_text};
use anyhow::{bail, ensure, Result};
use std::collections::BTreeSet;
use std::fs;
use std::mem::take;
use std::path::{Path, PathBuf};

/// What became of a student's files. Each is named as the student knows it.
pub struct Inventory {
    pub submission: Submission,
    /// The scripts that read nothing, print nothing and exit with 0.
    pub modules: Vec<PathBuf>,
    /// The compiled files that do not count, because the student has sources.
    pub binaries: Vec<PathBuf>,
    /// The unchanged examples of tumble's that do not count, because the student has other programs.
    pub examples: Vec<PathBuf>,
    /// The other files that went into no program.
    pub unused: Vec<PathBuf>,
}

impl Inventory {
    /// Starts with every file unused. The files of packages are not the student's own, and are not listed.
    pub fn of(submission: Submission) -> Inventory {
        let names = submission.manifest.originals.keys();
        let unused = names.filter(|name| !is_in_packages(name)).cloned().collect();
        Inventory { submission, modules: Vec::new(), binaries: Vec::new(), examples: Vec::new(), unused }
    }

    /// Returns where one of the student's files is in the class.
    pub fn path_in_class(&self, name: &Path) -> Option<&Path> {
        self.submission.manifest.originals.get(name).map(PathBuf::as_path)
    }

    /// Returns a hash of the files that are known to have gone into a program.
    pub fn fingerprint(&self, origin: &Origin) -> u64 {
        let read = |name| fs::read(self.submission.project.top.join(name)).unwrap_or_default();
        fingerprint(BTreeSet::from_iter(origin.files().map(read)))
    }
}

impl<C: Marking> Grader<'_, C> {
    /// Returns the programs that may count, of which there is at least one, and sorts the student's other files.
    pub(super) fn programs(&self, inventory: &mut Inventory, jobs: usize) -> Result<Vec<Found>> {
        let Inventory { submission, modules, binaries, examples, unused } = inventory;
        let Grader { languages, limits, .. } = *self;
        // A binary may be a classmate's, or older than the source beside it.
        let Project { top, code, chosen, .. } = &mut submission.project;
        if chosen.is_empty() && code.iter().any(|file| languages.is_a_source(file)) {
            for binary in code.extract_if(.., |file| is_a_binary(file)) {
                binaries.push(binary.strip_prefix(&top)?.into());
            }
        }

        let project = &submission.project;
        let builder = Builder { languages, limits, site: Site::InCopy(submission), arguments: &[], jobs };
        let mut programs = programs_in(&builder, project, BesideBuildFiles::Try, &self.suite.sample())?;
        *unused = programs.unused(take(unused).into_iter().filter(|file| !binaries.contains(file)));
        *modules = programs.modules;
        let is_an_example =
            |found: &Found| found.origin().is_some_and(|origin| self.is_an_example(origin, &project.top));
        if !project.is_chosen() && !programs.found.iter().all(is_an_example) {
            examples.extend(
                programs.found.extract_if(.., |found| is_an_example(found)).map(|it| builder.name_of(&it.plan.main)),
            );
        }
        if !programs.found.is_empty() {
            return Ok(programs.found);
        }
        let passed_over = submission.manifest.passed_over.iter().filter(|name| !is_junk(name));
        let names = Vec::from_iter(unused.iter().chain(passed_over).map(|name| path_text(name)));
        ensure!(!names.is_empty(), "it holds no file");
        bail!("tumble found no program in it, only {}", list(names))
    }

    /// Returns whether every source of a program is one of tumble's examples, with no change but to its spacing.
    pub(super) fn is_an_example(&self, origin: &Origin, top: &Path) -> bool {
        let is_unchanged = |name: &PathBuf| {
            let Ok(Source { text, .. }) = Source::read(&top.join(name)) else { return false };
            self.examples.iter().any(|example| example.split_whitespace().eq(text.split_whitespace()))
        };
        let mut sources = origin.files().skip(usize::from(origin.language().is_build_tool())).peekable();
        sources.peek().is_some() && sources.all(is_unchanged)
    }
}

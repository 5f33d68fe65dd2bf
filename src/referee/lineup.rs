//! Turns what a user names for `judge` or `play` into entrants.
//!
//! A file, a command, a `--main` and a folder with one possible program run as if the user had typed them. A folder
//! with several may hold a script that deletes or overwrites its files, so it is judged in copies, in the sandbox.

use super::build::plan::Plan;
use super::build::{Builder, Site};
use super::entrant::Entrant;
use super::find::archive::{is_zip, Archive};
use super::find::kind::{is_a_binary, is_code};
use super::find::project::Project;
use super::find::source::is_named_in_a_source;
use super::find::student::Work;
use super::find::submission::{Manifest, Submission};
use super::find::target::{Named, Target};
use super::languages::Languages;
use super::programs::{plans_for, programs_in, BesideBuildFiles, MOST_CODE_FILES};
use super::run::batch;
use super::run::interrupt;
use super::run::probe::Sample;
use super::run::program::{Command, Limits, Program, Start};
use super::run::sandbox::Sandbox;
use super::run::stamp::Stamp;
use crate::text::{list, path_text};
use anyhow::{anyhow, bail, ensure, Context, Result};
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What is needed to build the programs that a user has named.
pub struct Lineup<'a> {
    pub languages: &'a Languages,
    pub limits: Limits,
    /// The values of `--main`.
    pub mains: &'a [PathBuf],
    pub sample: &'a Sample,
    /// Sets up the sandbox, or returns `None` under `--no-sandbox`. It is called only for a folder that needs it.
    pub sandbox: &'a dyn Fn() -> Result<Option<Arc<Sandbox>>>,
    pub jobs: usize,
}

/// The entrants that come of one target.
#[derive(Default)]
pub struct Group {
    pub entrants: Vec<Entrant>,
    /// The files of a folder that are neither judged nor built into a program. With `--main`, none are listed.
    pub unused: Vec<PathBuf>,
    /// The first error of each source that was left out because it did not compile.
    pub errors_left_out: BTreeSet<String>,
    /// What was left out of the copy, if the folder is judged in copies.
    pub manifest: Option<Manifest>,
    is_chosen: bool,
}

impl Lineup<'_> {
    /// Returns a group for each of `named`, in the same order.
    pub fn groups(&self, named: &[Named]) -> Result<Vec<Group>> {
        // Single files are built side by side. A folder uses all the jobs itself.
        let alone = self.builder(Site::Alone, &[]);
        let build_file = |one: &Named| match &one.target {
            Target::File(file) => Entrant::built(&Builder { arguments: &one.arguments, ..alone }, &Plan::alone(file)),
            _ => Vec::new(),
        };
        let mut groups = Vec::new();
        for (one, built) in named.iter().zip(batch::map(named, self.jobs, build_file)?) {
            let mut group = match &one.target {
                Target::File(_) => Group { entrants: built.into_iter().flatten().collect(), ..Group::default() },
                Target::Command(tool) => Group { entrants: vec![self.command(tool, one)], ..Group::default() },
                Target::Folder(project) => self.folder(project, &one.arguments)?,
                Target::Zip(zip) => self.in_copies(zip, &one.arguments).with_context(|| path_text(zip))?,
            };
            if let Some(folder) = one.folder() {
                let name = folder.display();
                ensure!(!group.entrants.is_empty(), "{name} holds no program in a language that tumble builds");
            }
            if let Some(label) = &one.label {
                group.entrants = vec![Entrant { name: label.clone(), ..the_only(take(&mut group.entrants))? }];
            }
            groups.push(group);
        }
        let has_main = self.mains.is_empty() || groups.iter().any(|group| group.is_chosen);
        ensure!(has_main, "no folder that you named has the --main file");
        Ok(groups)
    }

    fn builder<'b>(&'b self, site: Site<'b>, arguments: &'b [OsString]) -> Builder<'b> {
        Builder { languages: self.languages, limits: self.limits, site, arguments, jobs: self.jobs }
    }

    fn command(&self, tool: &OsStr, named: &Named) -> Entrant {
        let command = Command::new(tool, &named.arguments);
        let scripts = named.files().into_iter().filter(|file| is_code(file, self.languages));
        let stamps = scripts.map(|script| Stamp::of(&script)).collect();
        let name = command.line();
        Entrant::ready(name, Program { stamps, ..Program::new(Start::InPlace(command), self.limits) }, self.limits)
    }

    /// Decides whether a folder runs in place or in copies, and finds its programs there.
    fn folder(&self, project: &Project, arguments: &[OsString]) -> Result<Group> {
        let in_place = self.builder(Site::InPlace(project), arguments);
        if project.is_chosen() {
            return self.group(&in_place, project, &plans_for(&in_place, project)?);
        }
        let zips: Vec<&PathBuf> = project.files.iter().filter(|file| self.is_a_zip_of_code(file, project)).collect();

        // Only the compiler knows how many programs some C sources make. Their text suggests where to ask it first, so
        // that they need not be compiled in both places.
        let by_text = Vec::from_iter(project.code.iter().filter(|file| in_place.seems_a_program(file)));
        if by_text.len() > MOST_CODE_FILES {
            let (folder, count) = (project.top.display(), by_text.len());
            bail!(
                "{folder} holds {count} possible programs, and the limit is {MOST_CODE_FILES}. Name some, or choose with --main"
            );
        }
        if by_text.iter().filter(|file| counts(&in_place, project, file, &by_text)).count() > 1 || !zips.is_empty() {
            if let Ok(submission) = self.copy(&project.top) {
                let builder = self.builder(Site::InCopy(&submission), arguments);
                let plans = plans_for(&builder, &submission.project).with_context(|| path_text(&project.top))?;
                let count = possible(&builder, &submission.project, &plans).len();
                if count > 1 || !zips.is_empty() {
                    return self.group(&builder, &submission.project, &plans);
                }
            }
        }

        let plans = plans_for(&in_place, project)?;
        let mut found = possible(&in_place, project, &plans);
        found.extend(zips.iter().map(|zip| path_text(zip)));
        if found.len() <= 1 && zips.is_empty() {
            // One build file may still make several programs. None of them has been run yet.
            let group = self.group(&in_place, project, &plans)?;
            if group.entrants.len() <= 1 {
                return Ok(group);
            }
            found = group.entrants.into_iter().map(|entrant| entrant.name).collect();
        }
        let group = self.in_copies(&project.top, arguments);
        interrupt::check()?;
        group.map_err(|error| {
            let (folder, found) = (project.top.display(), list(found));
            anyhow!(
                "{folder} holds several possible programs: {found}. Name one, or choose it with --main. \
                They cannot all be tried in copies, since {error:#}"
            )
        })
    }

    fn in_copies(&self, path: &Path, arguments: &[OsString]) -> Result<Group> {
        let submission = self.copy(path)?;
        let builder = self.builder(Site::InCopy(&submission), arguments);
        self.group(&builder, &submission.project, &plans_for(&builder, &submission.project)?)
    }

    fn copy(&self, path: &Path) -> Result<Submission> {
        let submission = Submission::copy(&Work::Path(path.into()), self.mains, self.languages, (self.sandbox)()?)?;
        if let (false, [(_, why)]) = (path.is_dir(), &submission.manifest.unopened_zips[..]) {
            bail!("{why}");
        }
        Ok(Submission { shown_under: path.into(), ..submission })
    }

    fn group(&self, builder: &Builder, project: &Project, plans: &[Plan]) -> Result<Group> {
        let programs = programs_in(builder, project, plans, BesideBuildFiles::Skip, self.sample)?;
        let mut unused = Vec::new();
        if !project.is_chosen() {
            unused = programs.unused(project.files.iter().map(|file| builder.name_of(file)));
            unused.extend(programs.modules);
            unused.sort();
        }
        let manifest = match builder.site {
            Site::InCopy(submission) => Some(submission.manifest.clone()),
            Site::Alone | Site::InPlace(_) => None,
        };
        let entrants = programs.found.into_iter().map(|found| found.entrant).collect();
        Ok(Group {
            entrants,
            unused,
            errors_left_out: programs.errors_left_out,
            manifest,
            is_chosen: project.is_chosen(),
        })
    }

    /// Returns whether a file is a zip that holds a source, and that no program opens as data.
    fn is_a_zip_of_code(&self, file: &Path, project: &Project) -> bool {
        let has_a_source = |archive: Archive| archive.paths().any(|path| self.languages.of(path).is_some());
        is_zip(file)
            && Archive::open(file, file).is_ok_and(has_a_source)
            && !is_named_in_a_source(file, &project.code, self.languages)
    }
}

/// Returns whether one of a project's `mains` counts as a possible program.
///
/// A build file beside one source with `main` makes that same program, so only the build file counts. Beside several,
/// nobody can tell which of them it makes. A binary beside it is taken for the result of an earlier build.
fn counts(builder: &Builder, project: &Project, main: &Path, mains: &[&PathBuf]) -> bool {
    let build_files = builder.build_files_over(project, main);
    let is_a_rival = |other: &&PathBuf| {
        let shares_a_build_file = builder.build_files_over(project, other).iter().any(|it| build_files.contains(it));
        *other != main && shares_a_build_file && !is_a_binary(other)
    };
    build_files.is_empty() || (!is_a_binary(main) && mains.iter().any(is_a_rival))
}

/// Names the possible programs among some plans, each by its sources.
fn possible(builder: &Builder, project: &Project, plans: &[Plan]) -> Vec<String> {
    let mains = Vec::from_iter(plans.iter().map(|plan| &plan.main));
    let mut names = Vec::new();
    for plan in plans.iter().filter(|plan| counts(builder, project, &plan.main, &mains)) {
        let sources = [&plan.main].into_iter().chain(&plan.parts).map(|file| path_text(&builder.name_of(file)));
        names.push(Vec::from_iter(sources).join(" + "));
    }
    names
}

/// Returns the one entrant of a list, for a place that takes only one program.
pub fn the_only(mut entrants: Vec<Entrant>) -> Result<Entrant> {
    let names = list(entrants.iter().map(|entrant| entrant.name.clone()));
    ensure!(entrants.len() == 1, "one program is wanted, but there are several: {names}. Choose one with --main");
    Ok(entrants.remove(0))
}

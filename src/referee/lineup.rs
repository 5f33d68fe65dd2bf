//! Turns what a user names for `judge` or `play` into entrants.
//!
//! A program that the user has singled out runs in place, as if they had typed it. A folder or a zip may hold a script
//! that deletes or overwrites its files, so every other program runs in copies, in the sandbox.

use super::build::plan::Plan;
use super::build::{Builder, Site};
use super::entrant::{Entrant, Origin};
use super::find::kind::may_be_code;
use super::find::project::Project;
use super::find::selection::{Selection, Unchosen};
use super::find::student::Work;
use super::find::submission::{Manifest, Submission};
use super::find::target::{Named, Target};
use super::languages::Languages;
use super::programs::{programs_in, BesideBuildFiles};
use super::run::batch;
use super::run::interrupt;
use super::run::probe::Sample;
use super::run::program::{Command, Limits, Program, Start};
use super::run::sandbox::Sandbox;
use super::run::stamp::Stamp;
use crate::text::{list, path_text};
use anyhow::{anyhow, bail, ensure, Result};
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::mem::take;
use std::path::{Path, PathBuf};
use std::slice;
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
        let mains_are_exact = self.mains.iter().all(|main| self.files_called(main, named).len() <= 1);
        let mut groups = Vec::new();
        for (one, built) in named.iter().zip(batch::map(named, self.jobs, build_file)?) {
            let mut group = match &one.target {
                Target::File(_) => Group { entrants: built.into_iter().flatten().collect(), ..Group::default() },
                Target::Command(tool) => Group { entrants: vec![self.command(tool, one)], ..Group::default() },
                Target::BuildFile { project, name } => self.chosen(one, project, slice::from_ref(name))?,
                Target::Folder(project) if project.is_chosen() && mains_are_exact => {
                    self.chosen(one, project, self.mains)?
                }
                Target::Folder(project) => {
                    self.in_copies(one, &project.top, self.mains, || self.likely_programs(project))?
                }
                Target::Zip(zip) => self.in_copies(one, zip, self.mains, Vec::new)?,
            };
            if let Some(folder) = one.folder().filter(|_| group.entrants.is_empty()) {
                let omissions = group.manifest.iter().flat_map(Manifest::omissions);
                let omissions = String::from_iter(omissions.map(|omission| format!("; {omission}")));
                bail!("{} holds no program in a language that tumble builds{omissions}", path_text(folder));
            }
            if let Some(label) = &one.label {
                group.entrants = vec![Entrant { name: label.clone(), ..the_only(one, take(&mut group.entrants))? }];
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

    /// Returns the files that one value of `--main` fits, in all the folders that were named.
    fn files_called<'n>(&self, main: &Path, named: &'n [Named]) -> BTreeSet<&'n PathBuf> {
        let mut files = BTreeSet::new();
        for one in named {
            if let Target::Folder(project) = &one.target {
                files.extend(project.files_called(main, self.languages));
            }
        }
        files
    }

    fn command(&self, tool: &OsStr, named: &Named) -> Entrant {
        let command = Command::new(tool, &named.arguments);
        let scripts = named.files().into_iter().filter(|file| may_be_code(file, self.languages));
        let stamps = scripts.map(|script| Stamp::of(&script)).collect();
        let name = command.line();
        Entrant::ready(name, Program { stamps, ..Program::new(Start::InPlace(command), self.limits) }, self.limits)
    }

    /// Builds the files that the user has chosen, in place. They run there too, unless one of them turns out to make
    /// several programs.
    fn chosen(&self, one: &Named, project: &Project, mains: &[PathBuf]) -> Result<Group> {
        let in_place = self.group(Site::InPlace(project), project, one)?;
        let origins = Vec::from_iter(in_place.entrants.iter().filter_map(|entrant| entrant.origin.as_ref()));
        if origins.windows(2).all(|pair| pair[0].main != pair[1].main) {
            return Ok(in_place);
        }

        // Only what has been built has anything to run in a copy. The errors are the same in either place.
        let is_built = |entrant: &Entrant| entrant.player().is_some();
        let (built, failed): (Vec<_>, Vec<_>) = in_place.entrants.into_iter().partition(is_built);
        if built.is_empty() {
            return Ok(Group { entrants: failed, ..in_place });
        }
        let mut in_copies = self.in_copies(one, &project.top, mains, || selections(&built))?;
        in_copies.entrants.retain(is_built);
        if in_copies.entrants.len() < built.len() {
            let cause = anyhow!("there are several programs, and not all of them build in a copy of their folder");
            bail!(Unchosen::new(one, cause, selections(&built)));
        }
        in_copies.entrants.extend(failed);
        Ok(in_copies)
    }

    /// Builds a folder's programs in a copy. If that is refused, `candidates` gives those that the user could run in
    /// place instead.
    fn in_copies(
        &self,
        one: &Named,
        folder: &Path,
        mains: &[PathBuf],
        candidates: impl FnOnce() -> Vec<Selection>,
    ) -> Result<Group> {
        let build = || {
            let submission = Submission::copy(&Work::Path(folder.into()), mains, self.languages, (self.sandbox)()?)?;
            let submission = Submission { shown_under: folder.into(), ..submission };
            let group = self.group(Site::InCopy(&submission), &submission.project, one)?;
            anyhow::Ok(Group { manifest: Some(submission.manifest), ..group })
        };
        let group = build();
        interrupt::check()?;
        group.map_err(|cause| {
            let cause = cause.context(format!("cannot judge a copy of {}", path_text(folder)));
            Unchosen::new(one, cause, candidates()).into()
        })
    }

    fn group(&self, site: Site, project: &Project, one: &Named) -> Result<Group> {
        let builder = self.builder(site, &one.arguments);
        let programs = programs_in(&builder, project, BesideBuildFiles::Skip, self.sample)?;
        let mut unused = Vec::new();
        if !project.is_chosen() {
            unused = programs.unused(project.files.iter().map(|file| builder.name_of(file)));
            unused.extend(programs.modules);
            unused.sort();
        }
        let entrants = programs.found.into_iter().map(|found| found.entrant).collect();
        Ok(Group { entrants, unused, manifest: None, is_chosen: project.is_chosen() })
    }

    /// Guesses a folder's programs from the text of its files, for a hint.
    fn likely_programs(&self, project: &Project) -> Vec<Selection> {
        let builder = self.builder(Site::InPlace(project), &[]);
        let files = project.wanted().into_iter().filter(|file| builder.seems_a_program(file));
        files.map(|file| Selection::new(&project.top, [file])).collect()
    }
}

/// Returns the way to single out each of a folder's programs.
fn selections(entrants: &[Entrant]) -> Vec<Selection> {
    entrants.iter().filter_map(|entrant| entrant.origin.as_ref()).filter_map(Origin::selection).collect()
}

/// Returns the one entrant that came of a target, for a place that takes only one program.
pub fn the_only(one: &Named, mut entrants: Vec<Entrant>) -> Result<Entrant> {
    if entrants.len() != 1 {
        let names = list(entrants.iter().map(|entrant| entrant.name.clone()));
        let cause = anyhow!("one program is wanted, but there are several: {names}. Choose one with --main");
        bail!(Unchosen::new(one, cause, selections(&entrants)));
    }
    Ok(entrants.remove(0))
}

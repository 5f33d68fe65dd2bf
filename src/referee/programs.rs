//! Turns a folder into its programs. `judge`, `play`, `--bot` and `grade` all use [`programs_in`].
//!
//! Every plan is built, and one that fails is kept with its error. Then each script is run on a sample input, to see
//! whether it is only a module. So is each program that can be started in several ways, to see which ways work.

use super::build::plan::{Plan, Plans};
use super::build::{Builder, Site};
use super::entrant::{Entrant, Origin};
use super::find::kind::is_a_binary;
use super::find::project::Project;
use super::run::batch;
use super::run::obstacle::Obstacle;
use super::run::probe::{probe, Behaviour, Sample};
use anyhow::{ensure, Result};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

/// A copied project may have this many files of code. Modules and parts count, since only a run or a compiler can tell
/// them from programs.
const MOST_CODE_FILES: usize = 250;

/// What to do with the sources and binaries beside a build file, which probably makes the same program of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BesideBuildFiles {
    /// They are used only if the build file makes nothing. This suits an author, who knows what their build file is
    /// for.
    Skip,
    /// They are tried too. This suits a student, whose build file may make only their tests.
    Try,
}

/// The programs of one project.
pub struct Programs {
    pub found: Vec<Found>,
    /// The scripts that read nothing, print nothing and exit with 0, as their author knows them.
    pub modules: Vec<PathBuf>,
}

/// One program, or the reason why a plan made none.
pub struct Found {
    /// The program, started in the way that did best on the sample.
    pub entrant: Entrant,
    /// The same program, started in each other folder in which it did as well.
    pub other_starts: Vec<Entrant>,
    pub plan: Arc<Plan>,
}

/// Builds a project's programs, unless it is a copy with too many files of code.
pub fn programs_in(
    builder: &Builder,
    project: &Project,
    beside_build_files: BesideBuildFiles,
    sample: &Sample,
) -> Result<Programs> {
    let count = project.wanted().len();
    ensure!(
        count <= MOST_CODE_FILES || builder.copies().is_none(),
        Obstacle::new(
            format!("it holds {count} sources and programs, and the limit is {MOST_CODE_FILES}"),
            "Choose one with --main"
        )
    );
    let Plans { programs, mut broken_parts } = builder.plans(project)?;
    let mut found = build(builder, programs)?;
    // A source that does not compile needs no report of its own if it is among another program's files.
    let used = files_of(&found);
    broken_parts.retain(|part| !used.contains(&builder.name_of(&part.main)));
    name_the_choices(builder, project, &mut found, !broken_parts.is_empty());
    found.extend(build(builder, broken_parts)?);
    if project.is_chosen() {
        keep_the_chosen_artifacts(&mut found, project);
    } else {
        drop_what_build_files_replace(builder, project, &mut found, beside_build_files);
    }

    let (mut found, mut modules) = try_on_the_sample(builder, project, found, sample)?;
    // With no program, a source without `main` is probably a solution with a slip in it. The compiler says best what
    // that is. Failing that, the modules are judged, so that the report can say that they print nothing.
    if found.is_empty() {
        let sources = project.wanted().into_iter().filter(|file| builder.languages.for_program(file).is_compiled());
        found = build(builder, sources.map(|file| Plan::alone(file)).collect())?;
    }
    if found.is_empty() {
        found.append(&mut modules);
    }
    Ok(Programs { found, modules: modules.iter().map(|module| builder.name_of(&module.plan.main)).collect() })
}

fn build(builder: &Builder, plans: Vec<Plan>) -> Result<Vec<Found>> {
    let built = batch::map(&plans, builder.jobs, |plan| Entrant::built(builder, plan))?;
    let mut found = Vec::new();
    for (plan, programs) in plans.into_iter().map(Arc::new).zip(built) {
        for mut starts in programs {
            found.push(Found { entrant: starts.remove(0), other_starts: starts, plan: Arc::clone(&plan) });
        }
    }
    Ok(found)
}

/// Returns the programs, each with the starts that did best, and then the scripts that are only modules.
fn try_on_the_sample(
    builder: &Builder,
    project: &Project,
    found: Vec<Found>,
    sample: &Sample,
) -> Result<(Vec<Found>, Vec<Found>)> {
    // Finding modules means running scripts that nobody has named, which is safe only in a copy.
    let may_have_modules = matches!(builder.site, Site::InCopy(_)) && !project.is_chosen() && project.code.len() > 1;
    let may_be_a_module = |found: &Found| may_have_modules && found.is_a_script();
    let behaviours = batch::map(&found, builder.jobs, |found| {
        let is_in_doubt = may_be_a_module(found) || !found.other_starts.is_empty();
        if is_in_doubt {
            probe(&Vec::from_iter(found.starts().filter_map(Entrant::player)), sample)
        } else {
            Vec::new()
        }
    })?;

    let mut programs = Vec::new();
    let mut modules = Vec::new();
    for (found, behaviours) in found.into_iter().zip(behaviours) {
        let is_a_module = may_be_a_module(&found) && behaviours.iter().max().is_some_and(|best| best.is_a_modules());
        let found = found.with_the_best_starts(&behaviours);
        if is_a_module {
            modules.push(found);
        } else {
            programs.push(found);
        }
    }
    Ok((programs, modules))
}

/// If `--main` names artifacts of a build file, keeps only those. The build's error is kept if it made none of them.
fn keep_the_chosen_artifacts(found: &mut Vec<Found>, project: &Project) {
    if project.chosen_artifacts.is_empty() {
        return;
    }
    found.retain(|found| {
        let artifact = found.origin().and_then(|origin| origin.notes.artifact.as_ref());
        artifact.is_none_or(|artifact| project.chosen_artifacts.contains(artifact))
    });
    let working = build_files(found, true);
    found.retain(|found| found.is_built() || !working.contains(&found.plan.main));
}

/// Names each program by the parts that were a choice: those that `--main` names, and those that another program with
/// the same main source does without. Beside a source that does not compile, every part may be standing in for that.
fn name_the_choices(builder: &Builder, project: &Project, found: &mut [Found], has_a_broken_part: bool) {
    for choices in found.chunk_by_mut(|a, b| a.plan.main == b.plan.main) {
        let plans = Vec::from_iter(choices.iter().map(|found| Arc::clone(&found.plan)));
        let is_a_choice = |part: &&PathBuf| {
            has_a_broken_part || project.chosen.contains(*part) || plans.iter().any(|plan| !plan.parts.contains(part))
        };
        for Found { entrant, other_starts, plan } in choices {
            for entrant in [entrant].into_iter().chain(other_starts) {
                let Some(origin) = &mut entrant.origin else { continue };
                origin.notes.choice = plan.parts.iter().filter(is_a_choice).map(|part| builder.name_of(part)).collect();
                entrant.name = origin.title();
            }
        }
    }
}

/// Drops the sources and binaries that a build file speaks for.
fn drop_what_build_files_replace(
    builder: &Builder,
    project: &Project,
    found: &mut Vec<Found>,
    beside: BesideBuildFiles,
) {
    let (working, failing) = (build_files(found, true), build_files(found, false));
    found.retain(|found| {
        let over = builder.build_files_over(project, &found.plan.main);
        let is_under = |build_files: &BTreeSet<PathBuf>| over.iter().any(|file| build_files.contains(*file));
        match beside {
            BesideBuildFiles::Skip => !is_under(&working) && (found.is_built() || !is_under(&failing)),
            BesideBuildFiles::Try => !is_under(&working) || found.is_built(),
        }
    });
}

/// Returns the build files that made a program, or those that failed.
fn build_files(found: &[Found], is_built: bool) -> BTreeSet<PathBuf> {
    let build_files = found.iter().filter(|found| found.is_from_a_build_file() && found.is_built() == is_built);
    build_files.map(|found| found.plan.main.clone()).collect()
}

/// Returns the files that went into any of these programs, as their author knows them.
fn files_of(found: &[Found]) -> BTreeSet<&PathBuf> {
    found.iter().filter_map(Found::origin).flat_map(Origin::files).collect()
}

impl Found {
    pub fn origin(&self) -> Option<&Origin> {
        self.entrant.origin.as_ref()
    }

    fn starts(&self) -> impl Iterator<Item = &Entrant> {
        [&self.entrant].into_iter().chain(&self.other_starts)
    }

    fn is_built(&self) -> bool {
        self.entrant.player().is_some()
    }

    fn is_from_a_build_file(&self) -> bool {
        self.origin().is_some_and(|origin| origin.language().is_build_tool())
    }

    fn is_a_script(&self) -> bool {
        self.origin().is_some_and(|origin| origin.language().is_interpreted()) && !is_a_binary(&self.plan.main)
    }

    /// Keeps the starts that did best, one for each folder. `behaviours` has one for each start, or is empty.
    fn with_the_best_starts(self, behaviours: &[Behaviour]) -> Found {
        let best = behaviours.iter().max();
        let mut folders = BTreeSet::new();
        let mut kept = Vec::new();
        for (number, start) in [self.entrant].into_iter().chain(self.other_starts).enumerate() {
            let folder = start.origin.as_ref().and_then(|origin| origin.notes.start.clone());
            if behaviours.get(number) == best && folders.insert(folder) {
                kept.push(start);
            }
        }
        Found { entrant: kept.remove(0), other_starts: kept, plan: self.plan }
    }
}

impl Programs {
    /// Returns those of `files` that went into no program and are no module. All are named as their author knows them.
    pub fn unused(&self, files: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let used = files_of(&self.found);
        files.into_iter().filter(|file| !used.contains(file) && !self.modules.contains(file)).collect()
    }
}

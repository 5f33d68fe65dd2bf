//! Turns a folder into its programs. `judge`, `play`, `--bot` and `grade` all use [`programs_in`].
//!
//! Every plan is built, and those that turn out to be no programs of their own are dropped. Then each script is run on
//! a sample input, to see whether it is only a module. So is each program that can be started in several ways, to see
//! which ways work.

use super::build::plan::Plan;
use super::build::{Builder, Site};
use super::entrant::{Entrant, Origin, Readiness};
use super::find::kind::is_a_binary;
use super::find::project::Project;
use super::run::batch;
use super::run::obstacle::Obstacle;
use super::run::probe::{probe, Behaviour, Sample};
use anyhow::{ensure, Result};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// A copied project may have this many files of code. Modules and parts count, since only a run or a compiler can tell
/// them from programs.
pub const MOST_CODE_FILES: usize = 250;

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
    /// The first error of each source that was left out because it did not compile, although a program may need it.
    pub errors_left_out: BTreeSet<String>,
}

/// One program, or the reason why a plan made none.
pub struct Found {
    /// The program, started in the way that did best on the sample.
    pub entrant: Entrant,
    /// The same program, started in each other folder in which it did as well.
    pub other_starts: Vec<Entrant>,
    /// The program's main file, in the project.
    pub main: PathBuf,
}

/// Returns the plans for a project, unless it is a copy with too many files of code.
pub fn plans_for(builder: &Builder, project: &Project) -> Result<Vec<Plan>> {
    let count = if project.is_chosen() { project.chosen.len() } else { project.code.len() };
    ensure!(
        count <= MOST_CODE_FILES || builder.copies().is_none(),
        Obstacle::new(
            format!("it holds {count} sources and programs, and the limit is {MOST_CODE_FILES}"),
            "Choose one with --main"
        )
    );
    builder.plans(project)
}

/// Builds a project's plans, and returns its programs in the order of their files.
pub fn programs_in(
    builder: &Builder,
    project: &Project,
    plans: &[Plan],
    beside_build_files: BesideBuildFiles,
    sample: &Sample,
) -> Result<Programs> {
    let mut found = Vec::new();
    for (plan, programs) in plans.iter().zip(batch::map(plans, builder.jobs, |plan| Entrant::built(builder, plan))?) {
        for mut starts in programs {
            found.push(Found { entrant: starts.remove(0), other_starts: starts, main: plan.main.clone() });
        }
    }
    let errors_left_out = drop_failed_choices(&mut found, plans);
    name_the_choices(&mut found, &Vec::from_iter(project.chosen.iter().map(|file| builder.name_of(file))));
    if project.is_chosen() {
        keep_the_chosen_artifacts(&mut found, project);
    } else {
        drop_what_build_files_replace(builder, project, &mut found, beside_build_files);
    }

    // Finding modules means running scripts that nobody has named, which is safe only in a copy.
    let may_have_modules = matches!(builder.site, Site::InCopy(_)) && !project.is_chosen() && found.len() > 1;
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
    // If there are only modules they are kept, so that the report can say that they print nothing.
    if programs.is_empty() {
        return Ok(Programs { found: modules, modules: Vec::new(), errors_left_out });
    }
    let modules = modules.iter().map(|module| builder.name_of(&module.main)).collect();
    Ok(Programs { found: programs, modules, errors_left_out })
}

/// Of the choices for one main source, drops those that did not build. If none did, keeps the first, for its error.
///
/// Returns the errors that are then no longer seen. They matter, since a source with a slip in it would otherwise give
/// way to its older copy in silence.
fn drop_failed_choices(found: &mut Vec<Found>, plans: &[Plan]) -> BTreeSet<String> {
    let built = built_mains(found);
    let broken_parts = plans.iter().filter(|plan| built.contains(&plan.main)).flat_map(Plan::broken_parts);
    let mut errors: BTreeSet<String> = broken_parts.map(|error| error.gist().into()).collect();

    let mut reported = built.clone();
    let is_kept = |found: &Found| found.is_built() || found.is_from_a_build_file();
    for dropped in found.extract_if(.., |found| !is_kept(found) && !reported.insert(found.main.clone())) {
        // A choice of C or C++ fails only in the linker, and the errors of its sources are the plans' broken parts.
        let is_java = dropped.origin().is_some_and(|origin| origin.language().has_classes());
        match &dropped.entrant.readiness {
            Readiness::NotCompiled(error) if is_java && built.contains(&dropped.main) => {
                _ = errors.insert(error.gist().into())
            }
            _ => {}
        }
    }
    errors
}

/// Keeps what a chosen build file has made, and of several artifacts only those that `--main` names, if it names any.
fn keep_the_chosen_artifacts(found: &mut Vec<Found>, project: &Project) {
    let built = built_mains(found);
    found.retain(|found| match found.origin().and_then(|origin| origin.notes.artifact.as_ref()) {
        Some(artifact) => project.chosen_artifacts.is_empty() || project.chosen_artifacts.contains(artifact),
        None => found.is_built() || !built.contains(&found.main),
    });
}

fn built_mains(found: &[Found]) -> BTreeSet<PathBuf> {
    found.iter().filter(|found| found.is_built()).map(|found| found.main.clone()).collect()
}

/// Names each program by the parts that `--main` has `chosen`, and by those that tell it from the other programs with
/// the same main source.
fn name_the_choices(found: &mut [Found], chosen: &[PathBuf]) {
    for choices in found.chunk_by_mut(|a, b| a.main == b.main) {
        let parts_of = |found: &Found| found.origin().map_or(Vec::new(), |origin| origin.notes.parts.clone());
        let all_parts: Vec<Vec<PathBuf>> = choices.iter().map(parts_of).collect();
        for entrant in
            choices.iter_mut().flat_map(|found| [&mut found.entrant].into_iter().chain(&mut found.other_starts))
        {
            let Some(origin) = &mut entrant.origin else { continue };
            let is_shared = |part: &PathBuf| all_parts.iter().all(|parts| parts.contains(part));
            origin.notes.choice =
                origin.notes.parts.iter().filter(|part| !is_shared(part) || chosen.contains(part)).cloned().collect();
            entrant.name = origin.title();
        }
    }
}

/// Drops the failures that hide nothing, and under [`BesideBuildFiles::Skip`] all that a build file makes again.
fn drop_what_build_files_replace(
    builder: &Builder,
    project: &Project,
    found: &mut Vec<Found>,
    beside: BesideBuildFiles,
) {
    // A build file that fails hides no code if everything else was built without it.
    let is_a_failed_build_file = |found: &Found| found.is_from_a_build_file() && !found.is_built();
    let others: Vec<&Found> = found.iter().filter(|found| !is_a_failed_build_file(found)).collect();
    if !others.is_empty() && others.iter().all(|other| other.is_built()) {
        found.retain(|found| !is_a_failed_build_file(found));
    }

    let build_files = |is_built| {
        let build_files = found.iter().filter(|found| found.is_from_a_build_file() && found.is_built() == is_built);
        BTreeSet::from_iter(build_files.map(|found| found.main.clone()))
    };
    let (working, failing) = (build_files(true), build_files(false));
    found.retain(|found| {
        let over = builder.build_files_over(project, &found.main);
        let is_under = |build_files: &BTreeSet<PathBuf>| over.iter().any(|file| build_files.contains(*file));
        match beside {
            BesideBuildFiles::Skip => !is_under(&working) && (found.is_built() || !is_under(&failing)),
            BesideBuildFiles::Try => !is_under(&working) || found.is_built(),
        }
    });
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
        self.origin().is_some_and(|origin| origin.language().is_interpreted()) && !is_a_binary(&self.main)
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
        Found { entrant: kept.remove(0), other_starts: kept, main: self.main }
    }
}

impl Programs {
    /// Returns those of `files` that went into no program and are no module. All are named as their author knows them.
    pub fn unused(&self, files: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let origins = self.found.iter().filter_map(Found::origin);
        let used: BTreeSet<&PathBuf> = origins.flat_map(Origin::files).chain(&self.modules).collect();
        files.into_iter().filter(|file| !used.contains(file)).collect()
    }
}

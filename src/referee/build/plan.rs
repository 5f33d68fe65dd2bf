//! Decides which of a project's files are programs, and which sources go into each.

use super::error::BuildFailure;
use super::objects::{Library, Linking};
use super::resolve::{choices, Unit};
use super::Builder;
use crate::referee::find::kind::is_a_binary;
use crate::referee::find::project::Project;
use crate::referee::find::source::Source;
use crate::referee::languages::Language;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// All that is to be built of a project.
pub struct Plans {
    pub programs: Vec<Plan>,
    /// The C and C++ sources without `main` that did not compile. Each plan only gives its source's error.
    pub broken_parts: Vec<Plan>,
}

/// One possible program, and how to build it.
pub struct Plan {
    /// The script, the executable, the build file, or the source that has `main`.
    pub main: PathBuf,
    /// The other sources that go into the program.
    pub parts: Vec<PathBuf>,
    /// Whether `main` can be linked in more ways than there are plans for.
    pub has_untried_choices: bool,
    pub(super) method: Method,
}

pub(super) enum Method {
    /// The language's `build` command is given the sources.
    Compile,
    /// The sources are compiled already, and their object files are to be linked.
    Link(Linking),
    /// The main source is known not to compile.
    Fail(BuildFailure),
}

impl Plan {
    /// Plans to build a file by itself.
    pub fn alone(main: &Path) -> Plan {
        Plan::of_sources(main, Vec::new())
    }

    fn failing(source: &Path, failure: BuildFailure) -> Plan {
        Plan { method: Method::Fail(failure), ..Plan::alone(source) }
    }

    fn of_sources(main: &Path, parts: Vec<PathBuf>) -> Plan {
        Plan { main: main.into(), parts, has_untried_choices: false, method: Method::Compile }
    }
}

impl Builder<'_> {
    /// Returns a plan for each possible program: every script, executable, build file and source with `main`. If
    /// `--main` has chosen files, only those are planned.
    pub fn plans(&self, project: &Project) -> Result<Plans> {
        let files = project.wanted();
        let any_is = |test: fn(&Language) -> bool| files.iter().any(|file| test(self.languages.for_program(file)));
        // A lone source needs no library, and is compiled and linked in one step.
        let needs_library = any_is(|language| language.to_object.is_some()) && project.code.len() > 1;
        let library = if needs_library { self.library(project)? } else { Library::default() };
        let classes = if any_is(Language::has_classes) { self.java_units(project) } else { Vec::new() };

        let mut plans = Vec::new();
        for &file in &files {
            let language = self.languages.for_program(file);
            let mut own_plans = if library.has_objects_in(language) {
                self.plans_from(&library, file)
            } else if !self.seems_a_program(file) {
                Vec::new()
            } else if let Some(main) = classes.iter().position(|unit| unit.source == *file) {
                plans_of_units(main, &classes)
            } else {
                plans_of_units(0, &self.package_units(project, file))
            };
            keep_the_chosen_parts(&mut own_plans, project);
            plans.extend(own_plans);
        }

        // If `--main` names every source of its programs, none of those can be standing in for a broken one.
        let is_chosen = |file: &PathBuf| project.chosen.contains(file);
        let names_every_part = project.is_chosen() && plans.iter().flat_map(|plan| &plan.parts).all(is_chosen);
        let mut broken_parts = Vec::new();
        for (file, error) in library.broken_parts(|file| self.seems_a_program(file)) {
            if is_chosen(&file) || !names_every_part {
                broken_parts.push(Plan::failing(&file, BuildFailure::Source(error)));
            }
        }
        Ok(Plans { programs: plans, broken_parts })
    }

    /// Returns a plan for each way to link a C or C++ source. There is none if it has no `main`.
    fn plans_from(&self, library: &Library, source: &Path) -> Vec<Plan> {
        if let Some(failure) = library.failure_of(source).filter(|_| self.seems_a_program(source)) {
            return vec![Plan::failing(source, failure.clone())];
        }
        let plan = |linking: Linking| Plan {
            main: source.into(),
            parts: linking.parts(),
            has_untried_choices: linking.has_untried_choices,
            method: Method::Link(linking),
        };
        library.linkings(source, |file| self.seems_a_program(file)).into_iter().map(plan).collect()
    }

    /// Returns whether a file of code seems, by its text, to be a program. A source that cannot be read does, so that
    /// it is reported.
    pub fn seems_a_program(&self, file: &Path) -> bool {
        let language = self.languages.for_program(file);
        !language.is_compiled() || Source::read(file).map_or(true, |source| source.has_main(language))
    }

    /// Returns the build files that may make the same program as a source or a binary does. They are those in its
    /// folder or above it.
    pub fn build_files_over<'p>(&self, project: &'p Project, file: &Path) -> Vec<&'p PathBuf> {
        if !(self.languages.for_program(file).is_compiled() || is_a_binary(file)) {
            return Vec::new();
        }
        let build_files = project.code.iter().filter(|code| self.languages.for_program(code).is_build_tool());
        build_files.filter(|build_file| file.starts_with(build_file.with_file_name(""))).collect()
    }

    /// Returns the parts of a program whose symbols are not known. For Go these are the sources without `main` in its
    /// folder, which is its package. For C under a `build` command that cannot make object files, they may be anywhere.
    fn sources_without_main(&self, project: &Project, main: &Path) -> Vec<PathBuf> {
        let language = self.languages.for_program(main);
        let is_in_reach = |file: &Path| language.to_object.is_some() || file.parent() == main.parent();
        let is_a_part = |file: &&PathBuf| language.links_with(file) && is_in_reach(file) && !self.seems_a_program(file);
        project.code.iter().filter(is_a_part).cloned().collect()
    }

    /// Describes a main source, and then its [parts](Builder::sources_without_main), for a language in which a program
    /// takes all of those. The main source is made to need each part that declares no name twice, and each name that
    /// several parts declare, so that only duplicates become choices.
    fn package_units(&self, project: &Project, main: &Path) -> Vec<Unit> {
        let language = self.languages.for_program(main);
        let parts = self.sources_without_main(project, main);
        if parts.is_empty() {
            return vec![Unit::new(main, ())];
        }
        let mut units = Vec::new();
        for file in [main.to_path_buf()].into_iter().chain(parts) {
            let source = Source::read(&file).ok();
            let defines = source.as_ref().map(|source| source.declarations(language)).unwrap_or_default();
            units.push(Unit { defines, ..Unit::new(&file, source.map(|source| source.text)) });
        }
        for part in 1..units.len() {
            let others = || units.iter().enumerate().filter(|&(number, _)| number != part).map(|(_, unit)| unit);
            let is_duplicate = |name: &&String| others().any(|other| other.defines.contains(*name));
            let duplicate = units[part].defines.iter().find(is_duplicate).cloned();
            // No declared name has a space in it, so this one stands for the part alone.
            let need = duplicate.unwrap_or(format!("part {part}"));
            units[part].defines.insert(need.clone());
            units[0].needs.insert(need);
        }
        units
    }

    /// Describes each Java source by the classes that it declares and mentions.
    fn java_units(&self, project: &Project) -> Vec<Unit> {
        let mut units = Vec::new();
        for file in &project.code {
            let language = self.languages.for_program(file);
            if !language.has_classes() || !language.links() {
                continue;
            }
            let Ok(source) = Source::read(file) else { continue };
            let classes = source.java_classes(file);
            units.push(Unit { defines: classes.declared, needs: classes.mentioned, ..Unit::new(file, &source.text) });
        }
        units
    }
}

/// Returns a plan for each choice of sources that meets the needs of the unit at `main`.
fn plans_of_units(main: usize, units: &[Unit]) -> Vec<Plan> {
    let choices = choices(&[main], units, |_| true);
    let plan = |chosen: &Vec<usize>| {
        let parts = chosen[1..].iter().map(|&unit| units[unit].source.clone()).collect();
        Plan { has_untried_choices: choices.are_cut_short, ..Plan::of_sources(&units[main].source, parts) }
    };
    choices.programs.iter().map(plan).collect()
}

/// Of the plans for one main source, keeps those that have the most parts that `--main` names. This is how a user
/// chooses between duplicate definitions.
fn keep_the_chosen_parts(plans: &mut Vec<Plan>, project: &Project) {
    let chosen_parts = |plan: &Plan| plan.parts.iter().filter(|part| project.chosen.contains(*part)).count();
    let most = plans.iter().map(chosen_parts).max();
    plans.retain(|plan| Some(chosen_parts(plan)) == most);
}

//! From what a user names for `judge` to its entrants.

use super::build::roles::Roles;
use super::build::Builder;
use super::entrant::{drop_needless_build_files, Entrant};
use super::find::kind::is_a_program;
use super::find::named::{Named, Target};
use super::find::project::Project;
use super::find::student::{Student, Submission, Work};
use super::languages::Languages;
use super::run::batch;
use super::run::program::{Command, Limits, Program, Start};
use super::run::stamp::Stamp;
use crate::text::list;
use anyhow::{ensure, Context, Result};
use std::mem::take;
use std::path::PathBuf;

/// The entrants that come of each of `named`. Only a folder can have several.
pub fn lineup(named: &[Named], languages: &Languages, limits: Limits, jobs: usize) -> Result<Vec<Vec<Entrant>>> {
    let builder = |number: usize| {
        let one = &named[number];
        Builder { languages, limits, project: one.project(), copies: None, arguments: &one.arguments }
    };
    let roles = (0..named.len()).map(|number| builder(number).roles(jobs)).collect::<Result<Vec<Roles>>>()?;
    let mut files: Vec<(usize, &PathBuf)> = Vec::new();
    let mut lineup: Vec<Vec<Entrant>> = named.iter().map(|_| Vec::new()).collect();
    for (number, one) in named.iter().enumerate() {
        match &one.target {
            Target::File(file) => files.push((number, file)),
            Target::Folder(project) => {
                let programs = &roles[number].programs;
                let modules = modules_of(project, programs, languages, limits, jobs).with_context(|| {
                    format!("cannot find the programs in {}; name them, or choose with --main", project.top.display())
                })?;
                files.extend(programs.iter().filter(|file| !modules.contains(file)).map(|file| (number, file)));
            }
            Target::Command(tool) => {
                let command = Command::new(tool, &one.arguments);
                let scripts = one.files().into_iter().filter(|file| is_a_program(file, languages));
                let stamps = scripts.map(|script| Stamp::of(&script)).collect();
                let name = command.line();
                let program = Program { stamps, ..Program::new(Start::InPlace(command), limits) };
                lineup[number].push(Entrant::ready(name, program, limits));
            }
        }
    }

    let build = |&(number, file): &(usize, &PathBuf)| Entrant::built(&builder(number), file, &roles[number].parts);
    for (&(number, _), entrants) in files.iter().zip(batch::map(&files, jobs, build)?) {
        lineup[number].extend(entrants);
    }

    for (one, entrants) in named.iter().zip(&mut lineup) {
        if let Some(project) = one.project() {
            if !project.is_chosen {
                drop_needless_build_files(entrants);
                leave_to_build_files(entrants, languages);
            }
            ensure!(!entrants.is_empty(), "nothing in {} builds a program", project.top.display());
        }
        if let Some(label) = &one.label {
            *entrants = vec![Entrant { name: label.clone(), ..the_only(take(entrants))? }];
        }
    }
    Ok(lineup)
}

/// For where one program is wanted.
pub fn the_only(mut entrants: Vec<Entrant>) -> Result<Entrant> {
    let names = list(entrants.iter().map(|entrant| entrant.name.clone()));
    ensure!(entrants.len() == 1, "one program is wanted, but there are several: {names}. Choose one with --main");
    Ok(entrants.remove(0))
}

/// The scripts that read and print nothing, unless there is nothing else. They are tried in a copy of the folder,
/// since such a script may well be one that cleans it.
fn modules_of(
    project: &Project,
    programs: &[PathBuf],
    languages: &Languages,
    limits: Limits,
    jobs: usize,
) -> Result<Vec<PathBuf>> {
    let is_script = |file: &&PathBuf| languages.of(file).is_none_or(|language| language.is_script());
    let scripts: Vec<&PathBuf> = programs.iter().filter(is_script).collect();
    if project.is_chosen || programs.len() == 1 || scripts.is_empty() {
        return Ok(Vec::new());
    }
    let owner =
        Student { name: String::new(), id: None, feedback_prefix: None, work: Work::Entry(project.top.clone()) };
    let Submission { copies, project: copy, .. } = &owner.submission(&[], languages, None)?;
    let builder = Builder { languages, limits, project: Some(copy), copies: Some(copies), arguments: &[] };
    let if_a_module = |&script: &&PathBuf| {
        // The last one starts in the top folder.
        let entrant = Entrant::built(&builder, &copy.top.join(script.strip_prefix(&project.top).ok()?), &[]).pop()?;
        entrant.is_a_module().then(|| script.clone())
    };
    let modules: Vec<PathBuf> = batch::map(&scripts, jobs, if_a_module)?.into_iter().flatten().collect();
    Ok(if modules.len() == programs.len() { Vec::new() } else { modules })
}

/// A `Makefile` or the like stands for the compiled sources and the executables in its folder. If it fails, it stands
/// only for those that fail too.
fn leave_to_build_files(entrants: &mut Vec<Entrant>, languages: &Languages) {
    let mut build_files = Vec::new();
    for entrant in entrants.iter().filter(|entrant| entrant.is_from_a_build_file()) {
        let folder = entrant.origin.as_ref().map(|origin| origin.main.with_file_name(""));
        build_files.extend(folder.map(|folder| (folder, entrant.player().is_some())));
    }
    entrants.retain(|entrant| {
        let Some(origin) = &entrant.origin else { return true };
        let stands_alone = languages.of(&origin.main).is_some_and(|it| it.is_script() || it.is_build_tool());
        let stands_for_it = |(folder, works): &(PathBuf, bool)| {
            origin.main.starts_with(folder) && (*works || entrant.player().is_none())
        };
        stands_alone || !build_files.iter().any(stands_for_it)
    });
}

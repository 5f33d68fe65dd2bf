//! From what a user names for `judge` to its entrants.

use super::build::Workshop;
use super::entrant::{without_modules, Entrant};
use super::find::command::is_a_program;
use super::find::named::{Named, Target};
use super::languages::Languages;
use super::run::batch;
use super::run::program::{Command, Limits, Program, Start};
use super::run::stamp::Stamp;
use crate::text::list;
use anyhow::{ensure, Result};
use std::mem::take;
use std::path::{Path, PathBuf};

/// The entrants that come of each of `named`. Only a folder can have several.
pub fn lineup(named: &[Named], languages: &Languages, limits: Limits, jobs: usize) -> Result<Vec<Vec<Entrant>>> {
    let mut files: Vec<(usize, &PathBuf)> = Vec::new();
    let mut lineup: Vec<Vec<Entrant>> = named.iter().map(|_| Vec::new()).collect();
    for (number, one) in named.iter().enumerate() {
        match &one.target {
            Target::File(file) => files.push((number, file)),
            Target::Folder(project) => files.extend(project.programs.iter().map(|file| (number, file))),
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

    let build = |&(number, file): &(usize, &PathBuf)| {
        let Named { arguments, .. } = &named[number];
        Entrant::built(&Workshop { languages, limits, project: named[number].project(), copies: None, arguments }, file)
    };
    for (&(number, _), entrants) in files.iter().zip(batch::map(&files, jobs, build)?) {
        lineup[number].extend(entrants);
    }

    for (one, entrants) in named.iter().zip(&mut lineup) {
        if let Some(project) = one.project() {
            if !project.is_chosen {
                leave_to_build_files(entrants, languages);
                *entrants = without_modules(take(entrants), jobs)?;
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

/// A `Makefile` or the like stands for the compiled sources and the executables in its folder. Scripts stay.
fn leave_to_build_files(entrants: &mut Vec<Entrant>, languages: &Languages) {
    let origins = entrants.iter().filter_map(|entrant| entrant.origin.as_ref());
    let build_files = origins.filter(|origin| origin.language().is_build_tool());
    let folders: Vec<PathBuf> = build_files.filter_map(|origin| origin.main.parent().map(Path::to_path_buf)).collect();
    entrants.retain(|entrant| {
        let Some(origin) = &entrant.origin else { return true };
        let stands_alone = languages.of(&origin.main).is_some_and(|it| it.is_script() || it.is_build_tool());
        stands_alone || !folders.iter().any(|folder| origin.main.starts_with(folder))
    });
}

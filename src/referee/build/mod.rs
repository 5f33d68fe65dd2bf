//! From the files that were found to something that runs, by the table of languages.

mod compile;
mod place;

use super::find::source::SourceFile;
use super::find::{Found, Home, Sources};
use super::languages::template::Fillings;
use super::languages::Language;
use super::run::copies::{Copies, OwnFolder};
use super::run::os;
use super::run::outcome::Ending;
use super::run::program::{Command, Limits, Program, Start};
use anyhow::{anyhow, bail, ensure, Result};
use compile::{compile, run_tool, Compiled, COMPILER_LIMITS};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub use compile::{BuildFailure, CompileError};

/// With less room than this on the disk, a failed build says nothing about its source.
const ROOM_TO_BUILD_MIB: u64 = 64;

/// `arguments` go to a program that is built from sources.
pub fn build(found: Found, arguments: &[OsString], limits: Limits) -> Result<Program, BuildFailure> {
    let sources = match found {
        Found::Command(command) => return Ok(Program::new(Start::Alike(command), limits)),
        Found::Executable(home, name) => {
            let start = apart(home, move |copy| Ok(Command::new(copy.join(&name), &[])))?;
            return Ok(Program::new(start, limits));
        }
        Found::Sources(sources) => sources,
    };
    let language = sources.main.language;
    let built = build_sources(sources, arguments, limits);
    if let Err(BuildFailure::Source(error)) = &built {
        check_room(error)?;
        check_tools(language, limits)?;
    }
    built
}

fn build_sources(sources: Sources, arguments: &[OsString], limits: Limits) -> Result<Program, BuildFailure> {
    let language = sources.main.language;
    let run = language.run.with_tool_chosen()?;
    let Compiled { folder, fillings, compiler } = compile_the_fewest(&sources, limits)?;
    let tool = match &compiler {
        Some(compiler) if run.starts_a_product() => compiler.gist(),
        _ => run.gist(),
    };
    let start = match sources.home {
        Some(home) => {
            let original = home.folder.path();
            apart(home, move |copy| run.fill(&moved(&fillings, &original, copy)))?
        }
        None => {
            let mut command = run.fill(&fillings)?;
            command.arguments.extend_from_slice(arguments);
            Start::Alike(command)
        }
    };
    Ok(Program {
        start,
        limits,
        runtime_mib: language.runtime_mib.unwrap_or(0),
        out_of_memory: language.out_of_memory.clone(),
        built_by: Some(format!("{}: {tool}", language.name)),
        _folder: Some(folder),
    })
}

/// Has each run start in its own copy of `home`.
fn apart(home: Home, command_in: impl Fn(&Path) -> Result<Command> + Send + Sync + 'static) -> Result<Start> {
    let Home { folder, start } = home;
    let starting_there = move |copy: &Path| Ok(Command { folder: Some(copy.join(&start)), ..command_in(copy)? });
    Ok(Start::Apart(Copies::new(folder, Box::new(starting_there))?))
}

/// The same fillings, with each path under `original` leading to its copy.
fn moved(fillings: &Fillings, original: &Path, copy: &Path) -> Fillings {
    let mut fillings = fillings.clone();
    for value in fillings.values_mut().flatten() {
        if let Ok(name) = Path::new(value).strip_prefix(original) {
            *value = PathBuf::from_iter(copy.iter().chain(name)).into();
        }
    }
    fillings
}

/// Compiles the main source alone, and then with more and more others until that works. So a file that the program
/// does not need cannot break it, or change what it means.
fn compile_the_fewest(sources: &Sources, limits: Limits) -> Result<Compiled, BuildFailure> {
    let compile_with = |others: &[SourceFile]| compile(sources, others, limits);
    let mut outcome = compile_with(&[]);
    if !sources.main.language.links() || refusal(&outcome).is_none() {
        return outcome;
    }
    if !sources.imports.is_empty() {
        outcome = compile_with(&sources.imports);
    }

    let mut tried = paths(&sources.imports);
    for spares in &sources.spares {
        if refusal(&outcome).is_none() {
            break;
        }
        let read = spares.iter().filter_map(|path| SourceFile::read(path, sources.main.language).ok());
        let mut others = sources.imports.clone();
        others.extend(read.filter(|spare| !sources.imports.iter().any(|import| import.path == spare.path)));
        others.retain(|other| !other.has_main());
        if others.is_empty() || paths(&others) == tried {
            continue;
        }
        tried = paths(&others);

        let wider = compile_with(&others);
        // A scrap that does not compile may be lying among the parts.
        if let Some(error) = refusal(&wider) {
            others.retain(|other| !error.blames(&other.path));
            if !others.is_empty() && others.len() < tried.len() {
                if let Ok(compiled) = compile_with(&others) {
                    return Ok(compiled);
                }
            }
        }
        // Outside a student's own folder the spares may be anyone's, so their errors are not shown.
        if wider.is_ok() || sources.home.is_some() {
            outcome = wider;
        }
    }
    outcome
}

fn paths(sources: &[SourceFile]) -> Vec<PathBuf> {
    sources.iter().map(|source| source.path.clone()).collect()
}

/// The error of a compiler that came to its own end, and not to a limit.
fn refusal(outcome: &Result<Compiled, BuildFailure>) -> Option<&CompileError> {
    match outcome {
        Err(BuildFailure::Source(error)) if error.is_refusal => Some(error),
        _ => None,
    }
}

fn check_room(error: &CompileError) -> Result<()> {
    let folder = env::temp_dir();
    match os::free_mib(&folder) {
        Some(free) if free < ROOM_TO_BUILD_MIB => {
            bail!("the build failed with only {free} MiB free in {}: {}", folder.display(), error.gist())
        }
        _ => Ok(()),
    }
}

/// Fails if the language's sample, which is right, does not build and run on this machine.
pub fn check_tools(language: &Language, limits: Limits) -> Result<()> {
    let trouble = language.trouble.get_or_init(|| try_sample(language, limits).err().map(|error| format!("{error:#}")));
    match trouble {
        Some(trouble) => Err(anyhow!("even an empty {} program fails on this machine: {trouble}", language.name)),
        None => Ok(()),
    }
}

fn try_sample(language: &Language, limits: Limits) -> Result<()> {
    let Some(sample) = &language.sample else { return Ok(()) };
    let folder = OwnFolder::new()?;
    let path = folder.path().join("sample").with_extension(&language.extensions[0]);
    fs::write(&path, sample)?;
    let home = Some(Home { folder, start: PathBuf::new() });
    let sources = Sources { home, ..Sources::around(SourceFile::read(&path, language)?) };
    let program = match build_sources(sources, &[], Limits { time: COMPILER_LIMITS.time, ..limits }) {
        Ok(program) => program,
        Err(BuildFailure::Source(error)) => bail!("{}", error.gist()),
        Err(BuildFailure::Machine(error)) => return Err(error),
    };
    let (run, message) = run_tool(&program)?;
    if let Ending::Exited(status) = run.ending {
        let first_line = message.lines().find(|line| !line.is_empty());
        ensure!(status.success(), "{}", first_line.unwrap_or(&status.to_string()));
    }
    Ok(())
}

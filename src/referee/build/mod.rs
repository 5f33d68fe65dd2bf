//! From a source file to a program, built in a temporary folder.

use crate::referee::find::source::SourceFile;
use crate::referee::languages::Language;
use crate::referee::run::os::{self, Process};
use crate::referee::run::program::{Ending, Limits, Program, Run};
use crate::text::plain_path;
use anyhow::{anyhow, ensure, Context, Result};
use std::ffi::OsString;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};
use tempfile::TempDir;

const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory_mib: if cfg!(target_os = "linux") { Some(2048) } else { None } };
/// With less room than this on the disk, a failed build says nothing about its source.
const ROOM_TO_BUILD_MIB: u64 = 64;
/// How many folders above its own a copied source can still reach with `..`.
const FOLDERS_ABOVE: usize = 2;

/// Why a source got the verdict `CE`.
#[derive(Clone, Debug)]
pub struct CompileError {
    pub reason: String,
    pub command: String,
    /// What the compiler wrote.
    pub message: String,
    /// Whether the compiler came to its own end, and not to a limit.
    is_refusal: bool,
}

impl CompileError {
    /// The line of the message that says most.
    pub fn gist(&self) -> &str {
        let lines = || self.message.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let named =
            lines().find(|line| ["error:", "error[", "Error:", "undefined"].iter().any(|word| line.contains(word)));
        named.or(lines().next()).unwrap_or(&self.reason)
    }
}

pub enum BuildFailure {
    Source(CompileError),
    /// The source is not to blame, as when the compiler is missing.
    Machine(anyhow::Error),
}

impl From<anyhow::Error> for BuildFailure {
    fn from(error: anyhow::Error) -> BuildFailure {
        BuildFailure::Machine(error)
    }
}

pub fn build(path: &Path, language: &Language, limits: Limits) -> Result<Program, BuildFailure> {
    let built = build_with_modules(&SourceFile::read(path, language)?, limits);
    if let Err(BuildFailure::Source(error)) = &built {
        let folder = env::temp_dir();
        if let Some(free) = os::free_mib(&folder).filter(|&free| free < ROOM_TO_BUILD_MIB) {
            let (folder, gist) = (folder.display(), error.gist());
            return Err(anyhow!("the build failed with only {free} MiB free in {folder}: {gist}").into());
        }
        check_tools(language, limits)?;
    }
    built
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
    let folder = temporary_folder()?;
    let path = folder.path().join("sample").with_extension(&language.extensions[0]);
    fs::write(&path, sample)?;
    let program = match compile(&[SourceFile::read(&path, language)?], Limits { time: COMPILER_LIMITS.time, ..limits })
    {
        Ok(program) => program,
        Err(BuildFailure::Source(error)) => return Err(anyhow!("{}", error.gist())),
        Err(BuildFailure::Machine(error)) => return Err(error),
    };
    let (run, message) = run_tool(&program)?;
    if let Ending::Exited(status) = run.ending {
        ensure!(status.success(), "{}", message.lines().find(|line| !line.is_empty()).unwrap_or(&status.to_string()));
    }
    Ok(())
}

/// A source is built alone if it can be, so that the files near it cannot change what it means.
fn build_with_modules(main: &SourceFile, limits: Limits) -> Result<Program, BuildFailure> {
    let mut sources = vec![main.clone()];
    let mut built = compile_or_repair(&sources, limits);
    if !main.language.links() || !is_refused(&built) {
        return built;
    }
    sources.extend(main.imports());
    if sources.len() > 1 {
        built = compile_or_repair(&sources, limits);
    }
    if !is_refused(&built) {
        return built;
    }
    // In C and Go a program need not name its other files. Those may as well be a classmate's, so their errors are
    // not shown.
    let mut parts = sources.split_off(1);
    let named = Vec::from_iter(parts.iter().map(|part| part.path.clone()));
    parts.extend(main.neighbours().into_iter().filter(|neighbour| !named.contains(&neighbour.path)));
    parts.retain(|part| !part.has_main());
    if parts.is_empty() || parts.iter().map(|part| &part.path).eq(&named) {
        return built;
    }
    compile_or_repair(&[sources, parts].concat(), limits).or(built)
}

fn is_refused(built: &Result<Program, BuildFailure>) -> bool {
    matches!(built, Err(BuildFailure::Source(error)) if error.is_refusal)
}

/// Several compilers read only UTF-8, and would refuse a program for the accents in its comments.
fn compile_or_repair(sources: &[SourceFile], limits: Limits) -> Result<Program, BuildFailure> {
    let built = compile(sources, limits);
    if !is_refused(&built) || sources.iter().all(|source| std::str::from_utf8(&source.bytes).is_ok()) {
        return built;
    }
    match compile(&Vec::from_iter(sources.iter().map(SourceFile::repaired)), limits) {
        Err(BuildFailure::Source(error)) if error.gist().contains(char::REPLACEMENT_CHARACTER) => built,
        repaired => repaired,
    }
}

/// The first source is the main one.
fn compile(sources: &[SourceFile], limits: Limits) -> Result<Program, BuildFailure> {
    let (main, language, folder) = (&sources[0], sources[0].language, temporary_folder()?);
    let mut files = Vec::new();
    for (number, source) in sources.iter().enumerate() {
        let placed = place(source, number, folder.path());
        files.push(placed.with_context(|| format!("cannot write in {}", env::temp_dir().display()))?);
    }
    // The main thread's frames are not all that lies on its stack.
    let stack_kib = (limits.stack_mib().min(1024) << 10) * 7 / 8;
    let needs = |blank| language.build.iter().chain([&language.run]).any(|command| command.has_blank(blank));
    let mut fillings = [
        ("source", files.iter().map(OsString::from).collect()),
        ("home", vec![std::path::absolute(main.home()).context("cannot find the current folder")?.into()]),
        ("build", vec![folder.path().into()]),
        ("class", Vec::from_iter(needs("class").then(|| main.java_classes().main.into()))),
        ("modules", Vec::from_iter(needs("modules").then(|| main.module_names().join(",").into()))),
        ("stack", vec![stack_kib.to_string().into()]),
        ("memory", Vec::from_iter(limits.memory_mib.map(|mib| mib.to_string().into()))),
    ];
    let compiler = language.build.as_ref().map(|build| build.fill(&fillings, COMPILER_LIMITS)).transpose()?;
    fillings[0].1.truncate(1);
    let program = language.run.fill(&fillings, limits)?;

    if let Some(mut compiler) = compiler {
        // Whatever a compiler leaves when it is killed goes with our folder.
        compiler.environment.push(("TMPDIR".into(), folder.path().into()));
        let (run, mut message) = run_tool(&compiler)?;
        if let Some((reason, is_refusal)) = compile_failure(&run) {
            // The user knows nothing of a copy.
            for (file, source) in files.iter().zip(sources) {
                message = message.replace(&*file.to_string_lossy(), &source.path.to_string_lossy());
            }
            return Err(BuildFailure::Source(CompileError {
                reason,
                command: compiler.command_line(),
                message,
                is_refusal,
            }));
        }
    }
    let tool = language.build.as_ref().filter(|_| language.run.starts_a_product()).unwrap_or(&language.run);
    Ok(Program {
        runtime_mib: language.runtime_mib.unwrap_or(0),
        out_of_memory: language.out_of_memory.clone(),
        built_by: Some(format!("{}: {}", language.name, tool.gist()?)),
        _folder: Some(Arc::new(folder)),
        ..program
    })
}

/// The reason, and whether it is the compiler's own refusal.
fn compile_failure(run: &Run) -> Option<(String, bool)> {
    Some(match run.ending {
        Ending::Exited(status) if status.success() => return None,
        Ending::Exited(_) => ("it did not compile".into(), true),
        Ending::OutOfMemory { mib } => (format!("the compiler was stopped when it held {mib} MiB"), false),
        _ => (format!("it did not compile within {} s", COMPILER_LIMITS.time.as_secs()), false),
    })
}

/// Runs it with no input, and returns all that it wrote.
fn run_tool(tool: &Program) -> Result<(Run, String)> {
    let mut process = Process::start_on(tool, b"").with_context(|| format!("cannot start {}", tool.path.display()))?;
    let mut output = Vec::new();
    // An error means that a limit was passed, and the run says which.
    let _ = process.by_ref().take(1 << 20).read_to_end(&mut output);
    let run = process.wait();
    ensure!(!matches!(run.ending, Ending::Interrupted), "it was interrupted");
    output.extend(run.stderr.to_bytes());
    Ok((run, String::from_utf8_lossy(&output).into_owned()))
}

fn temporary_folder() -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("tumble-").tempdir();
    folder.with_context(|| format!("cannot make a folder in {}", env::temp_dir().display()))
}

/// The file to give the compiler for a program's `number`th source: the source itself if that will do, or else a copy.
fn place(source: &SourceFile, number: usize, build: &Path) -> Result<PathBuf> {
    let (language, mut name) = (source.language, source.path.file_name().unwrap_or_default().to_owned());
    let (mut folder, mut real_home) = (build.join("source"), None);
    match &language.file {
        Some(file) if number == 0 || file.contains("{class}") => {
            name = file.replace("{class}", &source.java_classes().public).into();
        }
        Some(_) => {}
        None if source.is_as_saved && language.masks.is_none() => return Ok(plain_path(&source.path)),
        None => real_home = Some(fs::canonicalize(source.home())?),
    }
    if let Some(home) = &real_home {
        let top = home.ancestors().take(FOLDERS_ABOVE + 1).last().unwrap_or(home);
        folder = build.join(format!("source-{number}")).join(home.strip_prefix(top)?).components().collect();
    } else if folder.join(&name).exists() {
        folder.push(number.to_string());
    }
    fs::create_dir_all(&folder)?;
    // Files come before links, since writing to a link would change the author's file.
    fs::write(folder.join(&name), &source.bytes)?;
    for (mask, text) in language.masks.iter().flatten() {
        fs::write(folder.join(Path::new(mask).file_name().context("a mask has no name")?), text)?;
    }
    if let Some(home) = &real_home {
        link_surroundings(home, &folder)?;
    }
    Ok(folder.join(name))
}

/// Surrounds a copy with links to all that surrounds its original, so that it finds its headers, modules and data.
fn link_surroundings(real_home: &Path, home_of_copy: &Path) -> Result<()> {
    for (real, mirror) in real_home.ancestors().zip(home_of_copy.ancestors()).take(FOLDERS_ABOVE + 1) {
        for entry in real.read_dir().into_iter().flatten().flatten() {
            match os::symlink(entry.path(), mirror.join(entry.file_name())) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
                _ => {}
            }
        }
    }
    Ok(())
}

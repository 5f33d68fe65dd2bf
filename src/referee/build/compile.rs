//! One call of a compiler.

use super::place::place;
use super::refusal;
use crate::referee::find::source::SourceFile;
use crate::referee::find::Sources;
use crate::referee::languages::template::{Fillings, Template};
use crate::referee::run::copies::temporary_folder;
use crate::referee::run::interrupt::Interrupted;
use crate::referee::run::os::Process;
use crate::referee::run::outcome::{Ending, Run};
use crate::referee::run::program::{Limits, Program, Start};
use anyhow::{ensure, Context, Result};
use std::env;
use std::ffi::OsString;
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

pub const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory_mib: if cfg!(target_os = "linux") { Some(2048) } else { None } };
/// What a line of a compiler's message has in it if it tells of the error itself.
const SIGNS_OF_AN_ERROR: [&str; 5] = ["error:", "error[", "Error:", "undefined", "multiple definition"];

/// Why a source got the verdict `CE`.
pub struct CompileError {
    pub reason: String,
    pub command: String,
    /// What the compiler wrote.
    pub message: String,
    /// Whether the compiler came to its own end, and not to a limit.
    pub(super) is_refusal: bool,
    /// The sources in which it found errors.
    blamed: Vec<PathBuf>,
}

impl CompileError {
    /// The line of the message that says most.
    pub fn gist(&self) -> &str {
        let lines = || self.message.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        lines().find(|line| is_an_error(line)).or(lines().next()).unwrap_or(&self.reason)
    }

    pub(super) fn blames(&self, source: &Path) -> bool {
        self.blamed.iter().any(|blamed| blamed == source)
    }
}

fn is_an_error(line: &str) -> bool {
    SIGNS_OF_AN_ERROR.iter().any(|sign| line.contains(sign))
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

pub struct Compiled {
    pub folder: TempDir,
    /// For the command that runs it.
    pub fillings: Fillings,
    /// None if the language has no step before that.
    pub compiler: Option<Template>,
}

/// Compiles the main one of `sources` with these others.
pub fn compile(sources: &Sources, others: &[SourceFile], limits: Limits) -> Result<Compiled, BuildFailure> {
    let files: Vec<SourceFile> = [&sources.main].into_iter().chain(others).cloned().collect();
    let as_saved = compile_files(sources, &files, limits);
    if refusal(&as_saved).is_none() || files.iter().all(|file| std::str::from_utf8(&file.bytes).is_ok()) {
        return as_saved;
    }
    // Several compilers read only UTF-8, and would refuse a program for the accents in its comments.
    let repaired: Vec<SourceFile> = files.iter().map(SourceFile::repaired).collect();
    match compile_files(sources, &repaired, limits) {
        Err(BuildFailure::Source(error)) if error.gist().contains(char::REPLACEMENT_CHARACTER) => as_saved,
        outcome => outcome,
    }
}

/// The first file is the main one.
fn compile_files(sources: &Sources, files: &[SourceFile], limits: Limits) -> Result<Compiled, BuildFailure> {
    let folder = temporary_folder()?;
    let mut placed = Vec::new();
    for (number, file) in files.iter().enumerate() {
        let path = place(file, number, folder.path(), sources.home.is_some());
        placed.push(path.with_context(|| format!("cannot write in {}", env::temp_dir().display()))?);
    }
    let fillings = fillings(sources, &placed[0], folder.path(), limits)?;
    let Some(compiler) = &sources.main.language.build else { return Ok(Compiled { folder, fillings, compiler: None }) };
    let compiler = compiler.with_tool_chosen()?;

    let mut with_all = fillings.clone();
    with_all.insert("{source}", placed.iter().map(OsString::from).collect());
    let mut command = compiler.fill(&with_all)?;
    // Whatever a compiler leaves, even when it is killed, goes with our folder.
    command.settings.push(("TMPDIR".into(), folder.path().into()));
    if sources.home.is_some() {
        command.folder = Some(folder.path().into());
    }
    if !sources.header_folders.is_empty() && !command.settings.iter().any(|(name, _)| name == "CPATH") {
        // Every compiler of C reads this, so it works with any entry in the table.
        let path = env::join_paths(&sources.header_folders).context("a folder of headers has a `:` in its name")?;
        command.settings.push(("CPATH".into(), path));
    }

    let line = command.line();
    let (run, mut message) = run_tool(&Program::new(Start::Alike(command), COMPILER_LIMITS))?;
    let reason = match run.ending {
        Ending::Exited(status) if status.success() => {
            return Ok(Compiled { folder, fillings, compiler: Some(compiler) })
        }
        Ending::Exited(_) => "it did not compile".into(),
        Ending::OutOfMemory { mib } => format!("the compiler was stopped when it held {mib} MiB"),
        _ => format!("it did not compile within {} s", COMPILER_LIMITS.time.as_secs()),
    };

    // The reader knows nothing of our copies and folders.
    let mut blamed = Vec::new();
    for (path, file) in placed.iter().zip(files) {
        let path = path.to_string_lossy();
        if message.lines().any(|line| line.starts_with(&*path) && is_an_error(line)) {
            blamed.push(file.path.clone());
        }
        message = message.replace(&*path, &file.path.to_string_lossy());
    }
    let tidy = |text: String| {
        let text = text.replace(&*folder.path().to_string_lossy(), "build");
        match &sources.home {
            Some(home) => text.replace(&home.folder.prefix(), ""),
            None => text,
        }
    };
    let is_refusal = matches!(run.ending, Ending::Exited(_));
    Err(BuildFailure::Source(CompileError { reason, command: tidy(line), message: tidy(message), is_refusal, blamed }))
}

fn fillings(sources: &Sources, placed_main: &Path, build: &Path, limits: Limits) -> Result<Fillings> {
    let Sources { main, imports, home, .. } = sources;
    // Among other people's files, an import that has a `main` may be a classmate's program.
    let modules = imports.iter().filter(|import| home.is_some() || !import.has_main());
    let modules: Vec<String> = modules.map(SourceFile::module_name).collect();
    let class = if main.language.has_blank("{class}") { main.java_classes().main } else { String::new() };
    // The main thread's frames are not all that lies on its stack.
    let stack_kib = (limits.stack_mib().min(1024) << 10) * 7 / 8;
    Ok(Fillings::from([
        ("{source}", vec![placed_main.into()]),
        ("{home}", vec![path::absolute(main.home()).context("cannot find the current folder")?.into()]),
        ("{build}", vec![build.into()]),
        ("{class}", vec![class.into()]),
        ("{modules}", vec![modules.join(",").into()]),
        ("{stack}", vec![stack_kib.to_string().into()]),
        ("{memory}", limits.memory_mib.iter().map(|mib| mib.to_string().into()).collect()),
    ]))
}

/// Runs it with no input, and returns all that it wrote.
pub fn run_tool(tool: &Program) -> Result<(Run, String)> {
    let mut process = Process::start_on(tool, b"")?;
    let mut output = Vec::new();
    // An error means that a limit was passed, and the run says which.
    let _ = process.by_ref().take(1 << 20).read_to_end(&mut output);
    let run = process.wait();
    ensure!(!matches!(run.ending, Ending::Interrupted), Interrupted);
    output.extend(run.stderr.to_bytes());
    Ok((run, String::from_utf8_lossy(&output).into_owned()))
}

//! Writes to files and standard streams, with errors that name them.

use super::exit::Exit;
use crate::referee::find::fingerprint::fingerprint;
use crate::referee::find::kind::may_be_code;
use crate::referee::languages::Languages;
use crate::referee::run::interrupt;
use crate::referee::run::os::has_other_names;
use anstream::AutoStream;
use anyhow::{anyhow, ensure, Context, Result};
use atomic_write_file::AtomicWriteFile;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use same_file::Handle;
use std::collections::HashMap;
use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The error for a closed stdout, as under `| head`. The reader has all that it wants, so this is no failure.
#[derive(Debug)]
pub struct StdoutClosed;

impl Display for StdoutClosed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("standard output was closed")
    }
}

pub fn output_error(error: io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::BrokenPipe => anyhow!(StdoutClosed),
        _ => anyhow!("cannot write to standard output: {error}"),
    }
}

/// A stream whose reader may stop reading. If it is blocked after an interrupt, the rest of its output is dropped.
struct Outlet {
    is_abandoned: AtomicBool,
}

static STDOUT: Outlet = Outlet::new();
static STDERR: Outlet = Outlet::new();

impl Outlet {
    const fn new() -> Outlet {
        Outlet { is_abandoned: AtomicBool::new(false) }
    }

    fn write(&self, write: impl FnOnce() -> io::Result<()> + Send + 'static) -> io::Result<()> {
        if self.is_abandoned.load(Ordering::Relaxed) {
            return Ok(());
        }
        interrupt::unless_stuck(write).unwrap_or_else(|| {
            self.is_abandoned.store(true, Ordering::Relaxed);
            Ok(())
        })
    }
}

fn write_out(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(bytes).and_then(|()| stream.flush())
}

/// Writes to stdout, in colour only on a terminal.
pub fn print(text: impl Display) -> Result<Exit> {
    let text = text.to_string();
    STDOUT.write(move || write_out(AutoStream::auto(io::stdout().lock()), text.as_bytes())).map_err(output_error)?;
    Ok(Exit::Done)
}

/// Writes to stdout, byte for byte.
pub fn print_raw(bytes: Vec<u8>) -> Result<()> {
    STDOUT.write(move || write_out(io::stdout(), &bytes)).map_err(output_error)
}

/// Prints a report, or sends it to stderr if stdout is taken by data.
pub fn report(stdout_is_taken: bool, text: impl Display) -> Result<Exit> {
    if stdout_is_taken {
        note(text);
        return Ok(Exit::Done);
    }
    print(text)
}

/// Returns `outcome`, but turns a closed stdout into [`Exit::Failed`] if something has `failed` already.
pub fn fail_despite_closed_stdout(failed: bool, outcome: Result<Exit>) -> Result<Exit> {
    match outcome {
        Err(error) if failed && error.is::<StdoutClosed>() => Ok(Exit::Failed),
        outcome => outcome,
    }
}

/// Writes to stderr. An error is ignored, since there is nowhere left to report it.
pub fn note(text: impl Display) {
    let text = text.to_string();
    let _ = STDERR.write(move || write_out(AutoStream::auto(io::stderr().lock()), text.as_bytes()));
}

/// Shows a progress bar on stderr, if that is a terminal. The bar vanishes when it is dropped.
pub fn progress(total: u64, unit: &str) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template(&format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"))?;
    let bar = ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    Ok(bar)
}

/// Shows a spinner in the same way, for work whose length is not known.
pub fn spinner(message: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// Returns whether a path is `-`, which stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// Fails if one of the `written` files is also one that is `read`. It also fails for any existing file of code, since a
/// program may include or import that without naming it on the command line.
pub fn refuse_overwriting(
    read: impl IntoIterator<Item = impl AsRef<Path>>,
    written: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let refusal = |output: &Path| {
        anyhow!("{} is the input too, or a program; name another file for the output", output.display())
    };
    let mut outputs = HashMap::new();
    for output in written {
        let output = output.as_ref();
        let Some(identity) = identity(regular_file(output)) else { continue };
        ensure!(!may_be_code(&fs::canonicalize(output)?, Languages::built_in()), refusal(output));
        outputs.insert(identity, output.to_path_buf());
    }
    if outputs.is_empty() {
        return Ok(());
    }
    for input in read {
        let input = input.as_ref();
        let file = if is_dash(input) { Handle::stdin().ok() } else { regular_file(input) };
        if let Some(output) = identity(file).and_then(|identity| outputs.get(&identity)) {
            return Err(refusal(output));
        }
    }
    Ok(())
}

/// Returns a number that tells a file from all others, so that the file need not be kept open.
fn identity(file: Option<Handle>) -> Option<u64> {
    Some(fingerprint(file?))
}

/// Opens a path only if it is a regular file, since opening a pipe can block.
fn regular_file(path: &Path) -> Option<Handle> {
    if is_dash(path) || !path.is_file() {
        return None;
    }
    Handle::from_path(path).ok()
}

/// Fails if an existing file may not be written. Renaming a new file over it would not check its permissions.
fn ensure_writable(path: &Path) -> io::Result<()> {
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    File::options().append(true).open(path).map(drop)
}

/// Writes a file whole or not at all. The path `-` is standard output.
pub fn save(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let content = content.as_ref().to_vec();
    if is_stdout(path) {
        return print_raw(content);
    }
    let written = if leads_to(path, "/dev/stderr", Handle::stderr) {
        STDERR.write(move || write_out(io::stderr(), &content))
    } else if (path.exists() && !path.is_file()) || is_descriptor(path) {
        // A device, a pipe or an open descriptor cannot be replaced, so it is appended to.
        let path = path.to_path_buf();
        Outlet::new().write(move || write_out(File::options().append(true).open(path)?, &content))
    } else {
        replace(path, &content)
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Returns whether saving to a path would write to standard output.
pub fn is_stdout(path: &Path) -> bool {
    is_dash(path) || leads_to(path, "/dev/stdout", Handle::stdout) || (is_descriptor(path) && path.ends_with("1"))
}

fn leads_to(path: &Path, name: &str, stream: fn() -> io::Result<Handle>) -> bool {
    path == Path::new(name) || regular_file(path).is_some_and(|file| stream().is_ok_and(|stream| stream == file))
}

fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| fs::canonicalize(folder).ok());
    folder.is_some_and(|folder| fs::canonicalize("/dev/fd").is_ok_and(|descriptors| descriptors == folder))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    if path.exists() {
        ensure_writable(path)?;
    }
    // A hard link, or a symbolic link to a file that does not exist yet, is written through. Renaming a new file over
    // either would break the link.
    if fs::metadata(path).map_or(path.is_symlink(), |file| has_other_names(&file)) {
        return fs::write(path, content);
    }
    let mut file = AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))?;
    file.write_all(content)?;
    file.commit()
}

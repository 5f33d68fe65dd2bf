//! Files and standard streams, with errors that name them.

use super::Exit;
use crate::problems::input::error::Error;
use crate::referee::os::{STDIN_PATH, STDOUT_PATH};
use crate::text::{printable, BAD, GOOD};
use anstream::AutoStream;
use anyhow::{anyhow, ensure, Context, Result};
use atomic_write_file::AtomicWriteFile;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

/// Whoever was reading our output has all that they want.
#[derive(Debug)]
pub struct StdoutClosed;

impl Display for StdoutClosed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("standard output was closed")
    }
}

fn output_error(error: io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::BrokenPipe => anyhow!(StdoutClosed),
        _ => anyhow!("cannot write to standard output: {error}"),
    }
}

/// Writes to stdout, in colour only on a terminal.
pub fn print(text: impl Display) -> Result<Exit> {
    let mut stdout = AutoStream::auto(io::stdout().lock());
    stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()).map_err(output_error)?;
    Ok(Exit::Done)
}

/// `outcome`, except that a closed stdout does not hide a failure that is already known.
pub fn keeping_failure(failed: bool, outcome: Result<Exit>) -> Result<Exit> {
    match outcome {
        Err(error) if failed && error.is::<StdoutClosed>() => Ok(Exit::Failed),
        outcome => outcome,
    }
}

/// Writes to stderr. If that fails there is nowhere left to say so.
pub fn note(text: impl Display) {
    let _ = AutoStream::auto(io::stderr().lock()).write_all(text.to_string().as_bytes());
}

/// A bar on stderr, if that is a terminal. It vanishes when dropped.
pub fn progress(total: u64, unit: &str) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template(&format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"))?;
    let bar = ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    Ok(bar)
}

/// A file to read, or standard input.
#[derive(Clone, clap::Args)]
pub struct Input {
    /// The file to read; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    pub path: PathBuf,
}

pub type Source = BufReader<Box<dyn Read>>;

impl Input {
    pub fn at(path: &Path) -> Input {
        Input { path: path.to_path_buf() }
    }

    fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn name(&self) -> String {
        if self.is_stdin() {
            "standard input".into()
        } else {
            printable(&self.path.display().to_string())
        }
    }

    pub fn open(&self) -> Result<Source> {
        let open = || -> io::Result<Source> {
            let mut source: Source =
                BufReader::new(if self.is_stdin() { Box::new(io::stdin()) } else { Box::new(File::open(&self.path)?) });
            // A directory opens, and fails only when it is read.
            if self.path.is_dir() && !self.is_stdin() {
                source.fill_buf()?;
            }
            Ok(source)
        };
        open().with_context(|| format!("cannot read {}", self.name()))
    }

    /// Reads it with `parse`, and puts its name on any error.
    pub fn read<T, E: Into<anyhow::Error>>(&self, parse: impl FnOnce(Source) -> Result<T, E>) -> Result<T> {
        parse(self.open()?).map_err(Into::into).with_context(|| self.name())
    }

    /// Runs a solver from `source` to stdout. The answers before an error are still written.
    pub fn solve<R>(&self, source: R, solve: impl FnOnce(R, &mut dyn Write) -> Result<(), Error>) -> Result<Exit> {
        let mut output = BufWriter::new(Watched { stdout: io::stdout().lock(), failed: false });
        let solved = solve(source, &mut output).and(output.flush().map_err(Error::Io));
        match solved {
            Ok(()) => Ok(Exit::Done),
            Err(Error::Io(error)) if output.get_ref().failed => Err(output_error(error)),
            Err(error) => Err(error).with_context(|| self.name()),
        }
    }

    /// Here a malformed file is a finding, not an error.
    pub fn validate(&self, validate: impl FnOnce(Source) -> Result<(), Error>) -> Result<Exit> {
        match validate(self.open()?) {
            Ok(()) => print(format_args!("{}: {GOOD}valid{GOOD:#}\n", self.name())),
            Err(Error::Io(error)) => Err(error).with_context(|| format!("cannot read {}", self.name())),
            Err(error) => {
                note(format_args!("{}: {BAD}invalid{BAD:#}: {error}\n", self.name()));
                Ok(Exit::Failed)
            }
        }
    }

    /// Refuses to let `output` replace this file.
    pub fn protect_from(&self, output: Option<&Path>) -> Result<()> {
        let input = if self.is_stdin() { Path::new(STDIN_PATH) } else { &self.path };
        let same = output.is_some_and(|output| is_same_file(input, output));
        ensure!(!same, "{} is the input too; name another file for the output", self.name());
        Ok(())
    }
}

/// Stdout that remembers a failure, to tell it from a failure to read.
struct Watched<W> {
    stdout: W,
    failed: bool,
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout.write(bytes).inspect_err(|_| self.failed = true)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush().inspect_err(|_| self.failed = true)
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    let real = |path| fs::canonicalize(path).ok().filter(|path| path.is_file());
    real(a).is_some_and(|a| Some(a) == real(b))
}

/// Writes a file whole or not at all.
pub fn save(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        if is_same_file(path, Path::new(STDOUT_PATH)) {
            return io::stdout().write_all(content.as_ref());
        }
        // A device or a pipe cannot be replaced, and a link should stay a link.
        if path.exists() && !path.is_file() {
            return fs::write(path, content);
        }
        let mut file = AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))?;
        file.write_all(content.as_ref())?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

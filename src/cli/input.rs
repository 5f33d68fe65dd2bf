//! Reading files and standard input, with errors that name them.

use super::exit::Exit;
use super::files::output_error;
use crate::problems::input::error::Error;
use crate::referee::run::os::sparing_stdin;
use crate::text::printable;
use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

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

    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn name(&self) -> String {
        if self.is_stdin() {
            "standard input".into()
        } else {
            printable(&self.path.display().to_string())
        }
    }

    /// Its bytes, as they are.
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

    /// Its text, in UTF-8.
    pub fn text(&self) -> Result<Source> {
        Ok(BufReader::with_capacity(1 << 16, decoded(self.open()?)))
    }

    /// Reads its text with `parse`, and puts its name on any error.
    pub fn read<T, E: Into<anyhow::Error>>(&self, parse: impl FnOnce(Source) -> Result<T, E>) -> Result<T> {
        parse(self.text()?).map_err(Into::into).with_context(|| self.name())
    }

    /// Runs a solver from `source` to stdout. The answers before an error are still written.
    pub fn solve<R>(&self, source: R, solve: impl FnOnce(R, &mut dyn Write) -> Result<(), Error>) -> Result<Exit> {
        let mut output = BufWriter::new(TrackedStdout { stdout: io::stdout().lock(), failed: false });
        let solved = solve(source, &mut output).and(output.flush().map_err(Error::Io));
        match solved {
            Ok(()) => Ok(Exit::Done),
            Err(Error::Io(error)) if output.get_ref().failed => Err(output_error(error)),
            Err(error) => Err(error).with_context(|| self.name()),
        }
    }
}

fn decoded(bytes: impl Read + 'static) -> Box<dyn Read> {
    Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

/// The text of standard input, for a program that must reply to each line before the next one comes.
pub fn dialogue() -> Result<Source> {
    let mut stdin = sparing_stdin()?;
    // The decoder waits for three bytes, and a judge's first line is two.
    let is_judge = stdin.fill_buf().context("cannot read standard input")?.is_ascii();
    Ok(BufReader::with_capacity(1, if is_judge { Box::new(stdin) } else { decoded(stdin) }))
}

/// Stdout that remembers a failure, to tell it from a failure to read.
struct TrackedStdout<W> {
    stdout: W,
    failed: bool,
}

impl<W: Write> Write for TrackedStdout<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout.write(bytes).inspect_err(|_| self.failed = true)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush().inspect_err(|_| self.failed = true)
    }
}

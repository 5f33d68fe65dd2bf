//! Reads a command's input from a file or from standard input, and names that input in every error.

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

/// Names a file to read, or standard input.
#[derive(Clone, clap::Args)]
pub struct Input {
    /// Read this file; `-` means standard input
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

    /// Opens the input as raw bytes, without decoding them.
    pub fn open(&self) -> Result<Source> {
        let open = || -> io::Result<Source> {
            let mut source: Source =
                BufReader::new(if self.is_stdin() { Box::new(io::stdin()) } else { Box::new(File::open(&self.path)?) });
            // Opening a directory succeeds and only reading it fails, so read now to report the
            // error here.
            if self.path.is_dir() && !self.is_stdin() {
                source.fill_buf()?;
            }
            Ok(source)
        };
        open().with_context(|| format!("cannot read {}", self.name()))
    }

    /// Opens the input as UTF-8 text. A byte-order mark is removed, and UTF-16 that has one is
    /// converted.
    pub fn text(&self) -> Result<Source> {
        Ok(BufReader::with_capacity(1 << 16, decoded(self.open()?)))
    }

    /// Parses the input's text with `parse`, and adds the input's name to any error.
    pub fn read<T, E: Into<anyhow::Error>>(&self, parse: impl FnOnce(Source) -> Result<T, E>) -> Result<T> {
        parse(self.text()?).map_err(Into::into).with_context(|| self.name())
    }

    /// Runs `solve` on `source`, and writes its answers to stdout. If the input has an error, the
    /// answers before that error are still written.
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

/// Opens standard input as text for an interactive program, which must reply to each line before
/// the next one arrives.
pub fn dialogue() -> Result<Source> {
    let mut stdin = sparing_stdin()?;
    // ASCII input bypasses the decoder. The decoder waits for three bytes to look for a byte-order
    // mark, and would hang on a judge's first line, which has only two.
    let is_judge = stdin.fill_buf().context("cannot read standard input")?.is_ascii();
    Ok(BufReader::with_capacity(1, if is_judge { Box::new(stdin) } else { decoded(stdin) }))
}

/// Wraps stdout and remembers whether a write failed. A solver reports failed reads and failed
/// writes as the same kind of error, and the two need different messages.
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

//! Implements the `validate` command of all three problems, which checks the format of input files.

use super::exit::Exit;
use super::files::{fail_despite_closed_stdout, note, print};
use super::input::{Input, Source};
use super::options::folders::inputs_at;
use crate::problems::input::error::Error;
use crate::text::{count, printable, BAD, GOOD};
use anyhow::{ensure, Context, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Validate {
    /// Check these files, or the input files in these folders; `-` means standard input
    #[arg(value_name = "FILE", default_value = "-")]
    paths: Vec<PathBuf>,
}

impl Validate {
    /// Checks every file with `validate`, and reports each as valid or invalid. An invalid file is
    /// a result of the command rather than an error, and no bad file stops the others from being
    /// checked.
    pub fn run(&self, validate: impl Fn(Source) -> Result<(), Error>) -> Result<Exit> {
        let paths = self.paths.iter().map(|path| inputs_at(path)).collect::<Result<Vec<_>>>()?.concat();
        let mut invalid = 0;
        let mut unread = 0;
        let mut printed = Ok(Exit::Done);
        for input in paths.iter().map(|path| Input::at(path)) {
            let fault = input.open().and_then(|source| match validate(source) {
                Err(Error::Io(error)) => Err(error).with_context(|| format!("cannot read {}", input.name())),
                verdict => Ok(verdict.err()),
            });
            match fault {
                Ok(None) => {
                    printed = printed.and_then(|_| print(format_args!("{}: {GOOD}valid{GOOD:#}\n", input.name())))
                }
                Ok(Some(fault)) => {
                    invalid += 1;
                    note(format_args!("{}: {BAD}invalid{BAD:#}: {fault}\n", input.name()));
                }
                Err(error) if paths.len() == 1 => return Err(error),
                Err(error) => {
                    unread += 1;
                    note(format_args!("{}\n", printable(&format!("{error:#}"))));
                }
            }
        }
        let all = count(paths.len(), "file", "files");
        ensure!(unread == 0, "{unread} of {all} could not be read");
        if invalid > 0 && paths.len() > 1 {
            note(format_args!("Invalid: {invalid} of {all}.\n"));
        }
        fail_despite_closed_stdout(invalid > 0, printed.map(|done| if invalid > 0 { Exit::Failed } else { done }))
    }
}

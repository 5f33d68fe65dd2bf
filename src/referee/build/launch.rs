//! Turns a command of the table into one that can be started, in the user's folder or in a working copy.

use crate::referee::languages::template::{Template, Values};
use crate::referee::run::copies::{Copies, WorkingCopy, LARGEST_FILE_MIB};
use crate::referee::run::interrupt::Interrupted;
use crate::referee::run::os::Process;
use crate::referee::run::outcome::{Ending, Run};
use crate::referee::run::program::{Command, Limits, Program, Start};
use crate::referee::run::temp::cannot_write;
use anyhow::{ensure, Context, Result};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use walkdir::WalkDir;

pub const COMPILER_LIMITS: Limits = Limits {
    time: Duration::from_secs(120),
    memory_mib: if cfg!(target_os = "linux") { Some(2048) } else { None },
    ..Limits::CASE
};

/// A command whose paths are those of the master copy, if there is one.
pub struct Launch {
    pub template: Template,
    pub values: Values,
    /// The words that follow the template's own.
    pub arguments: Vec<OsString>,
    /// The folder to start in, if that is not the user's.
    pub folder: Option<PathBuf>,
    /// The folder that a compiler writes its output in.
    pub build: Option<PathBuf>,
    /// The files to put in a confined compiler's home before it starts.
    pub prepared_home: Option<PathBuf>,
}

impl Launch {
    pub fn new(template: Template, values: Values) -> Launch {
        Launch { template, values, arguments: Vec::new(), folder: None, build: None, prepared_home: None }
    }

    pub fn start(self, copies: Option<&Arc<Copies>>) -> Result<Start> {
        Ok(match copies {
            Some(copies) => Start::InCopy(Arc::clone(copies), Box::new(move |copy| self.command(Some(copy)))),
            None => Start::InPlace(self.command(None)?),
        })
    }

    /// Returns the command for one run. With a working copy, every path of the project leads into that copy.
    pub fn command(&self, copy: Option<&WorkingCopy>) -> Result<Command> {
        let moved = |path: &Path| copy.map_or(path.to_path_buf(), |copy| copy.path_of(path));
        let home = copy.and_then(WorkingCopy::home);
        if let Some((prepared, home)) = self.prepared_home.as_ref().zip(home.as_ref()) {
            copy_files(prepared, home).with_context(cannot_write)?;
        }
        let mut values = self.values.clone();
        for value in values.values_mut().flatten() {
            *value = moved(value.as_ref()).into();
        }
        values.entry("{classpath}").and_modify(|paths| *paths = vec![paths.join(OsStr::new(":"))]);
        values.insert("{temp}", home.iter().map(OsString::from).collect());

        let mut command = self.template.fill(&values)?;
        command.arguments.extend(self.arguments.iter().map(|word| moved(word.as_ref()).into()));
        command.folder = self.folder.as_deref().map(moved);
        command.largest_file_mib = copy.map(|_| LARGEST_FILE_MIB);
        command.confinement = copy.and_then(WorkingCopy::confinement);
        if let Some(confinement) = &mut command.confinement {
            confinement.writable.extend(self.build.clone());
        }
        // A compiler's temporary files go in one of tumble's folders, so that they are removed even if it is killed.
        for (name, folder) in [("HOME", home.as_ref()), ("TMPDIR", home.as_ref().or(self.build.as_ref()))] {
            command.environment.splice(..0, folder.map(|folder| (name.into(), folder.into())));
        }
        Ok(command)
    }
}

/// Runs a tool with no input, and returns the run with all that the tool wrote.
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

/// Copies the files below one folder to the same places below another. Links are left out.
fn copy_files(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let copy = to.join(entry.path().strip_prefix(from)?);
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

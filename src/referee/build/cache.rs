//! Fills a compiler's cache once for a whole class.
//!
//! A confined compiler starts with an empty home, so Go would compile its standard library again for every student.
//! The language's `prepare` command is run once instead, and each build gets its own copy of the files that it left.
//! No student's code is involved in making those, and no student can write to them.

use super::launch::{copy_files, run_tool, Launch, COMPILER_LIMITS};
use super::Builder;
use crate::referee::languages::template::{Template, Values};
use crate::referee::languages::Language;
use crate::referee::run::copies::Copies;
use crate::referee::run::program::{Program, Start};
use crate::referee::run::sandbox::Sandbox;
use crate::referee::run::temp::TempFolder;
use anyhow::{ensure, Context, Result};
use std::sync::{Arc, PoisonError};

impl Builder<'_> {
    /// Returns what the language's `prepare` command leaves in its home. If the command fails, the build goes ahead
    /// without that, and reports the trouble itself.
    pub(super) fn prepared_home(&self, language: &Language) -> Option<Arc<TempFolder>> {
        let sandbox = self.copies()?.sandbox.as_ref()?;
        let command = language.prepare.as_ref()?.with_tool_chosen().ok()?;
        let line = command.fill(&Values::new()).ok()?.line();
        // The lock is held while the command runs, so that other students wait for it and do not repeat it.
        let mut homes = sandbox.prepared_homes.lock().unwrap_or_else(PoisonError::into_inner);
        if !homes.contains_key(&line) {
            homes.insert(line.clone(), Arc::new(prepare(command, sandbox).ok()?));
        }
        homes.get(&line).cloned()
    }
}

fn prepare(command: Template, sandbox: &Arc<Sandbox>) -> Result<TempFolder> {
    let (copies, ()) = Copies::new(Some(Arc::clone(sandbox)), |_| Ok(()))?;
    let copy = copies.check_out()?;
    let launch = Launch { folder: Some(copies.master()), ..Launch::new(command, Values::new()) };
    let (run, message) = run_tool(&Program::new(Start::InPlace(launch.command(Some(&copy))?), COMPILER_LIMITS))?;
    ensure!(run.failure().is_none(), message);
    let kept = TempFolder::new()?;
    copy_files(&copy.home().context("the run had no home")?, kept.path())?;
    Ok(kept)
}

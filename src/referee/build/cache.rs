//! Gives a confined compiler a cache that is already filled.
//!
//! A confined compiler starts with an empty home, so Go would compile its standard library again for every program.
//! The language's `prepare` command is run once instead, and each build gets its own copy of the files that it left.
//! No judged code is involved in making those, and none can write to them. The command's home is kept in the user's
//! cache folder, so that the next time it has next to nothing to do.

use super::launch::{run_tool, Launch, COMPILER_LIMITS};
use super::Builder;
use crate::referee::languages::template::{Template, Values};
use crate::referee::languages::Language;
use crate::referee::run::copies::{make_link, Copies};
use crate::referee::run::program::{Program, Start};
use crate::referee::run::sandbox::Sandbox;
use anyhow::{ensure, Context, Result};
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, PoisonError};
use std::{env, fs};

impl Builder<'_> {
    /// Returns the home that the language's `prepare` command has filled. If the command fails, the build goes ahead
    /// without that, and reports the trouble itself.
    pub(super) fn prepared_home(&self, language: &Language) -> Option<PathBuf> {
        let sandbox = self.copies()?.sandbox.as_ref()?;
        let command = language.prepare.as_ref()?.with_tool_chosen().ok()?;
        let line = command.fill(&Values::new()).ok()?.line();
        // The lock is held while the command runs, so that other students wait for it and do not repeat it.
        let mut homes = sandbox.prepared_homes.lock().unwrap_or_else(PoisonError::into_inner);
        if !homes.contains_key(&line) {
            homes.insert(line.clone(), prepare(command, sandbox).ok()?);
        }
        homes.get(&line).cloned()
    }
}

fn prepare(template: Template, sandbox: &Arc<Sandbox>) -> Result<PathBuf> {
    let (copies, ()) = Copies::new(Some(Arc::clone(sandbox)), |_| Ok(()))?;
    let copy = copies.check_out()?;
    let launch = Launch { folder: Some(copies.master()), ..Launch::new(template, Values::new()) };
    let mut command = launch.command(Some(&copy))?;

    let home = kept_home(Path::new(&command.path))?;
    fs::create_dir_all(&home)?;
    for (name, target) in sandbox.home_links.iter().filter(|(name, _)| !home.join(name).is_symlink()) {
        make_link(target, &home.join(name))?;
    }
    command.environment.push(("HOME".into(), home.clone().into()));
    command.confinement.as_mut().context("the run is not confined")?.writable.push(home.clone());
    let (run, message) = run_tool(&Program::new(Start::InPlace(command), COMPILER_LIMITS))?;
    ensure!(run.failure().is_none(), message);
    Ok(home)
}

/// Returns a tool's own folder in the user's cache, such as `~/.cache/tumble/go`.
fn kept_home(tool: &Path) -> Result<PathBuf> {
    let cache = match env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()) {
        Some(folder) => path::absolute(folder)?,
        None => env::home_dir().context("the user has no home")?.join(".cache"),
    };
    Ok(cache.join("tumble").join(tool.file_name().context("the tool has no name")?))
}

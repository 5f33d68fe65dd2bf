//! Tells a broken machine from a broken program, by trying a program that is known to be right.

use super::error::BuildFailure;
use super::launch::{run_tool, COMPILER_LIMITS};
use super::plan::Plan;
use super::{Builder, Site};
use crate::referee::find::student::Work;
use crate::referee::find::submission::Submission;
use crate::referee::languages::{Language, Languages};
use crate::referee::run::obstacle::Obstacle;
use crate::referee::run::outcome::Ending;
use crate::referee::run::program::Limits;
use crate::referee::run::sandbox::Sandbox;
use crate::referee::run::temp::{cannot_write, TempFolder};
use crate::text::typed_word;
use anyhow::{bail, ensure, Context, Result};
use std::fs;
use std::path::Path;
use std::sync::Arc;

/// A language's tools, with the limits and the sandbox that a program meets them under.
#[derive(Clone)]
pub struct Toolchain {
    pub language: Arc<Language>,
    pub(super) limits: Limits,
    pub(super) sandbox: Option<Arc<Sandbox>>,
}

impl Toolchain {
    /// Fails if the language's sample does not build and run.
    pub fn check(&self) -> Result<(), Obstacle> {
        let seen = &self.language.seen;
        let works = if self.sandbox.is_some() { &seen.works_confined } else { &seen.works_unconfined };
        if works.get().is_some() {
            return Ok(());
        }
        let Err(error) = self.try_sample(self.sandbox.clone()) else {
            works.get_or_init(|| ());
            return Ok(());
        };
        let Obstacle { cause, remedy } = error.into();
        let fails = format!("even an empty {} program fails", self.language.name);
        Err(match self.sandbox.as_ref().filter(|_| self.try_sample(None).is_ok()) {
            Some(sandbox) => Obstacle::new(format!("{fails} in the sandbox: {cause}"), self.remedy(sandbox)),
            None => Obstacle { cause: format!("{fails} on this machine: {cause}"), remedy },
        })
    }

    /// Says what to do for a tool that works only outside the sandbox. `--allow-read` is advised only if it is seen to
    /// help.
    fn remedy(&self, sandbox: &Sandbox) -> String {
        let works_with = |folder: &Path| self.try_sample(Some(Arc::new(sandbox.also_reading(folder)))).is_ok();
        if !works_with(Path::new("/")) {
            return "--allow-read cannot help here. Use another installation of the tool or a newer Linux, or add \
                --no-sandbox"
                .into();
        }
        let mut installations = self.language.tools().into_iter().filter_map(|tool| tool.installation());
        match installations.find(|folder| sandbox.may_allow(folder) && works_with(folder)) {
            Some(folder) => format!("Add --allow-read {}", typed_word(folder)),
            None => "Add --allow-read with the folder that holds the files which the tool could not read".into(),
        }
    }

    fn try_sample(&self, sandbox: Option<Arc<Sandbox>>) -> Result<()> {
        let language = &self.language;
        let (Some(sample), Some(key)) = (&language.sample, language.keys().next()) else { return Ok(()) };
        let name = if language.is_build_tool() { key } else { format!("sample{key}") };
        let folder = TempFolder::new()?;
        let file = folder.path().join(&name);
        fs::write(&file, sample).with_context(cannot_write)?;

        let languages = &Languages::only(language);
        let submission = Submission::copy(&Work::Path(file), &[], languages, sandbox)?;
        let limits = Limits { time: COMPILER_LIMITS.time, ..self.limits };
        let builder = Builder { languages, limits, site: Site::InCopy(&submission), arguments: &[], jobs: 1 };
        let programs = match builder.build_without_blame(&Plan::alone(&submission.project.top.join(name))) {
            Ok(made) => made.programs,
            Err(BuildFailure::Source(error)) => bail!("{}", error.gist()),
            Err(BuildFailure::Machine(obstacle)) => bail!(obstacle),
        };
        for (program, _) in programs.iter().flatten() {
            let (run, message) = run_tool(program)?;
            if let Ending::Exited(status) = run.ending {
                let first_line = message.lines().find(|line| !line.is_empty());
                ensure!(status.success(), "{}", first_line.unwrap_or(&status.to_string()));
            }
        }
        Ok(())
    }
}

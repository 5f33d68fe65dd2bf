//! Telling a broken machine from a broken program, by trying one that is known to be right.

use super::compile::{run_tool, COMPILER_LIMITS};
use super::error::BuildFailure;
use super::Builder;
use crate::referee::find::project::Project;
use crate::referee::languages::{Language, Languages};
use crate::referee::run::copies::{temporary_folder, Copies};
use crate::referee::run::outcome::Ending;
use crate::referee::run::program::Limits;
use crate::referee::run::sandbox::Sandbox;
use crate::text::path_text;
use anyhow::{anyhow, bail, ensure, Result};
use std::fs;
use std::path::Path;
use std::sync::Arc;

/// A language's tools, as a program meets them.
pub struct Toolchain {
    pub language: Arc<Language>,
    pub(super) limits: Limits,
    pub(super) sandbox: Option<Arc<Sandbox>>,
}

impl Toolchain {
    /// Fails if the language's sample does not build and run.
    pub fn check(&self) -> Result<()> {
        match self.language.trouble.get_or_init(|| self.trouble()) {
            Some(trouble) => Err(anyhow!("even an empty {} program fails {trouble}", self.language.name)),
            None => Ok(()),
        }
    }

    fn trouble(&self) -> Option<String> {
        let error = self.try_sample(self.sandbox.clone()).err()?;
        if self.sandbox.is_none() || self.try_sample(None).is_err() {
            return Some(format!("on this machine: {error:#}"));
        }
        let command = self.language.build.as_ref().unwrap_or(&self.language.run);
        let tool = command.installed_tool().map_or("its tool".into(), |(_, path)| path_text(&path));
        Some(format!("in the sandbox: {error:#}. Add --allow-read FOLDER for what {tool} needs"))
    }

    fn try_sample(&self, sandbox: Option<Arc<Sandbox>>) -> Result<()> {
        let language = &self.language;
        let (Some(sample), Some(key)) = (&language.sample, language.keys().next()) else { return Ok(()) };
        let name = if language.is_build_tool() { key } else { format!("sample{key}") };
        let folder = temporary_folder()?;
        fs::write(folder.path().join(&name), sample)?;
        let copies = Arc::new(Copies::new(&[(&folder.path().join(&name), Path::new(&name))], sandbox)?);
        let main = copies.original().join(&name);

        let languages = &Languages::only(language);
        let project = Project::new(copies.original(), vec![main.clone()], &[], languages);
        let limits = Limits { time: COMPILER_LIMITS.time, ..self.limits };
        let builder = Builder { languages, limits, project: Some(&project), copies: Some(&copies), arguments: &[] };
        let programs = match builder.build_in(language, &main, &[]) {
            Ok(programs) => programs,
            Err(BuildFailure::Source(error)) => bail!("{}", error.gist()),
            Err(BuildFailure::Machine(error)) => return Err(error),
        };
        for (program, _) in programs {
            let (run, message) = run_tool(&program)?;
            if let Ending::Exited(status) = run.ending {
                let first_line = message.lines().find(|line| !line.is_empty());
                ensure!(status.success(), "{}", first_line.unwrap_or(&status.to_string()));
            }
        }
        Ok(())
    }
}

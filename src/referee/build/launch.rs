//! From a command of the table to one that can be started, in the caller's folder or in a copy of a student's.

use crate::referee::languages::template::{Template, Values};
use crate::referee::run::copies::{Copies, WorkingCopy};
use crate::referee::run::program::{Command, Start};
use anyhow::Result;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Launch {
    pub template: Template,
    pub values: Values,
    /// These follow the template's own.
    pub arguments: Vec<OsString>,
    /// Where it starts, if not in the caller's folder.
    pub folder: Option<PathBuf>,
    /// For a compiler, where it may write.
    pub build: Option<PathBuf>,
}

impl Launch {
    pub fn start(self, copies: Option<&Arc<Copies>>) -> Result<Start> {
        Ok(match copies {
            Some(copies) => {
                Start::InCopy(Arc::clone(copies), Box::new(move |working_copy| self.command(Some(working_copy))))
            }
            None => Start::InPlace(self.command(None)?),
        })
    }

    fn command(&self, working_copy: Option<&WorkingCopy>) -> Result<Command> {
        let moved = |path: &Path| working_copy.map_or(path.to_path_buf(), |working_copy| working_copy.path_of(path));
        let home = working_copy.and_then(WorkingCopy::home);
        let mut values = self.values.clone();
        for value in values.values_mut().flatten() {
            *value = moved(value.as_ref()).into();
        }
        values.insert("{temp}", home.iter().map(OsString::from).collect());

        let mut command = self.template.fill(&values)?;
        command.arguments.extend(self.arguments.iter().map(|word| moved(word.as_ref()).into()));
        command.folder = self.folder.as_deref().map(moved);
        command.confinement = working_copy.and_then(WorkingCopy::confinement);
        if let Some(confinement) = &mut command.confinement {
            confinement.writable.extend(self.build.clone());
        }
        // Whatever a compiler leaves, even when it is killed, goes with one of our folders.
        for (name, folder) in [("HOME", home.as_ref()), ("TMPDIR", home.as_ref().or(self.build.as_ref()))] {
            command.environment.splice(..0, folder.map(|folder| (name.into(), folder.into())));
        }
        Ok(command)
    }
}

//! From a command of the table to one that can be started, in the caller's folder or in a copy of a student's.

use crate::referee::languages::template::{Fillings, Template};
use crate::referee::run::copies::{Copies, Loan};
use crate::referee::run::program::{Command, Start};
use anyhow::Result;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Launch {
    pub template: Template,
    pub fillings: Fillings,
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
            Some(copies) => Start::InCopy(Arc::clone(copies), Box::new(move |loan| self.command(Some(loan)))),
            None => Start::InPlace(self.command(None)?),
        })
    }

    fn command(&self, loan: Option<&Loan>) -> Result<Command> {
        let moved = |path: &Path| loan.map_or(path.to_path_buf(), |loan| loan.path_of(path));
        let home = loan.and_then(Loan::home);
        let mut fillings = self.fillings.clone();
        for value in fillings.values_mut().flatten() {
            *value = moved(value.as_ref()).into();
        }
        fillings.insert("{temp}", home.iter().map(OsString::from).collect());

        let mut command = self.template.fill(&fillings)?;
        command.arguments.extend(self.arguments.iter().map(|word| moved(word.as_ref()).into()));
        command.folder = self.folder.as_deref().map(moved);
        command.confinement = loan.and_then(Loan::confinement);
        if let Some(confinement) = &mut command.confinement {
            confinement.writable.extend(self.build.clone());
        }
        // Whatever a compiler leaves, even when it is killed, goes with one of our folders.
        for (name, folder) in [("HOME", home.as_ref()), ("TMPDIR", home.as_ref().or(self.build.as_ref()))] {
            command.settings.splice(..0, folder.map(|folder| (name.into(), folder.into())));
        }
        Ok(command)
    }
}

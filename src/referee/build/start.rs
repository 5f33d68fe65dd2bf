//! From what was built to programs that can be started.

use super::launch::Launch;
use super::{BuildNotes, Builder};
use crate::referee::languages::template::{Template, Values};
use crate::referee::languages::Language;
use crate::referee::run::program::Program;
use crate::referee::run::stamp::Stamp;
use anyhow::Result;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;

/// One program, not yet given a folder to start in.
pub(super) struct Built<'a> {
    pub main: &'a Path,
    pub language: &'a Language,
    pub run: &'a Template,
    pub values: Values,
    pub folder: Arc<TempDir>,
    pub notes: BuildNotes,
}

impl Builder<'_> {
    /// The caller's program starts in the caller's folder, and a student's in each folder around it.
    pub(super) fn starts(&self, built: &Built) -> Result<Vec<(Program, BuildNotes)>> {
        let own_folder = built.main.parent();
        let Some(project) = self.project else {
            return Ok(vec![(self.program(built, None, None)?, built.notes.clone())]);
        };
        if self.copies.is_none() {
            let top = Some(&*project.top).filter(|&top| Some(top) != own_folder);
            return Ok(vec![(self.program(built, None, top)?, built.notes.clone())]);
        }
        let mut programs = Vec::new();
        for folder in project.folders_around(built.main) {
            let above = Some(folder).filter(|&folder| Some(folder) != own_folder);
            let start = above.map(|folder| self.name_of(folder).into());
            programs.push((self.program(built, Some(folder), above)?, BuildNotes { start, ..built.notes.clone() }));
        }
        Ok(programs)
    }

    /// It starts in `folder`, and also looks for imports in `imports`.
    fn program(&self, built: &Built, folder: Option<&Path>, imports: Option<&Path>) -> Result<Program> {
        let mut values = built.values.clone();
        if let Some(imports) = imports {
            values.insert("{start}", vec![path::absolute(imports)?.into()]);
        }
        let launch = Launch {
            template: built.run.clone(),
            values,
            arguments: self.arguments.to_vec(),
            folder: folder.map(PathBuf::from),
            build: None,
        };
        Ok(Program {
            start: launch.start(self.copies)?,
            limits: self.limits,
            runtime_mib: built.language.runtime_mib.unwrap_or(0),
            out_of_memory: built.language.out_of_memory.clone(),
            stamps: self.stamps(built.main, built.language),
            _build: Some(Arc::clone(&built.folder)),
        })
    }

    /// The caller's scripts that a run may load: this one, and in a project the others of its language.
    fn stamps(&self, main: &Path, language: &Language) -> Vec<Stamp> {
        if self.copies.is_some() || !language.is_script() {
            return Vec::new();
        }
        let is_alike = |file: &&PathBuf| self.languages.of(file).is_some_and(|other| other.name == language.name);
        let others = self.project.iter().flat_map(|project| &project.files).filter(is_alike);
        others.map(PathBuf::as_path).chain([main]).map(Stamp::of).collect()
    }
}

//! Lists the ways in which a program that has been built can be started.

use super::launch::Launch;
use super::{BuildNotes, Builder, Site, Starts};
use crate::referee::find::project::Project;
use crate::referee::languages::template::{Template, Values};
use crate::referee::languages::Language;
use crate::referee::run::program::Program;
use crate::referee::run::stamp::Stamp;
use crate::referee::run::temp::TempFolder;
use anyhow::Result;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

/// One program, which has not yet been given a folder to start in.
pub(super) struct Built<'a> {
    pub main: &'a Path,
    pub language: &'a Language,
    pub run: &'a Template,
    pub values: Values,
    pub folder: &'a Arc<TempFolder>,
    pub notes: BuildNotes,
}

/// One way to start a program.
#[derive(Default)]
struct Way {
    /// The folder to start in, if that is not the user's.
    folder: Option<PathBuf>,
    /// A folder above the script's own, in which its imports are looked for too.
    imports: Option<PathBuf>,
    /// The dotted name to run the script by, if it is run as a module of a package.
    module: Option<String>,
}

impl Builder<'_> {
    /// Returns the ways to start a program, with the most usual first.
    pub(super) fn starts(&self, built: &Built) -> Result<Starts> {
        let ways = match self.project() {
            Some(project) => self.ways(project, built)?,
            None => vec![Way::default()],
        };
        let mut starts = Vec::new();
        for way in ways {
            let relative = |folder: &PathBuf| Some(folder.strip_prefix(&self.project()?.top).ok()?.into());
            let notes = BuildNotes { start: way.folder.as_ref().and_then(relative), ..built.notes.clone() };
            starts.push((self.program(built, way)?, notes));
        }
        Ok(starts)
    }

    /// A program in a copy may start in any folder from the top down to its own, as an IDE might start it. The user's
    /// own program starts in the user's folder. In either case, a Python script may also be a module of a package.
    fn ways(&self, project: &Project, built: &Built) -> Result<Vec<Way>> {
        let is_in_copy = matches!(self.site, Site::InCopy(_));
        let start_in = |folder: &Path| is_in_copy.then(|| folder.to_path_buf());
        let mut folders = project.folders_around(built.main);
        folders.reverse();

        let mut ways = Vec::new();
        for &folder in folders.iter().take(if is_in_copy { usize::MAX } else { 1 }) {
            let is_above = Some(folder) != built.main.parent();
            let imports = if is_above { Some(path::absolute(folder)?) } else { None };
            ways.push(Way { folder: start_in(folder), imports, module: None });
        }
        if built.language.as_module.is_none() || self.files_in(built.language).len() < 2 {
            return Ok(ways);
        }
        // The top folder may be the package itself. The module is then found from above it, but starts inside it.
        let top = fs::canonicalize(&project.top)?;
        let main = top.join(built.main.strip_prefix(&project.top)?);
        for root in main.ancestors().skip(2).take(folders.len()) {
            if let Some(module) = module_name(main.strip_prefix(root)?) {
                let folder = start_in(if root.starts_with(&top) { root } else { &top });
                ways.push(Way { folder, imports: Some(root.into()), module: Some(module) });
            }
        }
        Ok(ways)
    }

    fn program(&self, built: &Built, way: Way) -> Result<Program> {
        let mut launch = Launch::new(built.run.clone(), built.values.clone());
        launch.values.insert("{start}", way.imports.into_iter().map(Into::into).collect());
        if let Some((option, module)) = built.language.as_module.as_ref().zip(way.module) {
            launch.values.insert("{source}", vec![option.into(), module.into()]);
        }
        launch.arguments = self.arguments.to_vec();
        launch.folder = way.folder;
        Ok(Program {
            start: launch.start(self.copies())?,
            limits: self.limits,
            runtime_mib: built.language.runtime_mib.unwrap_or(0),
            out_of_memory: built.language.out_of_memory.clone(),
            stamps: self.stamps(built.main, built.language),
            _build: Some(Arc::clone(built.folder)),
        })
    }

    /// Stamps the user's scripts that a run may load: the main one, and the project's others in its language.
    fn stamps(&self, main: &Path, language: &Language) -> Vec<Stamp> {
        if self.copies().is_some() || !language.is_interpreted() {
            return Vec::new();
        }
        self.files_in(language).into_iter().chain([main]).map(Stamp::of).collect()
    }

    /// Returns the project's files in one language.
    fn files_in(&self, language: &Language) -> Vec<&Path> {
        let code = self.project().into_iter().flat_map(|project| &project.code).map(PathBuf::as_path);
        code.filter(|file| self.languages.of(file).is_some_and(|other| other.name == language.name)).collect()
    }
}

/// Turns `a/b.py` into `a.b`. A path that has a dot in another place is no module's.
fn module_name(path: &Path) -> Option<String> {
    let stem = path.with_extension("");
    let parts: Option<Vec<&str>> = stem.iter().map(|part| part.to_str().filter(|part| !part.contains('.'))).collect();
    Some(parts?.join("."))
}

//! The files in a folder, and which of them are programs.

use crate::referee::find::command::looks_executable;
use crate::referee::find::source::SourceFile;
use crate::referee::languages::Languages;
use anyhow::{ensure, Context, Result};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// What archivers and interpreters leave in any folder.
const LITTER: [&str; 2] = ["__MACOSX", "__pycache__"];
/// What build tools leave in a project.
const NOT_THE_USERS: [&str; 4] = ["CMakeFiles", "node_modules", "target", "venv"];
const MOST_FILES: usize = 100_000;

/// What a folder holds, in order of name, but for hidden files and litter.
pub fn entries_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut paths = Vec::new();
    for entry in entries.with_context(|| format!("cannot read {}", folder.display()))? {
        let name = entry.file_name();
        if !name.as_encoded_bytes().starts_with(b".") && !LITTER.iter().any(|&litter| name == litter) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// The files among those entries, at any depth. Links to folders are not followed.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_path_buf()]);
    while let Some(inner) = folders.pop() {
        for path in entries_of(&inner)? {
            if path.is_dir() && !path.is_symlink() {
                folders.extend(Some(path).filter(|path| !NOT_THE_USERS.iter().any(|tools| path.ends_with(tools))));
            } else if path.is_file() || !path.exists() {
                // A link that leads nowhere is kept, so that it is reported.
                files.push(path);
            }
        }
        ensure!(files.len() <= MOST_FILES, "{} holds more than {MOST_FILES} files", folder.display());
    }
    files.sort();
    Ok(files)
}

/// Files, by the part that each plays.
#[derive(Default)]
pub struct Contents {
    /// The sources that are not modules.
    pub sources: Vec<PathBuf>,
    /// The sources that have no `main`, and that another imports.
    pub modules: Vec<PathBuf>,
    pub executables: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
}

impl Contents {
    pub fn of(folder: &Path, languages: &Languages) -> Result<Contents> {
        let (mut contents, mut without_main, mut imported) = (Contents::default(), HashSet::new(), HashSet::new());
        for file in files_in(folder)? {
            match languages.of(&file) {
                Some(_) => contents.sources.push(file),
                None if looks_executable(&file) => contents.executables.push(file),
                None => contents.others.push(file),
            }
        }
        // One that cannot be read is reported when it is built.
        let read = || contents.sources.iter().filter_map(|file| SourceFile::read(file, languages.of(file)?).ok());
        without_main.extend(read().filter(|source| !source.has_main()).map(|source| source.path));
        if !without_main.is_empty() {
            imported.extend(read().flat_map(|source| source.imports()).map(|module| module.path));
        }
        let is_module = |file: &PathBuf| without_main.contains(file) && imported.contains(&real_path(file));
        if !contents.sources.iter().all(is_module) {
            (contents.modules, contents.sources) = contents.sources.into_iter().partition(is_module);
        }
        Ok(contents)
    }
}

/// The path by which a file is known as an import.
pub fn real_path(file: &Path) -> PathBuf {
    let folder = file.parent().and_then(|folder| fs::canonicalize(folder).ok());
    folder.unwrap_or_default().join(file.file_name().unwrap_or_default())
}

//! The files in a folder, without what tools have left there.

use anyhow::{anyhow, ensure, Result};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// What archivers, editors and file managers leave in any folder.
const LITTER: [&str; 6] = ["__MACOSX", "__pycache__", ".DS_Store", ".ipynb_checkpoints", "Thumbs.db", "desktop.ini"];
/// The starts of more such names.
const LITTER_STARTS: [&str; 2] = ["._", "tempCodeRunnerFile."];
/// Windows notes where a download came from, and WSL turns the note into a file with this ending.
const DOWNLOAD_MARK: &str = "Zone.Identifier";
/// The folders that build tools make in a project.
const TOOLS_FOLDERS: [&str; 3] = ["CMakeFiles", "target", "venv"];
/// A folder that has one of these is an installation of Python, whatever it is called.
const SIGNS_OF_PYTHON: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
/// Other people's code that a program needs when it runs. It is too large to look through.
const PACKAGES: &str = "node_modules";
const MOST_FILES: usize = 100_000;

pub fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    LITTER.contains(&&*name)
        || LITTER_STARTS.iter().any(|start| name.starts_with(start))
        || name.ends_with(DOWNLOAD_MARK)
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub fn is_python_installation(folder: &Path) -> bool {
    SIGNS_OF_PYTHON.iter().any(|sign| folder.join(sign).exists())
}

fn is_empty_folder(path: &Path) -> bool {
    path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}

fn is_the_authors(entry: &DirEntry) -> bool {
    let path = entry.path();
    if is_litter(path) {
        return false;
    }
    if !entry.file_type().is_dir() {
        return true;
    }
    !is_hidden(path) && !TOOLS_FOLDERS.iter().any(|name| path.ends_with(name)) && !is_python_installation(path)
}

/// The files at any depth, in order of name, and each folder of packages as one item. An empty folder is an
/// item too, and so is a link, which is not followed.
pub fn walk(folder: &Path) -> impl Iterator<Item = Result<PathBuf>> + '_ {
    let mut entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_the_authors);
    std::iter::from_fn(move || loop {
        let entry = match entries.next()? {
            Ok(entry) => entry,
            Err(error) => return Some(Err(unreadable(folder, &error))),
        };
        if entry.file_type().is_dir() && entry.file_name() == PACKAGES {
            entries.skip_current_dir();
            return Some(Ok(entry.into_path()));
        }
        if entry.file_type().is_file() || entry.file_type().is_symlink() || is_empty_folder(entry.path()) {
            return Some(Ok(entry.into_path()));
        }
    })
}

fn unreadable(folder: &Path, error: &walkdir::Error) -> anyhow::Error {
    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
    anyhow!("cannot read {}: {cause}", error.path().unwrap_or(folder).display())
}

/// The files that a person would see there.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in walk(folder) {
        let path = path?;
        if !is_hidden(&path) && (path.is_file() || !path.exists()) {
            files.push(path);
        }
        ensure!(files.len() <= MOST_FILES, "{} holds more than {MOST_FILES} files", folder.display());
    }
    Ok(files)
}

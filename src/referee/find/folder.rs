//! Lists what is in a folder, and tells an author's files from what their tools have left there.

use anyhow::{anyhow, ensure, Result};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The names of what archivers, editors and file managers leave in any folder.
const JUNK: [&str; 6] = ["__MACOSX", "__pycache__", ".DS_Store", ".ipynb_checkpoints", "Thumbs.db", "desktop.ini"];
/// A name that starts with one of these is junk too.
const JUNK_STARTS: [&str; 2] = ["._", "tempCodeRunnerFile."];
/// Windows notes where a download came from, and WSL turns the note into a file with this ending.
const DOWNLOAD_MARK: &str = "Zone.Identifier";
/// The folders that build tools make in a project.
const TOOLS_FOLDERS: [&str; 3] = ["CMakeFiles", "target", "venv"];
/// A folder that holds one of these is an installation of Python, whatever it is called.
const SIGNS_OF_PYTHON: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
/// This folder holds other people's code, which a program needs when it runs. No program is looked for in it.
pub const PACKAGES: &str = "node_modules";
/// A folder with more files than this is refused, since it was probably named by mistake.
const MOST_LISTED_FILES: usize = 100_000;

/// One thing in a folder or a zip.
#[derive(Clone)]
pub struct Item {
    /// For an entry of a zip, this is the zip's path followed by the entry's name.
    pub path: PathBuf,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    EmptyFolder,
    Link,
    /// A whole folder of [`PACKAGES`].
    Packages,
    /// A junk file such as `.DS_Store`, or a whole folder that is hidden or that a tool made. It is not copied, and
    /// holds no program.
    PassedOver,
}

impl Item {
    /// Describes a file on the disk, or a link.
    pub fn of_file(path: &Path) -> Item {
        Item { path: path.into(), kind: if path.is_symlink() { Kind::Link } else { Kind::File } }
    }
}

pub fn is_junk(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    JUNK.contains(&&*name) || JUNK_STARTS.iter().any(|start| name.starts_with(start)) || name.ends_with(DOWNLOAD_MARK)
}

/// Returns whether a path leads into a folder of [`PACKAGES`].
pub fn is_in_packages(path: &Path) -> bool {
    path.iter().any(|part| part == PACKAGES)
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// `exists` says whether there is anything at a path, on the disk or in a zip.
pub fn is_python_installation(folder: &Path, exists: impl Fn(&Path) -> bool) -> bool {
    SIGNS_OF_PYTHON.iter().any(|sign| exists(&folder.join(sign)))
}

/// Returns the kind of a folder that is listed as one item, or `None` if its contents are to be listed.
pub fn kind_of_whole_folder(folder: &Path, exists: impl Fn(&Path) -> bool) -> Option<Kind> {
    let is_a_tools = TOOLS_FOLDERS.iter().any(|name| folder.ends_with(name)) || is_python_installation(folder, exists);
    if is_junk(folder) || is_hidden(folder) || is_a_tools {
        return Some(Kind::PassedOver);
    }
    folder.ends_with(PACKAGES).then_some(Kind::Packages)
}

/// Lists a folder at every depth, in order of name. Links are not followed, and pipes and devices are left out.
pub fn walk(folder: &Path) -> impl Iterator<Item = Result<Item>> + '_ {
    list(folder, |folder| kind_of_whole_folder(folder, Path::exists))
}

/// Lists a folder as [`walk`] does, but goes into every folder below it.
pub fn walk_everything(folder: &Path) -> impl Iterator<Item = Result<Item>> + '_ {
    list(folder, |_| None)
}

fn list(top: &Path, kind_of_folder: fn(&Path) -> Option<Kind>) -> impl Iterator<Item = Result<Item>> + '_ {
    let mut entries = WalkDir::new(top).min_depth(1).sort_by_file_name().into_iter();
    std::iter::from_fn(move || loop {
        let entry = match entries.next()? {
            Ok(entry) => entry,
            Err(error) => return Some(Err(unreadable(top, &error))),
        };
        let path = entry.path();
        let kind = if entry.file_type().is_dir() {
            let whole = kind_of_folder(path).inspect(|_| entries.skip_current_dir());
            whole.or_else(|| is_empty_folder(path).then_some(Kind::EmptyFolder))
        } else if is_junk(path) {
            Some(Kind::PassedOver)
        } else if entry.file_type().is_symlink() {
            Some(Kind::Link)
        } else {
            entry.file_type().is_file().then_some(Kind::File)
        };
        if let Some(kind) = kind {
            return Some(Ok(Item { path: entry.into_path(), kind }));
        }
    })
}

fn is_empty_folder(path: &Path) -> bool {
    path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}

fn unreadable(folder: &Path, error: &walkdir::Error) -> anyhow::Error {
    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
    anyhow!("cannot read {}: {cause}", error.path().unwrap_or(folder).display())
}

/// Returns the files that a person would see in a folder, at every depth. A broken link is among them, so that reading
/// it gives an error.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for item in walk(folder) {
        let Item { path, kind } = item?;
        let is_a_file = kind == Kind::File || (kind == Kind::Link && (path.is_file() || !path.exists()));
        if is_a_file && !is_hidden(&path) {
            files.push(path);
        }
        ensure!(files.len() <= MOST_LISTED_FILES, "{} holds more than {MOST_LISTED_FILES} files", folder.display());
    }
    Ok(files)
}

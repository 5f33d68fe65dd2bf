//! A student, and where their files are in the class.

use super::archive::Archive;
use super::folder::{walk, Item};
use std::path::PathBuf;
use std::sync::Arc;

/// A student may have this many files, beside those in `node_modules`.
pub const MOST_SUBMITTED_FILES: usize = 10_000;

pub struct Student {
    pub name: String,
    /// Their id on the learning platform, which is known only with `--names`.
    pub id: Option<String>,
    /// How a file's name must start for the learning platform to take it back as their feedback.
    pub feedback_prefix: Option<String>,
    pub work: Work,
}

/// Where the files of one student, or of one folder that is judged, are to be found.
pub enum Work {
    /// One file, folder or zip on the disk.
    Path(PathBuf),
    /// Some of the items of a class. They are in the archive if the class is a zip, and otherwise on the disk.
    Uploads(Vec<Upload>, Option<Arc<Archive>>),
}

/// One of a student's files.
#[derive(Clone)]
pub struct Upload {
    /// Where the file is in the class.
    pub item: Item,
    /// The name that the student's program knows the file by.
    pub name: PathBuf,
    /// The name with a number that the learning platform seems to have added, which may be the student's own after all.
    pub numbered_name: Option<PathBuf>,
}

impl Work {
    /// Returns where the files are on the disk. Past the limit on a student's files there may be more.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Work::Path(folder) if folder.is_dir() => {
                walk(folder).flatten().take(MOST_SUBMITTED_FILES).map(|item| item.path).collect()
            }
            Work::Path(file) => vec![file.clone()],
            Work::Uploads(uploads, _) => uploads.iter().map(|upload| upload.item.path.clone()).collect(),
        }
    }
}

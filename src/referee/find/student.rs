//! From what a student handed in to a project, in a temporary folder.

use super::folder::{is_hidden, is_litter, walk};
use super::project::Project;
use crate::referee::languages::Languages;
use crate::referee::run::copies::Copies;
use crate::referee::run::sandbox::Sandbox;
use crate::text::{figure, path_text};
use anyhow::{bail, ensure, Result};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LARGEST_WORK_MIB: u64 = 256;
const MOST_FILES: u32 = 10_000;

pub struct Student {
    pub name: String,
    /// The platform's, with `--names`.
    pub id: Option<String>,
    /// How a file's name must start for the platform to take it back as their feedback.
    pub feedback_prefix: Option<String>,
    pub work: Work,
}

pub enum Work {
    /// A file or a folder of the class.
    Entry(PathBuf),
    Uploads(Vec<Upload>),
}

/// One of a student's files.
#[derive(Clone)]
pub struct Upload {
    /// Where it is in the class.
    pub path: PathBuf,
    /// What their program knows it as.
    pub name: PathBuf,
    /// The same with the number that a platform seems to have added, which may be the student's own after all.
    pub numbered_name: Option<PathBuf>,
}

/// A student's files, copied.
pub struct Submission {
    pub copies: Arc<Copies>,
    /// Its paths are in the copies' original.
    pub project: Project,
    pub uploads: Vec<Upload>,
    /// The names of links that do not lead to a file of theirs, and were left out.
    pub stray_links: Vec<PathBuf>,
}

impl Upload {
    fn has_numbered_name(&self, name: &Path) -> bool {
        self.numbered_name.as_ref().is_some_and(|numbered| numbered.ends_with(name))
    }
}

impl Student {
    /// `mains` are the values of `--main`.
    pub fn submission(
        &self,
        mains: &[PathBuf],
        languages: &Languages,
        sandbox: Option<Arc<Sandbox>>,
    ) -> Result<Submission> {
        let (mut uploads, links): (Vec<_>, Vec<_>) =
            self.uploads()?.into_iter().partition(|upload| self.is_their_own(&upload.path));
        let stray_links = links.into_iter().map(|link| link.name).filter(|name| !is_hidden(name)).collect();
        let copies = Copies::new(&to_copy(&uploads, languages)?, sandbox)?;

        // Beside other files, a hidden one is no program.
        let is_alone = matches!(&self.work, Work::Entry(entry) if entry.is_file());
        uploads.retain(|upload| upload.path.is_file() && (is_alone || !is_hidden(&upload.name)));
        let mut all_mains = mains.to_vec();
        for upload in &uploads {
            if mains.iter().any(|main| upload.has_numbered_name(main)) {
                all_mains.push(upload.name.clone());
            }
        }
        let top = copies.original();
        let files = uploads.iter().map(|upload| top.join(&upload.name)).collect();
        let project = Project::new(top, files, &all_mains, languages);
        Ok(Submission { copies: Arc::new(copies), project, uploads, stray_links })
    }

    /// Where their files are in the class.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.uploads().into_iter().flatten().map(|upload| upload.path)
    }

    pub fn has_file_called(&self, name: &Path) -> bool {
        let is_called = |upload: &Upload| upload.name.ends_with(name) || upload.has_numbered_name(name);
        self.uploads().is_ok_and(|uploads| uploads.iter().any(is_called))
    }

    /// A link is theirs only if it leads to something in their own folder.
    fn is_their_own(&self, path: &Path) -> bool {
        if !path.is_symlink() {
            return true;
        }
        let Ok(target) = fs::canonicalize(path) else { return false };
        match &self.work {
            Work::Entry(folder) => folder != path && fs::canonicalize(folder).is_ok_and(|top| target.starts_with(top)),
            Work::Uploads(uploads) => {
                let mut files = uploads.iter().map(|upload| &upload.path).filter(|file| !file.is_symlink());
                files.any(|file| fs::canonicalize(file).is_ok_and(|file| file == target))
            }
        }
    }

    /// All their files, unless those are too many or too large.
    fn uploads(&self) -> Result<Vec<Upload>> {
        let upload = |path: &Path, name: &Path| Upload { path: path.into(), name: name.into(), numbered_name: None };
        match &self.work {
            Work::Uploads(uploads) => {
                within_limits(uploads.iter().filter(|upload| !is_litter(&upload.name)).cloned().map(Ok))
            }
            Work::Entry(folder) if folder.is_dir() => within_limits(walk(folder).map(|path| {
                let path = path?;
                Ok(upload(&path, path.strip_prefix(folder)?))
            })),
            Work::Entry(file) => {
                ensure!(file.is_file() || file.is_symlink(), "it is not a regular file");
                within_limits([Ok(upload(file, Path::new(file.file_name().unwrap_or_default())))])
            }
        }
    }
}

fn within_limits(uploads: impl IntoIterator<Item = Result<Upload>>) -> Result<Vec<Upload>> {
    let mut kept = Vec::new();
    let mut bytes = 0;
    for upload in uploads {
        let upload = upload?;
        bytes += upload.path.metadata().map_or(0, |file| file.len());
        ensure!(
            bytes <= LARGEST_WORK_MIB << 20,
            "it is larger than the limit of {LARGEST_WORK_MIB} MiB, counted as far as {}",
            path_text(&upload.name)
        );
        ensure!(kept.len() < MOST_FILES as usize, "it holds more than the limit of {} files", figure(MOST_FILES, 0));
        kept.push(upload);
    }
    Ok(kept)
}

/// Each file, with each name that it is to have.
fn to_copy<'a>(uploads: &'a [Upload], languages: &Languages) -> Result<Vec<(&'a Path, &'a Path)>> {
    let mut taken = HashMap::new();
    let mut files = Vec::new();
    for Upload { path, name, .. } in uploads {
        if let Some(twin) = taken.insert(name, path) {
            bail!("both {} and {} would be {}; keep one", path_text(twin), path_text(path), path_text(name));
        }
        files.push((&**path, &**name));
    }
    for Upload { path, name, numbered_name } in uploads {
        // A compiler that is given the whole folder must not find a source twice.
        let is_compiled = languages.of(name).is_some_and(|language| !language.is_script());
        match numbered_name {
            Some(numbered) if !is_compiled && !taken.contains_key(numbered) => {
                files.push((path, numbered));
            }
            _ => {}
        }
    }
    Ok(files)
}

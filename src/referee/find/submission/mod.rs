//! A copy of a student's files, or of a folder that is judged, with its zips unpacked.
//!
//! Nothing in the copy leads back to the original: every file is copied, and every link stays inside the copy.

mod copier;

use super::folder::files_in;
use super::project::Project;
use super::student::Work;
use crate::referee::languages::Languages;
use crate::referee::run::copies::Copies;
use crate::referee::run::sandbox::Sandbox;
use crate::text::{list, path_text};
use anyhow::Result;
use copier::Copier;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Submission {
    pub copies: Arc<Copies>,
    /// Its paths are in the master copy.
    pub project: Project,
    /// What stands before the name of a file when it is shown. For a student this is empty.
    pub shown_under: PathBuf,
    pub manifest: Manifest,
    /// The values of `--main` that name a file here.
    pub mains: BTreeSet<PathBuf>,
}

/// Where a submission's files came from, and what was left out. All names are relative to the top of the copy.
#[derive(Clone, Default)]
pub struct Manifest {
    /// The path of each file's original, by the file's name. A path may go on inside a zip.
    pub originals: BTreeMap<PathBuf, PathBuf>,
    /// The junk files, and the folders that are hidden or that a tool made.
    pub passed_over: Vec<PathBuf>,
    /// The links that lead outside the submission, or are in a zip.
    pub stray_links: Vec<PathBuf>,
    /// The zips that were not unpacked, each with the reason.
    pub unopened_zips: Vec<(PathBuf, String)>,
}

impl Manifest {
    /// Says what the copy lacks that its author probably meant it to have.
    pub fn omissions(&self) -> Vec<String> {
        let unopened = |(zip, why): &(PathBuf, String)| format!("{} was not opened: {why}", path_text(zip));
        let mut omissions: Vec<String> = self.unopened_zips.iter().map(unopened).collect();
        if !self.stray_links.is_empty() {
            let links = list(self.stray_links.iter().map(|link| path_text(link)));
            omissions.push(format!("a link that leads outside the folder was not followed: {links}"));
        }
        omissions
    }
}

impl Submission {
    /// Copies `work`, unless it is past the limits on size and files. `mains` are the values of `--main`.
    pub fn copy(
        work: &Work,
        mains: &[PathBuf],
        languages: &Languages,
        sandbox: Option<Arc<Sandbox>>,
    ) -> Result<Submission> {
        let (copies, (project, manifest)) = Copies::new(sandbox, |top| {
            let mut copier = Copier::new(top, languages);
            copier.copy(work)?;
            let mut files = files_in(top)?;
            // A hidden file is no program, unless it is all that there is.
            if let Work::Path(file) = work {
                let name = file.file_name().filter(|_| files.is_empty() && file.is_file());
                files.extend(name.map(|name| top.join(name)).filter(|copy| copy.is_file()));
            }
            let mains = Vec::from_iter(mains.iter().map(|main| unnumbered(main, work)));
            let project = Project::new(top.into(), files, &mains, languages);
            copier.add_numbered_names(work)?;
            Ok((project, copier.manifest))
        })?;
        let is_here = |main: &&PathBuf| !project.files_called(&unnumbered(main, work), languages).is_empty();
        let mains = mains.iter().filter(is_here).cloned().collect();
        Ok(Submission { copies: Arc::new(copies), project, shown_under: PathBuf::new(), manifest, mains })
    }

    /// Returns the name that a file of the copy is shown by.
    pub fn name_of(&self, file: &Path) -> PathBuf {
        match file.strip_prefix(&self.project.top) {
            Ok(name) => self.shown_under.join(name),
            Err(_) => file.into(),
        }
    }
}

/// Returns the name in the copy of the file that a `--main` names. That differs if `main` has the number that the
/// learning platform seems to have added.
fn unnumbered(main: &Path, work: &Work) -> PathBuf {
    let Work::Uploads(uploads, _) = work else { return main.into() };
    let upload = uploads.iter().find(|upload| upload.numbered_name.as_ref().is_some_and(|name| name.ends_with(main)));
    upload.map_or(main, |upload| &upload.name).into()
}

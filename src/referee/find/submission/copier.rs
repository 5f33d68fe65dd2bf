//! Copies and unpacks a submission's files, and checks the limits as it goes.

use super::Manifest;
use crate::referee::find::archive::{is_zip, Archive};
use crate::referee::find::folder::{is_in_packages, walk, walk_everything, Item, Kind, PACKAGES};
use crate::referee::find::kind::can_be_built_or_run;
use crate::referee::find::source::is_named_in_a_source;
use crate::referee::find::student::{Upload, Work, MOST_SUBMITTED_FILES};
use crate::referee::languages::Languages;
use crate::referee::run::copies::{copy_file, make_link, mark_as_copied};
use crate::referee::run::environment::VERSION_FILES;
use crate::referee::run::interrupt;
use crate::referee::run::temp::{lack_of_room, remove_folder};
use crate::text::{count, path_text};
use anyhow::{bail, ensure, Context, Result};
use std::collections::HashSet;
use std::fs::{self, File};
use std::iter;
use std::path::{Path, PathBuf};

const LARGEST_SUBMISSION_MIB: u64 = 256;
/// Packages for JavaScript come in many more files than a person writes, so they have a limit of their own.
const MOST_PACKAGE_FILES: usize = 100_000;

/// Where items are read from.
#[derive(Clone, Copy)]
enum Place<'a> {
    /// A folder on the disk, with its links resolved, and its name in the copy. A link may lead anywhere in it.
    Folder(&'a Path, &'a Path),
    /// Single files on the disk, with their links resolved. A link may lead to any of them.
    Files(&'a HashSet<PathBuf>),
    Zip(&'a Archive),
}

pub(super) struct Copier<'a> {
    top: &'a Path,
    languages: &'a Languages,
    used: Usage,
    /// The originals of the zips that have become folders.
    unpacked: HashSet<PathBuf>,
    pub manifest: Manifest,
}

/// How much of each limit the copy has used.
#[derive(Clone, Copy, Default)]
struct Usage {
    bytes: u64,
    files: usize,
    package_files: usize,
}

impl<'a> Copier<'a> {
    pub fn new(top: &'a Path, languages: &'a Languages) -> Copier<'a> {
        Copier { top, languages, used: Usage::default(), unpacked: HashSet::new(), manifest: Manifest::default() }
    }

    /// Copies all of `work` into the top folder, and unpacks the zips that are among its files.
    pub fn copy(&mut self, work: &Work) -> Result<()> {
        let here = Path::new("");
        match work {
            Work::Path(folder) if folder.is_dir() => {
                self.copy_items(walk(folder), folder, here, Place::Folder(&fs::canonicalize(folder)?, here))?;
            }
            Work::Path(file) => {
                ensure!(file.is_file() || file.is_symlink(), "it is not a regular file");
                let name = Path::new(file.file_name().unwrap_or_default());
                self.copy_item(&Item::of_file(file), name, Place::Files(&HashSet::new()))?;
            }
            Work::Uploads(uploads, archive) => {
                let from = match archive {
                    Some(archive) => Place::Zip(archive),
                    None => {
                        let files = uploads.iter().filter(|upload| upload.item.kind == Kind::File);
                        Place::Files(&files.filter_map(|upload| fs::canonicalize(&upload.item.path).ok()).collect())
                    }
                };
                for Upload { item, name, .. } in uploads {
                    self.copy_item(item, name, from)?;
                }
            }
        }
        self.unpack_zips()
    }

    /// Copies each file again under the name with the learning platform's number, in case a program opens it by that
    /// name.
    pub fn add_numbered_names(&self, work: &Work) -> Result<()> {
        let Work::Uploads(uploads, _) = work else { return Ok(()) };
        for Upload { name, numbered_name, .. } in uploads {
            // A build tool that is given the whole folder must not find a source twice.
            let is_compiled = self.languages.of(name).is_some_and(|language| !language.is_interpreted());
            let Some(numbered) = numbered_name.as_ref().filter(|_| !is_compiled) else { continue };
            let [file, twin] = [name, numbered].map(|name| self.top.join(name));
            if file.is_file() && twin.symlink_metadata().is_err() {
                copy_file(&file, &twin)?;
            }
        }
        Ok(())
    }

    /// Turns each zip into a folder of the same name. The zips that come out of those are not opened.
    fn unpack_zips(&mut self) -> Result<()> {
        let is_all_there_is = self.manifest.originals.len() == 1;
        for name in &self.zips(|_| true)? {
            // A zip that was handed in by itself is the student's whole folder.
            let is_the_top = is_all_there_is && name.iter().count() == 1;
            self.unpack_in_place(name, if is_the_top { Path::new("") } else { name })?;
        }
        let is_inner = |original: &Path| original.ancestors().skip(1).any(|above| self.unpacked.contains(above));
        for name in self.zips(is_inner)? {
            self.manifest.unopened_zips.push((name, "it is inside another zip".into()));
        }
        Ok(())
    }

    /// Returns the names of the zips whose originals are `wanted`. One that a source names is left out, since that
    /// program needs it as a file.
    fn zips(&self, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
        let names = Vec::from_iter(self.manifest.originals.keys().filter(|name| !is_in_packages(name)));
        let files = Vec::from_iter(names.iter().map(|name| self.top.join(name)));
        let mut zips = Vec::new();
        for name in names.into_iter().filter(|name| is_zip(name) && wanted(&self.manifest.originals[*name])) {
            interrupt::check()?;
            if !is_named_in_a_source(name, &files, self.languages) {
                zips.push(name.clone());
            }
        }
        Ok(zips)
    }

    /// Replaces the zip called `name` by the folder called `folder`. The zip is put back if it is broken or passes a
    /// limit. It is also put back if it lies beside other files and holds no code, since a program may open it as data.
    fn unpack_in_place(&mut self, name: &Path, folder: &Path) -> Result<()> {
        let (place, aside) = (self.top.join(name), self.top.with_file_name("unpacking.zip"));
        let before = (self.used, self.manifest.clone());
        let original = self.manifest.originals.remove(name).unwrap_or_default();
        self.used.bytes = self.used.bytes.saturating_sub(place.metadata()?.len());
        fs::rename(&place, &aside)?;
        fs::create_dir_all(self.top.join(folder))?;
        let failure = match self.unpack(&aside, &original, folder) {
            Ok(()) if folder != name || self.may_hold_code(folder) => {
                self.unpacked.insert(original);
                return Ok(fs::remove_file(aside)?);
            }
            Ok(()) => None,
            Err(error) => {
                // Neither an interrupt nor a full disk is the zip's fault.
                interrupt::check()?;
                if let Some(obstacle) = lack_of_room(&error) {
                    bail!(obstacle);
                }
                Some((name.to_path_buf(), format!("{error:#}")))
            }
        };
        remove_folder(&self.top.join(folder))?;
        fs::create_dir_all(self.top)?;
        fs::rename(aside, place)?;
        (self.used, self.manifest) = before;
        self.manifest.unopened_zips.extend(failure);
        Ok(())
    }

    /// Unpacks `zip`, which is a copy of `original`, into the folder called `folder`.
    fn unpack(&mut self, zip: &Path, original: &Path, folder: &Path) -> Result<()> {
        let archive = Archive::open(zip, original)?;
        if let Some(entry) = archive.escaping.first() {
            bail!("its entry {} leads outside it", path_text(entry));
        }
        self.copy_items(archive.walk(original).into_iter().map(Ok), original, folder, Place::Zip(&archive))
    }

    fn may_hold_code(&self, folder: &Path) -> bool {
        let mut names = self.manifest.originals.keys().filter(|name| name.starts_with(folder));
        names.any(|name| is_zip(name) || can_be_built_or_run(&self.top.join(name), self.languages))
    }

    /// Copies the `items` of `folder` to the folder that is called `name` in the copy.
    fn copy_items(
        &mut self,
        items: impl Iterator<Item = Result<Item>>,
        folder: &Path,
        name: &Path,
        from: Place,
    ) -> Result<()> {
        for item in items {
            let item = item?;
            self.copy_item(&item, &name.join(item.path.strip_prefix(folder)?), from)?;
        }
        Ok(())
    }

    fn copy_item(&mut self, item: &Item, name: &Path, from: Place) -> Result<()> {
        interrupt::check()?;
        self.count(name)?;
        let path = &item.path;
        match (item.kind, from) {
            (Kind::PassedOver, _) => self.manifest.passed_over.push(name.into()),
            (Kind::EmptyFolder, _) => fs::create_dir_all(self.top.join(name))?,
            (Kind::File, _) => self.copy_file(path, name, from)?,
            (Kind::Link, _) => self.copy_link(path, name, from)?,
            (Kind::Packages, Place::Folder(..)) => self.copy_items(walk_everything(path), path, name, from)?,
            (Kind::Packages, Place::Files(_)) => {
                self.copy_items(walk_everything(path), path, name, Place::Folder(&fs::canonicalize(path)?, name))?;
            }
            (Kind::Packages, Place::Zip(archive)) => {
                self.copy_items(archive.walk_everything(path).into_iter().map(Ok), path, name, from)?;
            }
        }
        Ok(())
    }

    fn copy_file(&mut self, path: &Path, name: &Path, from: Place) -> Result<()> {
        // The user's files choose the versions of tools, since the student's may ask for one that is not installed.
        if VERSION_FILES.iter().any(|file| name.ends_with(file)) {
            self.manifest.passed_over.push(name.into());
            return Ok(());
        }
        if let Some(twin) = self.manifest.originals.insert(name.into(), path.into()) {
            bail!("both {} and {} would be {}", path_text(&twin), path_text(path), path_text(name));
        }
        let copy = self.top.join(name);
        let cannot_copy = || format!("cannot copy {}", path_text(name));
        let Place::Zip(archive) = from else {
            self.add_bytes(path.metadata().with_context(cannot_copy)?.len(), name)?;
            return copy_file(path, &copy).with_context(cannot_copy);
        };
        let create = || fs::create_dir_all(copy.with_file_name("")).and_then(|()| File::create_new(&copy));
        self.add_bytes(archive.size(path)?, name)?;
        archive.unpack(path, &mut create().with_context(cannot_copy)?)?;
        mark_as_copied(&copy).with_context(cannot_copy)
    }

    /// A link to one of the submission's files becomes a copy of that file. A link to one of its folders becomes a
    /// relative link, which leads to the same folder in every working copy.
    fn copy_link(&mut self, path: &Path, name: &Path, from: Place) -> Result<()> {
        let target = fs::canonicalize(path).unwrap_or_default();
        match from {
            Place::Files(files) if files.contains(&target) => self.copy_file(path, name, from),
            Place::Folder(folder, _) if target.starts_with(folder) && target.is_file() => {
                self.copy_file(path, name, from)
            }
            Place::Folder(folder, folder_name) if target.starts_with(folder) && target.is_dir() => {
                let up_to_the_top: PathBuf = iter::repeat_n("..", name.iter().count() - 1).collect();
                let target = Path::new(".").join(up_to_the_top).join(folder_name).join(target.strip_prefix(folder)?);
                Ok(make_link(&target, &self.top.join(name))?)
            }
            _ => {
                self.manifest.stray_links.push(name.into());
                Ok(())
            }
        }
    }

    fn count(&mut self, name: &Path) -> Result<()> {
        let (files, most, place) = if is_in_packages(name) {
            (&mut self.used.package_files, MOST_PACKAGE_FILES, format!(" in {PACKAGES}"))
        } else {
            (&mut self.used.files, MOST_SUBMITTED_FILES, String::new())
        };
        *files += 1;
        ensure!(*files <= most, "the files pass the limit of {}{place}", count(most, "file", "files"));
        Ok(())
    }

    fn add_bytes(&mut self, bytes: u64, name: &Path) -> Result<()> {
        self.used.bytes = self.used.bytes.saturating_add(bytes);
        ensure!(
            self.used.bytes <= LARGEST_SUBMISSION_MIB << 20,
            "the files pass the limit of {LARGEST_SUBMISSION_MIB} MiB, counted as far as {}",
            path_text(name)
        );
        Ok(())
    }
}

//! Reads a zip as if it were a folder.

use super::folder::{is_junk, kind_of_whole_folder, Item, Kind};
use super::kind::has_extension;
use crate::referee::run::interrupt;
use crate::text::path_text;
use anyhow::{ensure, Context, Result};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use zip::ZipArchive;

/// A large file is unpacked in steps of this size, so that an interrupt need not wait for all of it.
const BYTES_BETWEEN_CHECKS: u64 = 1 << 20;

/// An open zip. Its entries have paths that start with the zip's own, such as `work.zip/src/main.c`.
pub struct Archive {
    zip: Mutex<ZipArchive<BufReader<File>>>,
    entries: BTreeMap<PathBuf, Entry>,
    /// The names of the entries that would land outside the folder that the zip is unpacked in.
    pub escaping: Vec<PathBuf>,
}

struct Entry {
    index: usize,
    /// The size that the zip states for the unpacked file.
    size: u64,
    kind: Kind,
}

pub fn is_zip(path: &Path) -> bool {
    has_extension(path, &["zip"])
}

impl Archive {
    /// Opens a zip. Its entries get paths that start with `path`, which differs from `file` if that is a copy.
    pub fn open(file: &Path, path: &Path) -> Result<Archive> {
        let zip = ZipArchive::new(BufReader::new(File::open(file)?)).context("it is broken, or is no zip")?;
        let mut entries = BTreeMap::new();
        let mut escaping = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            let kind = if entry.is_dir() {
                Kind::EmptyFolder
            } else if entry.is_symlink() {
                Kind::Link
            } else {
                Kind::File
            };
            match entry.enclosed_name() {
                Some(name) if name == Path::new("") => {}
                Some(name) => _ = entries.insert(path.join(name), Entry { index, size: entry.size(), kind }),
                None => escaping.push(PathBuf::from(&*entry.name()?)),
            }
        }
        Ok(Archive { zip: Mutex::new(zip), entries, escaping })
    }

    /// Returns the paths of the files and folders that are directly in one of the zip's folders.
    pub fn children(&self, folder: &Path) -> Vec<PathBuf> {
        let mut children: Vec<PathBuf> = Vec::new();
        for (path, _) in self.below(folder) {
            children.extend(path.ancestors().find(|above| above.parent() == Some(folder)).map(PathBuf::from));
        }
        children.dedup();
        children
    }

    /// Returns the item at a path, unless that is a folder.
    pub fn file(&self, path: &Path) -> Option<Item> {
        let kind = self.entries.get(path).map(|entry| entry.kind).filter(|&kind| kind != Kind::EmptyFolder)?;
        Some(Item { path: path.into(), kind })
    }

    /// Lists one of the zip's folders as [`walk`](super::folder::walk) would list it on the disk.
    pub fn walk(&self, folder: &Path) -> Vec<Item> {
        let exists = |path: &Path| self.entries.contains_key(path) || self.below(path).next().is_some();
        let mut items: Vec<Item> = Vec::new();
        for Item { path, kind } in self.walk_everything(folder) {
            if items.last().is_some_and(|whole| path.starts_with(&whole.path) && whole.kind != Kind::File) {
                continue;
            }
            let nearest_folder = usize::from(kind != Kind::EmptyFolder);
            let folders = Vec::from_iter(path.ancestors().skip(nearest_folder).take_while(|&above| above != folder));
            let as_a_whole =
                |above: &&Path| Some(Item { path: above.into(), kind: kind_of_whole_folder(above, exists)? });
            items.push(folders.iter().rev().find_map(as_a_whole).unwrap_or(Item { path: path.clone(), kind }));
        }
        items
    }

    /// Lists one of the zip's folders, and goes into every folder below it.
    pub fn walk_everything(&self, folder: &Path) -> Vec<Item> {
        let mut items = Vec::new();
        for (path, entry) in self.below(folder) {
            if entry.kind != Kind::EmptyFolder || self.below(path).next().is_none() {
                let kind = if is_junk(path) { Kind::PassedOver } else { entry.kind };
                items.push(Item { path: path.clone(), kind });
            }
        }
        items
    }

    /// Returns the size that the zip states for a file. [`Archive::unpack`] never writes more than that.
    pub fn size(&self, path: &Path) -> Result<u64> {
        Ok(self.entry(path)?.size)
    }

    pub fn unpack(&self, path: &Path, output: &mut impl Write) -> Result<()> {
        let name = path_text(Path::new(path.file_name().unwrap_or_default()));
        let entry = self.entry(path)?;
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        ensure!(!zip.by_index_data(entry.index)?.encrypted(), "{name} is encrypted with a password");
        let mut copy = || {
            let mut file = zip.by_index(entry.index)?;
            let mut left = entry.size;
            while let written @ 1.. = io::copy(&mut file.by_ref().take(left.min(BYTES_BETWEEN_CHECKS)), output)? {
                interrupt::check()?;
                left -= written;
            }
            // Reading to the end also has the checksum tested.
            ensure!(file.read(&mut [0])? == 0, "it is larger than the zip says");
            Ok(())
        };
        copy().with_context(|| format!("cannot unpack {name}"))
    }

    fn entry(&self, path: &Path) -> Result<&Entry> {
        self.entries.get(path).with_context(|| format!("it has no entry {}", path_text(path)))
    }

    /// Returns the entries in a folder, at every depth. Paths sort by their parts, so these follow the folder's own.
    fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Entry)> {
        let after = self.entries.range(folder.to_path_buf()..).skip_while(move |(path, _)| *path == folder);
        after.take_while(move |(path, _)| path.starts_with(folder))
    }
}

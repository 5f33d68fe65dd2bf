//! A class: a folder or a zip that holds every student's files.

use super::archive::{is_zip, Archive};
use super::folder::{is_hidden, is_junk, is_python_installation, walk, Item, Kind};
use super::kind::{has_extension, may_be_code};
use super::names::Names;
use super::student::{Student, Upload, Work};
use crate::referee::languages::Languages;
use crate::text::escape_non_utf8;
use anyhow::{ensure, Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The folders of version control. They are never students, although their sample hooks look like programs.
const REPOSITORIES: [&str; 3] = [".git", ".hg", ".svn"];

pub struct Class {
    pub students: Vec<Student>,
    /// The paths that are in the class, and are no student's.
    pub strays: Vec<PathBuf>,
    /// Without `--names`, the learning platform that the names of the class's loose files seem to come from.
    pub likely_platform: Option<&'static str>,
}

impl Class {
    /// Without `names`, each entry of the class is a student. `outputs` are the paths that `grade` is to write, which
    /// an earlier run may have left in the class.
    pub fn read(path: &Path, names: Option<&Names>, outputs: &[&Path], languages: &Languages) -> Result<Class> {
        let name = path.display();
        path.metadata().with_context(|| format!("cannot read {name}"))?;
        if path.is_dir() {
            return Class::in_folder(path, names, outputs, languages);
        }
        ensure!(is_zip(path), "{name} is neither a folder nor a zip. For one program, use judge");
        let archive = Archive::open(path, path).with_context(|| format!("cannot read {name}"))?;
        Ok(Class::in_zip(path, &Arc::new(archive), names))
    }

    fn in_folder(folder: &Path, names: Option<&Names>, outputs: &[&Path], languages: &Languages) -> Result<Class> {
        let name = folder.display();
        let outputs: Vec<PathBuf> = outputs.iter().filter_map(|output| fs::canonicalize(output).ok()).collect();
        let is_output = |entry: &Path| {
            fs::canonicalize(entry).is_ok_and(|entry| outputs.contains(&entry)) && holds_only_results(entry)
        };
        let mut entries = entries_of(folder).with_context(|| format!("cannot read {name}"))?;
        entries.retain(|entry| !is_junk(entry) && !is_output(entry));
        ensure!(!entries.is_empty(), "the folder {name} is empty");
        let (entries, mut strays): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| !is_hidden(entry) || holds_code(entry, languages));

        let Some(names) = names else {
            let likely_platform = Names::platform_of(entries.iter().filter(|entry| entry.is_file()));
            let students = entries.into_iter().map(|entry| student(&entry, Work::Path(entry.clone()))).collect();
            return Ok(Class { students, strays, likely_platform });
        };
        let mut items = Vec::new();
        for entry in entries {
            let count_before = items.len();
            if entry.is_dir() {
                items.extend(walk(&entry).collect::<Result<Vec<_>>>()?);
            } else if entry.is_file() {
                items.push(Item::of_file(&entry));
            }
            if items.len() == count_before {
                strays.push(entry);
            }
        }
        let (students, unmatched) = names.group(folder, items, None);
        strays.extend(unmatched);
        Ok(Class { students, strays, likely_platform: None })
    }

    /// Reads only the names in the zip. Each student's entries are unpacked when that student is graded.
    fn in_zip(zip: &Path, archive: &Arc<Archive>, names: Option<&Names>) -> Class {
        let children = |folder: &Path| Vec::from_iter(archive.children(folder).into_iter().filter(|it| !is_junk(it)));
        let mut entries = children(zip);
        // Zipping a class's folder puts that folder around the students.
        if let ([only], None) = (&entries[..], names) {
            if archive.file(only).is_none() {
                entries = children(only);
            }
        }
        let (mut strays, entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| is_hidden(entry));
        strays.extend_from_slice(&archive.escaping);
        let items_of = |entry: &PathBuf| archive.file(entry).map_or_else(|| archive.walk(entry), |file| vec![file]);

        if let Some(names) = names {
            let (students, unmatched) = names.group(zip, entries.iter().flat_map(items_of).collect(), Some(archive));
            strays.extend(unmatched);
            return Class { students, strays, likely_platform: None };
        }
        let mut students = Vec::new();
        for entry in &entries {
            let folder = if archive.file(entry).is_some() { entry.with_file_name("") } else { entry.clone() };
            let upload = |item: Item| {
                let name = item.path.strip_prefix(&folder).unwrap_or(&item.path).into();
                Upload { item, name, numbered_name: None }
            };
            let uploads = items_of(entry).into_iter().map(upload).collect();
            students.push(student(entry, Work::Uploads(uploads, Some(Arc::clone(archive)))));
        }
        let likely_platform = Names::platform_of(entries.iter().filter(|entry| archive.file(entry).is_some()));
        Class { students, strays, likely_platform }
    }
}

fn entries_of(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        entries.push(entry?.path());
    }
    entries.sort();
    Ok(entries)
}

/// Returns whether an entry holds only the kinds of file that `grade` writes, so that skipping it loses no student.
fn holds_only_results(entry: &Path) -> bool {
    let is_a_result = |file: &Path| has_extension(file, &["txt", "csv"]);
    if entry.is_dir() {
        return files_below(entry).all(|file| is_a_result(&file));
    }
    is_a_result(entry)
}

fn holds_code(entry: &Path, languages: &Languages) -> bool {
    if !entry.is_dir() {
        return may_be_code(entry, languages);
    }
    let is_a_tools =
        REPOSITORIES.iter().any(|name| entry.ends_with(name)) || is_python_installation(entry, Path::exists);
    !is_a_tools && files_below(entry).any(|file| may_be_code(&file, languages))
}

fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + '_ {
    walk(folder).flatten().filter(|item| item.kind != Kind::PassedOver).map(|item| item.path)
}

/// Makes a student who is named after an entry of the class.
fn student(entry: &Path, work: Work) -> Student {
    // A name's own backslashes are doubled, so that it cannot equal another name whose odd bytes were escaped.
    let parts = entry.file_name().unwrap_or_default().as_encoded_bytes().split(|&byte| byte == b'\\');
    let name = parts.map(escape_non_utf8).collect::<Vec<_>>().join("\\\\");
    Student { name, id: None, feedback_prefix: None, work }
}

//! A class: a folder that holds every student's files.

use super::folder::{is_hidden, is_litter, is_python_installation, walk};
use super::kind::{has_extension, is_a_program, is_archive};
use super::names::Names;
use super::student::{Student, Work};
use crate::referee::languages::Languages;
use crate::text::escape_non_utf8;
use anyhow::{ensure, Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// Their sample hooks would pass for programs.
const REPOSITORIES: [&str; 3] = [".git", ".hg", ".svn"];

pub struct Class {
    pub students: Vec<Student>,
    /// What is in the folder, and is no student's.
    pub strays: Vec<PathBuf>,
}

impl Class {
    /// Without `names`, each entry of the folder is a student. `outputs` are what an earlier run may have left there.
    pub fn read(folder: &Path, names: Option<&Names>, outputs: &[&Path], languages: &Languages) -> Result<Class> {
        let name = folder.display();
        folder.metadata().with_context(|| format!("cannot read {name}"))?;
        ensure!(!is_archive(folder), "{name} is an archive. Unpack it, and name the folder");
        ensure!(folder.is_dir(), "{name} is not a folder. For one program, use judge");

        let outputs: Vec<PathBuf> = outputs.iter().filter_map(|output| fs::canonicalize(output).ok()).collect();
        let is_output = |entry: &Path| {
            fs::canonicalize(entry).is_ok_and(|entry| outputs.contains(&entry)) && holds_only_results(entry)
        };
        let mut entries = entries_of(folder).with_context(|| format!("cannot read {name}"))?;
        entries.retain(|entry| !is_litter(entry) && !is_output(entry));
        ensure!(!entries.is_empty(), "the folder {name} is empty");
        let (entries, mut strays): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| !is_hidden(entry) || holds_a_program(entry, languages));

        let Some(names) = names else {
            return Ok(Class { students: entries.into_iter().map(student).collect(), strays });
        };
        let mut files = Vec::new();
        for entry in entries {
            let count_before = files.len();
            if entry.is_dir() {
                files.extend(walk(&entry).collect::<Result<Vec<_>>>()?);
            } else if entry.is_file() {
                files.push(entry.clone());
            }
            if files.len() == count_before {
                strays.push(entry);
            }
        }
        let (students, unmatched) = names.group(folder, files);
        strays.extend(unmatched);
        Ok(Class { students, strays })
    }

    /// The platform that the names of its loose files seem to come from.
    pub fn flat_export(&self) -> Option<&'static str> {
        let mut loose = Vec::new();
        for student in &self.students {
            match &student.work {
                Work::Entry(entry) if entry.is_file() => loose.push(entry.as_path()),
                _ => {}
            }
        }
        Names::platform_of(&loose)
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

/// Whether it is what `grade` writes, and so hides no student.
fn holds_only_results(entry: &Path) -> bool {
    if entry.is_dir() {
        return walk(entry).flatten().all(|file| has_extension(&file, &["txt", "csv"]));
    }
    has_extension(entry, &["csv", "txt"])
}

fn holds_a_program(entry: &Path, languages: &Languages) -> bool {
    if !entry.is_dir() {
        return is_a_program(entry, languages);
    }
    let is_a_tools = REPOSITORIES.iter().any(|name| entry.ends_with(name)) || is_python_installation(entry);
    !is_a_tools && walk(entry).flatten().any(|file| is_a_program(&file, languages))
}

fn student(entry: PathBuf) -> Student {
    // With its own backslashes doubled, no name can pass for another's escaped bytes.
    let parts = entry.file_name().unwrap_or_default().as_encoded_bytes().split(|&byte| byte == b'\\');
    let name = parts.map(escape_non_utf8).collect::<Vec<_>>().join("\\\\");
    Student { name, id: None, feedback_prefix: None, work: Work::Entry(entry) }
}

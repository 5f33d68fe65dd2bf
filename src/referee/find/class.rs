//! A class: a folder with one entry for each student.

use crate::referee::entrant::{Nomination, Nominee};
use crate::referee::find::command::{is_archive, looks_executable};
use crate::referee::find::folder::{entries_of, real_path, Contents};
use crate::referee::find::source::SourceFile;
use crate::referee::languages::Languages;
use crate::text::{escape_non_utf8, list};
use anyhow::{bail, ensure, Context, Result};
use std::path::{Path, PathBuf};

/// One nominee for each entry of the folder but `gradebook`, which an earlier run may have left there.
pub fn students(class: &Path, gradebook: Option<&Path>, languages: &Languages) -> Result<Vec<Nominee>> {
    let name = class.display();
    class.metadata().with_context(|| format!("cannot read {name}"))?;
    ensure!(!is_archive(class), "{name} is an archive. Unpack it, and name the folder");
    ensure!(class.is_dir(), "{name} is not a folder. For one program, use judge");
    let mut students = Vec::new();
    for entry in entries_of(class)? {
        if gradebook.is_some_and(|file| file.is_file() && same_file::is_same_file(file, &entry).unwrap_or(false)) {
            continue;
        }
        let nomination = match main_file(&entry, languages) {
            Ok(path) => Nomination::File { path, arguments: Vec::new() },
            Err(why) => Nomination::Nothing(format!("{why:#}")),
        };
        // With its own backslashes doubled, no name can pass for another's escaped bytes.
        let parts = entry.file_name().unwrap_or_default().as_encoded_bytes().split(|&byte| byte == b'\\');
        let name = Vec::from_iter(parts.map(escape_non_utf8)).join("\\\\");
        students.push(Nominee { name, nomination });
    }
    ensure!(!students.is_empty(), "the folder {name} is empty");
    Ok(students)
}

/// A student's only source that is not a module, or else their only executable.
fn main_file(entry: &Path, languages: &Languages) -> Result<PathBuf> {
    if !entry.is_dir() {
        entry.metadata().context("it cannot be read")?;
        ensure!(!is_archive(entry), "it is an archive; unpack it into a folder");
        ensure!(languages.of(entry).is_some() || looks_executable(entry), "it is not in a language that tumble builds");
        return Ok(entry.to_path_buf());
    }
    let Contents { sources, executables, others, .. } = Contents::of(entry, languages)?;
    let names = |files: &[PathBuf]| {
        let inside = files.iter().map(|file| file.strip_prefix(entry).unwrap_or(file));
        list(inside.map(|file| escape_non_utf8(file.as_os_str().as_encoded_bytes())))
    };
    let programs = if sources.is_empty() { executables } else { without_parts(sources, languages) };
    match &programs[..] {
        [only] => Ok(only.clone()),
        [] if others.is_empty() => bail!("the folder is empty"),
        [] if others.iter().any(|file| is_archive(file)) => {
            bail!("it holds only {}; unpack the archive", names(&others))
        }
        [] => bail!("it holds no program in a language that tumble builds, only {}", names(&others)),
        _ => bail!("it holds several programs: {}; keep one", names(&programs)),
    }
}

/// Leaves out the sources that are parts of another, since all of them are one student's.
fn without_parts(mut files: Vec<PathBuf>, languages: &Languages) -> Vec<PathBuf> {
    let sources: Vec<_> = files.iter().filter_map(|file| SourceFile::read(file, languages.of(file)?).ok()).collect();
    let blank = sources.iter().filter(|source| source.bytes.trim_ascii().is_empty());
    let mut parts: Vec<_> = blank.map(|source| real_path(&source.path)).collect();
    for source in sources.iter().filter(|source| source.has_main() || !source.language.links()) {
        if source.language.links() {
            let without_main = sources.iter().filter(|other| source.language.claims(&other.path) && !other.has_main());
            parts.extend(without_main.map(|other| real_path(&other.path)));
        }
        // An import that could run on its own is either a module with a self-test, or a program under test.
        if source.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main")) {
            parts.extend(source.imports().into_iter().map(|module| module.path));
        }
    }
    if files.iter().any(|file| !parts.contains(&real_path(file))) {
        files.retain(|file| !parts.contains(&real_path(file)));
    }
    files
}

//! Which of a student's files starts their program.

use super::command::{is_archive, looks_executable};
use super::source::{modules_of, stem, SourceFile};
use crate::referee::languages::Languages;
use crate::text::{list, path_text};
use anyhow::{bail, Result};
use regex_lite::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Without its extension. Browsers and platforms number a file that comes twice.
static MAIN_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(main|__main__)(-\d+| ?\(\d+\))?$"));
/// A path from the student's folder, such as `test_a.py`, `a.spec.js`, `ATest.java` or `tests/a.py`.
static TEST_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i:(^|[^a-z])(test|spec\b))|Test"));
/// In Python or JavaScript.
static READS_INPUT: LazyLock<Regex> = LazyLock::new(|| pattern(r"input\(|stdin|(open|read|readFileSync)\(0"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("our own patterns are sound")
}

/// The one of `files`, which are all under `top`, that starts the program. `chosen` are those that `--main` names.
pub fn main_file(top: &Path, files: &[PathBuf], chosen: Vec<PathBuf>, languages: &Languages) -> Result<PathBuf> {
    let names = |files: &[PathBuf]| list(files.iter().map(|file| path_text(file.strip_prefix(top).unwrap_or(file))));
    let programs = if chosen.is_empty() { programs_among(top, files, languages) } else { chosen };
    match &programs[..] {
        [only] => Ok(only.clone()),
        [] if files.is_empty() => bail!("the folder is empty"),
        [] if files.iter().any(|file| is_archive(file)) => bail!("it holds only {}; unpack the archive", names(files)),
        [] => bail!("it holds no program in a language that tumble builds, only {}", names(files)),
        _ => bail!("it holds several programs: {}; choose one with --main", names(&programs)),
    }
}

/// The files that could be the program, or only those of them that are called `main`.
fn programs_among(top: &Path, files: &[PathBuf], languages: &Languages) -> Vec<PathBuf> {
    let mut programs: Vec<PathBuf> = files.iter().filter(|file| languages.of(file).is_some()).cloned().collect();
    if programs.is_empty() {
        programs = files.iter().filter(|file| looks_executable(file)).cloned().collect();
    } else if programs.len() > 1 {
        programs = without_helpers(top, programs, languages);
    }
    let is_called_main = |file: &PathBuf| MAIN_NAME.is_match(&stem(file));
    if programs.iter().any(is_called_main) {
        programs.retain(is_called_main);
    }
    programs
}

/// Leaves out the sources that cannot start a program, unless none can.
fn without_helpers(top: &Path, sources: Vec<PathBuf>, languages: &Languages) -> Vec<PathBuf> {
    let is_test = |file: &PathBuf| TEST_NAME.is_match(&file.strip_prefix(top).unwrap_or(file).to_string_lossy());
    let (tests, others): (Vec<_>, Vec<_>) = sources.iter().cloned().partition(is_test);
    let mut helpers = modules_of(&sources, &others, languages);
    let tested = modules_of(&sources, &tests, languages);

    let mut linked_without_main = Vec::new();
    let mut has_linked_main = false;
    for file in &sources {
        let Some(Ok(source)) = languages.of(file).map(|language| SourceFile::read(file, language)) else { continue };
        // What a test imports may be the program itself, unless it reads no input.
        let is_only_tested = tested.contains(file) && !READS_INPUT.is_match(&source.searched_text());
        if is_only_tested || source.bytes.trim_ascii().is_empty() {
            helpers.insert(source.path);
        } else if source.language.links() && source.has_main() {
            has_linked_main = true;
        } else if source.language.links() {
            linked_without_main.push(source.path);
        }
    }
    // Otherwise they may be a program that lacks its `main`, beside a script that is no solution.
    if has_linked_main {
        helpers.extend(linked_without_main);
    }

    let programs: Vec<PathBuf> = sources.iter().filter(|file| !helpers.contains(*file)).cloned().collect();
    if programs.is_empty() {
        return sources;
    }
    programs
}

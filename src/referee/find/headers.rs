//! The folders that a project's own build would have put on the path for headers.

use super::source::SourceFile;
use crate::referee::languages::Language;
use regex_lite::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"#\s*include\s*(["<])([^">\n]+)"#).expect("our own patterns are sound"));
/// In angle brackets these are the system's, even if the student has a header of the same name.
const SYSTEM_HEADERS: [&str; 9] =
    ["assert.h", "errno.h", "limits.h", "math.h", "memory.h", "search.h", "signal.h", "string.h", "time.h"];

/// The folders in which the files of `code` would find the headers that a compiler does not find by itself, nearest the
/// top first. No other folder is given, since a student's `time.h` there would hide the system's.
pub fn header_folders(code: &[&PathBuf], language: &Language) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for source in code.iter().filter_map(|path| SourceFile::read(path, language).ok()) {
        for include in INCLUDE.captures_iter(&source.searched_text()) {
            let name = Path::new(&include[2]);
            let is_found = match &include[1] {
                "<" => SYSTEM_HEADERS.contains(&&include[2]),
                _ => source.home().join(name).exists(),
            };
            if !is_found {
                let headers = code.iter().filter(|file| file.ends_with(name));
                folders.extend(headers.filter_map(|header| header.ancestors().nth(name.components().count())));
            }
        }
    }
    folders.sort_by_key(|folder| (folder.components().count(), *folder));
    folders.dedup();
    folders.into_iter().map(Path::to_path_buf).collect()
}

//! The folders that a project's own build would have put on the path for headers.

use super::source::SourceFile;
use crate::referee::languages::Language;
use regex_lite::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"#\s*include\s*["<]([^">\n]+)"#).expect("our own patterns are sound"));

/// The folders in which `code` would find the headers that are not beside the files that include them, nearest the
/// top first. No other folder is given, since a student's `time.h` would hide the system's.
pub fn header_folders(code: &[&PathBuf], files: &[PathBuf], language: &Language) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for source in code.iter().filter_map(|path| SourceFile::read(path, language).ok()) {
        for include in INCLUDE.captures_iter(&source.searched_text()) {
            let name = Path::new(&include[1]);
            if source.home().join(name).exists() {
                continue;
            }
            let headers = files.iter().filter(|file| file.ends_with(name));
            folders.extend(headers.filter_map(|header| header.ancestors().nth(name.components().count())));
        }
    }
    folders.sort_by_key(|folder| (folder.components().count(), *folder));
    folders.dedup();
    folders.into_iter().map(Path::to_path_buf).collect()
}

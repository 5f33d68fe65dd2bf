//! Undoes what a build tool writes in the user's own folders.

use crate::referee::languages::Language;
use std::fs;
use std::path::{Path, PathBuf};

/// The files that a build tool may write in the user's own folders, such as `Cargo.lock`, each with what it held
/// before the build. Dropping this puts them back.
///
/// The tool cannot simply be given a copy, since a project may depend on others by relative paths.
pub struct LeftFiles(Vec<(PathBuf, Option<Vec<u8>>)>);

impl LeftFiles {
    /// Looks in each folder above the build file that has a build file of the same name, as the top of a workspace
    /// does.
    pub fn around(build_file: &Path, language: &Language) -> LeftFiles {
        let mut files = Vec::new();
        let name = build_file.file_name().unwrap_or_default();
        for left in language.leaves.iter().flatten() {
            let build_file = fs::canonicalize(build_file).unwrap_or_default();
            for folder in build_file.ancestors().skip(1).filter(|folder| folder.join(name).exists()) {
                let file = folder.join(left);
                match fs::read(&file) {
                    Ok(before) => files.push((file, Some(before))),
                    Err(_) if file.symlink_metadata().is_err() => files.push((file, None)),
                    Err(_) => {}
                }
            }
        }
        LeftFiles(files)
    }
}

impl Drop for LeftFiles {
    fn drop(&mut self) {
        for (file, before) in &self.0 {
            let _ = match before {
                None => fs::remove_file(file),
                Some(before) if fs::read(file).is_ok_and(|now| now == *before) => Ok(()),
                Some(before) => fs::write(file, before),
            };
        }
    }
}

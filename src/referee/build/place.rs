//! Where a compiler is given a source. It may need another name, other bytes, or masks beside it.

use crate::referee::find::source::SourceFile;
use crate::referee::run::os;
use crate::text::plain_path;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// How many folders above its own a stand-in can still reach with `..`.
const FOLDERS_ABOVE: usize = 2;

/// The file to give the compiler for a program's `number`th source. `is_a_copy` says whether we may change it.
pub fn place(source: &SourceFile, number: usize, build: &Path, is_a_copy: bool) -> Result<PathBuf> {
    let language = source.language;
    let own_name = source.path.file_name().unwrap_or_default().to_os_string();
    if let Some(file) = &language.file {
        let is_renamed = number == 0 || file.contains("{class}");
        let name = if is_renamed { file.replace("{class}", &source.java_classes().public).into() } else { own_name };
        let mut folder = build.join("source");
        if folder.join(&name).exists() {
            folder.push(number.to_string());
        }
        write(source, &folder, name)
    } else if is_a_copy {
        write(source, source.home(), own_name)
    } else if source.is_as_saved && language.masks.is_none() {
        Ok(plain_path(&source.path))
    } else {
        stand_in(source, &build.join(format!("source-{number}")), own_name)
    }
}

fn write(source: &SourceFile, folder: &Path, name: OsString) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join(&name), &source.bytes)?;
    for (mask, text) in source.language.masks.iter().flatten() {
        fs::write(folder.join(Path::new(mask).file_name().context("a mask has no name")?), text)?;
    }
    Ok(folder.join(name))
}

/// A copy of a file that the user named, among links to all that surrounds it, so that it finds its headers and data.
fn stand_in(source: &SourceFile, mirror: &Path, name: OsString) -> Result<PathBuf> {
    let home = fs::canonicalize(source.home())?;
    let top = home.ancestors().take(FOLDERS_ABOVE + 1).last().unwrap_or(&home);
    let mirrored_home = PathBuf::from_iter(mirror.iter().chain(home.strip_prefix(top)?));
    // Files come before links, since writing to a link would change the author's file.
    let copy = write(source, &mirrored_home, name)?;
    for (real, mirrored) in home.ancestors().zip(mirrored_home.ancestors()).take(FOLDERS_ABOVE + 1) {
        let Ok(entries) = real.read_dir() else { continue };
        for entry in entries.flatten() {
            match os::symlink(entry.path(), mirrored.join(entry.file_name())) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
                _ => {}
            }
        }
    }
    Ok(copy)
}

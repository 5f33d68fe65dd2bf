//! Gives a tool that builds among its sources, as `make` does, a copy of the project to write in.

use crate::referee::find::folder::{walk, Item, Kind};
use crate::referee::run::copies::{copy_file, make_link};
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};

/// Copies the files of the project at `top`, and follows its links.
pub fn copy_project(top: &Path, copy: &Path) -> Result<()> {
    for Item { path, kind } in walk(top).flatten() {
        if kind == Kind::PassedOver {
            continue;
        }
        let copy = copy.join(path.strip_prefix(top)?);
        if path.is_file() {
            copy_file(&path, &copy)?;
        } else if path.exists() {
            fs::create_dir_all(copy)?;
        }
    }
    Ok(())
}

/// Returns a place under `root` for a copy of the folder `top`, from which a path such as `../common` leads where it
/// does from `top`. For that, each folder above `top` is made again, and holds links to its other entries.
pub fn among_its_neighbours(top: &Path, root: &Path) -> Result<PathBuf> {
    let top = fs::canonicalize(top)?;
    let mirrored = |path: &Path| -> PathBuf { root.iter().chain(path.iter().skip(1)).collect() };
    for folder in top.ancestors().skip(1) {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let neighbour = entry.path();
            if !top.starts_with(&neighbour) {
                make_link(&neighbour, &mirrored(&neighbour))?;
            }
        }
    }
    Ok(mirrored(&top))
}

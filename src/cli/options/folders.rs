//! Lets a folder stand for the input files in it, wherever an input file is asked for.

use crate::cli::files::is_dash;
use crate::referee::find::folder::files_in;
use crate::referee::find::kind::has_extension;
use anyhow::{ensure, Result};
use std::path::{Path, PathBuf};

/// The extensions of what usually lies beside inputs: answers, logs, results and notes.
const NOT_INPUTS: [&str; 8] = ["ans", "out", "a", "log", "jsonl", "md", "yaml", "html"];

pub fn is_folder(path: &Path) -> bool {
    path.is_dir() && !is_dash(path)
}

/// Returns the inputs at a path. For a folder, these are its `.in` files if it has any, and otherwise all its files
/// that could be inputs.
pub fn inputs_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !is_folder(path) {
        return Ok(vec![path.to_path_buf()]);
    }
    let mut files = files_in(path)?;
    let has_marked_inputs = files.iter().any(|file| has_extension(file, &["in"]));
    files.retain(
        |file| if has_marked_inputs { has_extension(file, &["in"]) } else { !has_extension(file, &NOT_INPUTS) },
    );
    ensure!(!files.is_empty(), "the folder {} holds no input", path.display());
    Ok(files)
}

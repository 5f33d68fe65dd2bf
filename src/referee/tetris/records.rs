//! Chooses where `--record-dir` keeps each bot's games.

use super::sequences::PieceSequences;
use crate::text::fresh_name;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const LONGEST_NAME: usize = 60;

/// Returns a folder for each bot. A single bot uses `directory` itself, and rivals each get a folder inside it.
pub fn folders(directory: &Path, bots: &[&str]) -> Vec<PathBuf> {
    if bots.len() == 1 {
        return vec![directory.to_path_buf()];
    }
    let mut folders = Vec::new();
    let mut taken = HashSet::new();
    for bot in bots {
        let words = bot.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let letters: Vec<char> = words.collect::<Vec<_>>().join("-").chars().collect();
        let name = String::from_iter(&letters[letters.len().saturating_sub(LONGEST_NAME)..]);
        let name = fresh_name(if name.is_empty() { "bot" } else { &name }, |name| taken.insert(name.to_lowercase()));
        folders.push(directory.join(name));
    }
    folders
}

/// Returns the files in a folder that the records of these games would replace.
pub fn replaced(folder: &Path, sequences: &PieceSequences) -> Vec<PathBuf> {
    let is_record = |name: &str| {
        name.strip_suffix(".txt").or(name.strip_suffix(".log")).is_some_and(|name| sequences.has_record(name))
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_str().is_some_and(is_record)).map(|entry| entry.path()).collect()
}

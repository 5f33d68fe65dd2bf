//! Reads the text of a source file.

use crate::referee::languages::java::JavaClasses;
use crate::referee::languages::tokens::code;
use crate::referee::languages::{Language, Languages};
use anyhow::{ensure, Result};
use encoding_rs::UTF_8;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const LARGEST_SOURCE_MIB: u64 = 64;

pub struct Source {
    pub text: String,
    /// Whether the file was saved as UTF-16, which Windows writes and few compilers read.
    pub is_utf16: bool,
}

impl Source {
    pub fn read(path: &Path) -> Result<Source> {
        let file = fs::metadata(path)?;
        ensure!(file.is_file(), "it is not a regular file");
        ensure!(file.len() <= LARGEST_SOURCE_MIB << 20, "it is larger than {LARGEST_SOURCE_MIB} MiB");
        let bytes = fs::read(path)?;
        let (text, encoding, _) = UTF_8.decode(&bytes);
        Ok(Source { text: text.into_owned(), is_utf16: encoding != UTF_8 })
    }

    /// Returns whether the code seems to define `main`. In C and C++, only the compiler can be sure.
    pub fn has_main(&self, language: &Language) -> bool {
        language.main.as_ref().is_none_or(|main| main.0.is_match(&code(&self.text)))
    }

    /// Returns the names that the code declares, as far as the language's `declaration` finds them.
    pub fn declarations(&self, language: &Language) -> BTreeSet<String> {
        let Some(pattern) = &language.declaration else { return BTreeSet::new() };
        pattern.0.captures_iter(&code(&self.text)).filter_map(|groups| Some(groups.get(1)?.as_str().into())).collect()
    }

    pub fn java_classes(&self, path: &Path) -> JavaClasses {
        JavaClasses::of(&self.text, &path.file_stem().unwrap_or_default().to_string_lossy())
    }
}

/// Returns whether a source among `files` has the name of `file` in its text, and so probably opens it.
pub fn is_named_in_a_source(file: &Path, files: &[PathBuf], languages: &Languages) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let mut sources = files.iter().filter(|file| languages.is_a_source(file));
    sources.any(|source| Source::read(source).is_ok_and(|source| source.text.contains(&*name)))
}

//! A source file, and the files near it that belong to its program.

use super::folder::{is_hidden, is_litter};
use crate::referee::languages::java::JavaClasses;
use crate::referee::languages::tokens::code;
use crate::referee::languages::{Language, Languages};
use anyhow::{ensure, Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

const LARGEST_SOURCE_MIB: u64 = 64;
/// A larger source is mostly data, and only this much of each end is searched for its `main` and its imports.
const SEARCHED_BYTES: usize = 1 << 17;
/// The file that is imported by the name of its folder, in Python, JavaScript and Rust.
const FOLDER_FILES: [&str; 3] = ["__init__", "index", "mod"];

#[derive(Clone)]
pub struct SourceFile<'a> {
    pub path: PathBuf,
    pub language: &'a Language,
    /// The author's bytes, or their text in UTF-8 if they began with a byte-order mark.
    pub bytes: Vec<u8>,
    /// Whether `bytes` are those of the file.
    pub is_as_saved: bool,
}

impl<'a> SourceFile<'a> {
    pub fn read(path: &Path, language: &'a Language) -> Result<SourceFile<'a>> {
        let read = || {
            let file = fs::metadata(path)?;
            ensure!(file.is_file(), "it is not a regular file");
            ensure!(file.len() <= LARGEST_SOURCE_MIB << 20, "it is larger than {LARGEST_SOURCE_MIB} MiB");
            let saved = fs::read(path)?;
            let mut decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&*saved);
            let mut bytes = Vec::new();
            decoder.read_to_end(&mut bytes)?;
            Ok(SourceFile { path: path.to_path_buf(), language, is_as_saved: bytes == saved, bytes })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The same source, with each byte that is not UTF-8 replaced.
    pub fn repaired(&self) -> SourceFile<'a> {
        match String::from_utf8_lossy(&self.bytes) {
            Cow::Borrowed(_) => self.clone(),
            Cow::Owned(text) => SourceFile { bytes: text.into_bytes(), is_as_saved: false, ..self.clone() },
        }
    }

    pub fn home(&self) -> &Path {
        self.path.parent().filter(|home| !home.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    pub fn java_classes(&self) -> JavaClasses {
        JavaClasses::of(&String::from_utf8_lossy(&self.bytes), &stem(&self.path))
    }

    /// The name by which it is imported.
    pub fn module_name(&self) -> String {
        let name = stem(&self.path);
        if FOLDER_FILES.contains(&&*name) {
            return stem(self.home()).into_owned();
        }
        name.into_owned()
    }

    pub(super) fn searched_text(&self) -> String {
        let (start, rest) = self.bytes.split_at(self.bytes.len().min(SEARCHED_BYTES));
        let end = &rest[rest.len().saturating_sub(SEARCHED_BYTES)..];
        String::from_utf8_lossy(&[start, end].concat()).into_owned()
    }

    /// Whether it has a place where a program starts.
    pub fn has_main(&self) -> bool {
        let Some(main) = &self.language.main else { return false };
        let text = self.searched_text();
        main.0.is_match(&if self.language.has_c_comments() { code(&text) } else { text })
    }

    /// The sources that it imports, and those that they import, by their real paths.
    pub fn imports(&self) -> Vec<SourceFile<'a>> {
        let mut seen = HashSet::from([real_path(&self.path)]);
        seen.extend(fs::canonicalize(&self.path));
        let mut found = Vec::new();
        let mut waiting = self.direct_imports();
        while let Some(path) = waiting.pop() {
            if !seen.insert(path.clone()) {
                continue;
            }
            if let Ok(module) = SourceFile::read(&path, self.language) {
                waiting.extend(module.direct_imports());
                found.push(module);
            }
        }
        found
    }

    /// The words that stand in its imports.
    fn imported_words(&self) -> HashSet<String> {
        let mut words = HashSet::new();
        let Some(imports) = &self.language.imports else { return words };
        for found in imports.0.captures_iter(&self.searched_text()) {
            let names = found.get(1).map_or(&found[0], |group| group.as_str());
            words.extend(words_of(names).map(String::from));
        }
        if self.language.file.as_ref().is_some_and(|file| file.contains("{class}")) {
            for class in self.java_classes().declared {
                words.remove(&class);
            }
        }
        words
    }

    /// The files whose names stand in its imports, in its own folder and in folders whose names stand there too.
    fn direct_imports(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let Ok(home) = fs::canonicalize(self.home()) else { return files };
        let words = self.imported_words();
        let is_named = |path: &Path| {
            let stem = stem(path);
            words_of(&stem).next().is_some() && words_of(&stem).all(|word| words.contains(word))
        };
        // Names in a package count from the top of the package.
        let top = home.ancestors().find(|folder| !is_named(folder)).unwrap_or(&home);
        let mut folders = vec![top.to_path_buf()];
        while let Some(folder) = folders.pop() {
            for path in entries(&folder) {
                let stands_for_folder = folder != top && FOLDER_FILES.contains(&&*stem(&path));
                if is_named(&path) && path.is_dir() && !path.is_symlink() {
                    folders.push(path);
                } else if self.language.claims(&path) && (is_named(&path) || stands_for_folder) {
                    files.push(path);
                }
            }
        }
        files
    }

    /// The other sources of its language in its folder, by their real paths.
    pub fn neighbours(&self) -> Vec<PathBuf> {
        let mut paths = entries(&fs::canonicalize(self.home()).unwrap_or_default());
        paths.retain(|path| self.language.claims(path) && path.file_name() != self.path.file_name());
        paths
    }
}

/// Those of `sources` that have no `main`, and that one of `importers` imports.
pub fn modules_of(sources: &[PathBuf], importers: &[PathBuf], languages: &Languages) -> HashSet<PathBuf> {
    // One that cannot be read is reported when it is built.
    let read = |file: &PathBuf| SourceFile::read(file, languages.of(file)?).ok();
    let without_main = sources.iter().filter_map(read).filter(|source| !source.has_main());
    let mut modules: HashSet<PathBuf> = without_main.map(|source| source.path).collect();
    if !modules.is_empty() {
        let imports = importers.iter().filter_map(read).flat_map(|importer| importer.imports());
        let imported: HashSet<PathBuf> = imports.map(|module| module.path).collect();
        modules.retain(|module| imported.contains(&real_path(module)));
    }
    modules
}

/// The path by which a file is known as an import.
fn real_path(file: &Path) -> PathBuf {
    let folder = file.parent().and_then(|folder| fs::canonicalize(folder).ok());
    folder.unwrap_or_default().join(file.file_name().unwrap_or_default())
}

pub(super) fn stem(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// What a folder holds, as far as it can be read, but for hidden files and litter.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| !is_hidden(path) && !is_litter(path));
    paths.sort();
    paths
}

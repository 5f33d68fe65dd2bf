//! A source file, and the files near it that belong to its program.

use crate::referee::languages::java::JavaClasses;
use crate::referee::languages::Language;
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
            let (saved, mut bytes) = (fs::read(path)?, Vec::new());
            DecodeReaderBytesBuilder::new()
                .utf8_passthru(true)
                .strip_bom(true)
                .build(&*saved)
                .read_to_end(&mut bytes)?;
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
        JavaClasses::of(
            &String::from_utf8_lossy(&self.bytes),
            &self.path.file_stem().unwrap_or_default().to_string_lossy(),
        )
    }

    fn searched_text(&self) -> String {
        let (start, rest) = self.bytes.split_at(self.bytes.len().min(SEARCHED_BYTES));
        String::from_utf8_lossy(&[start, &rest[rest.len().saturating_sub(SEARCHED_BYTES)..]].concat()).into_owned()
    }

    /// Whether it has a place where a program starts.
    pub fn has_main(&self) -> bool {
        self.language.main.as_ref().is_some_and(|main| main.0.is_match(&self.searched_text()))
    }

    /// The sources that it imports, and those that they import, by their real paths.
    pub fn imports(&self) -> Vec<SourceFile<'a>> {
        let mut seen = HashSet::<PathBuf>::from_iter(fs::canonicalize(&self.path));
        let (mut found, mut waiting) = (Vec::new(), self.direct_imports());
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

    /// The files whose names stand in its imports, in its own folder and in folders whose names stand there too.
    fn direct_imports(&self) -> Vec<PathBuf> {
        let (Some(imports), Ok(home)) = (&self.language.imports, fs::canonicalize(self.home())) else {
            return Vec::new();
        };
        let (text, mut words) = (self.searched_text(), HashSet::new());
        for found in imports.0.captures_iter(&text) {
            words.extend(words_of(found.get(1).or(found.get(0)).map_or("", |names| names.as_str())));
        }
        if self.language.file.as_ref().is_some_and(|file| file.contains("{class}")) {
            let own = self.java_classes().declared;
            words.retain(|word| !own.iter().any(|class| class == word));
        }
        let is_named = |path: &Path| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            words_of(&stem).next().is_some() && words_of(&stem).all(|word| words.contains(word))
        };
        // Names in a package count from the top of the package.
        let top = home.ancestors().find(|folder| !is_named(folder)).unwrap_or(&home);
        let (mut files, mut folders) = (Vec::new(), vec![top.to_path_buf()]);
        while let Some(folder) = folders.pop() {
            for path in entries(&folder) {
                let stands_for_folder = folder != top && ["__init__", "index", "mod"].map(Some).contains(&stem(&path));
                if is_named(&path) && path.is_dir() && !path.is_symlink() {
                    folders.push(path);
                } else if self.language.claims(&path) && (is_named(&path) || stands_for_folder) {
                    files.push(path);
                }
            }
        }
        files
    }

    /// The names of its imports that cannot be programs of their own.
    pub fn module_names(&self) -> Vec<String> {
        let modules = self.imports().into_iter().filter(|module| !module.has_main());
        modules.filter_map(|module| stem(&module.path).map(String::from)).collect()
    }

    /// The other sources of its language in its folder, by their real paths.
    pub fn neighbours(&self) -> Vec<SourceFile<'a>> {
        let mut paths = entries(&fs::canonicalize(self.home()).unwrap_or_default());
        paths.retain(|path| self.language.claims(path) && path.file_name() != self.path.file_name());
        paths.iter().filter_map(|path| SourceFile::read(path, self.language).ok()).collect()
    }
}

fn stem(path: &Path) -> Option<&str> {
    path.file_stem()?.to_str()
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// What a folder holds, as far as it can be read, but for hidden files.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

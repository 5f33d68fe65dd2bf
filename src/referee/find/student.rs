//! From what a student handed in to their program, in a folder of its own.

use super::folder::{is_hidden, is_litter, walk};
use super::headers::header_folders;
use super::main_file::main_file;
use super::source::SourceFile;
use super::{command, Found, Home, Sources};
use crate::referee::languages::Languages;
use crate::referee::run::copies::OwnFolder;
use crate::referee::run::program::Command;
use crate::text::{figure, path_text};
use anyhow::{anyhow, bail, ensure, Context, Result};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const LARGEST_WORK_MIB: u64 = 256;
const MOST_FILES: u32 = 10_000;
/// These would choose the version of the coach's tools.
const VERSION_FILES: [&str; 5] = [".python-version", ".tool-versions", ".node-version", ".nvmrc", ".java-version"];

pub struct Student {
    pub name: String,
    /// The platform's, with `--names`.
    pub id: Option<String>,
    pub work: Work,
}

pub enum Work {
    /// A file or a folder of the class.
    Entry(PathBuf),
    Uploads(Vec<Upload>),
}

/// One of a student's files.
#[derive(Clone)]
pub struct Upload {
    /// Where it is in the class.
    pub path: PathBuf,
    /// What their program knows it as.
    pub name: PathBuf,
    /// The same with the number that a platform seems to have added, which may be the student's own after all.
    pub numbered_name: Option<PathBuf>,
}

/// A student's program, and what a report says of its main file.
pub struct Chosen<'a> {
    pub found: Found<'a>,
    pub main: Upload,
    pub is_one_of_several: bool,
}

impl Upload {
    /// Whether `--main` could mean it.
    fn is_called(&self, name: &Path) -> bool {
        self.name.ends_with(name) || self.numbered_name.as_ref().is_some_and(|numbered| numbered.ends_with(name))
    }
}

impl Student {
    /// Copies their files, and finds their program among them. `mains` are the values of `--main`.
    pub fn find<'a>(&self, mains: &[PathBuf], languages: &'a Languages) -> Result<Chosen<'a>> {
        let mut uploads = self.uploads()?;
        let folder = copy(&uploads, languages)?;
        let top = folder.path();
        uploads.retain(|upload| top.join(&upload.name).is_file());
        // Beside other files, a hidden one is no program. Alone, it is all that the student handed in.
        if !matches!(&self.work, Work::Entry(entry) if entry.is_file()) {
            uploads.retain(|upload| !is_hidden(&upload.name));
        }
        let files: Vec<PathBuf> = uploads.iter().map(|upload| top.join(&upload.name)).collect();

        let chosen = named_by(mains, &uploads).into_iter().map(|upload| top.join(&upload.name)).collect();
        let main = main_file(&top, &files, chosen, languages)?;
        let start = starting_folder(&top, &main, &files, languages);
        let upload =
            uploads.into_iter().find(|upload| top.join(&upload.name) == main).context("it has no main file")?;
        let is_one_of_several = files.iter().any(|file| *file != main && languages.of(file).is_some());

        let prefix = folder.prefix();
        let found = program(Home { folder, start }, &main, &files, languages);
        let found = found.map_err(|error| anyhow!("{}", format!("{error:#}").replace(&prefix, "")))?;
        Ok(Chosen { found, main: upload, is_one_of_several })
    }

    /// Where their files are in the class.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.uploads().into_iter().flatten().map(|upload| upload.path)
    }

    pub fn has_file_called(&self, name: &Path) -> bool {
        self.uploads().is_ok_and(|uploads| uploads.iter().any(|upload| upload.is_called(name)))
    }

    /// All their files, unless those are too many or too large.
    fn uploads(&self) -> Result<Vec<Upload>> {
        let upload = |path: &Path, name: &Path| Upload { path: path.into(), name: name.into(), numbered_name: None };
        match &self.work {
            Work::Uploads(uploads) => {
                within_limits(uploads.iter().filter(|upload| !is_litter(&upload.name)).cloned().map(Ok))
            }
            Work::Entry(folder) if folder.is_dir() => within_limits(walk(folder).map(|path| {
                let path = path?;
                Ok(upload(&path, path.strip_prefix(folder)?))
            })),
            Work::Entry(file) => {
                ensure!(file.metadata().context("it cannot be read")?.is_file(), "it is not a regular file");
                within_limits([Ok(upload(file, Path::new(file.file_name().unwrap_or_default())))])
            }
        }
    }
}

fn within_limits(uploads: impl IntoIterator<Item = Result<Upload>>) -> Result<Vec<Upload>> {
    let mut kept = Vec::new();
    let mut bytes = 0;
    for upload in uploads {
        let upload = upload?;
        bytes += upload.path.metadata().map_or(0, |file| file.len());
        ensure!(
            bytes <= LARGEST_WORK_MIB << 20,
            "it is larger than the limit of {LARGEST_WORK_MIB} MiB, counted as far as {}",
            path_text(&upload.name)
        );
        ensure!(kept.len() < MOST_FILES as usize, "it holds more than the limit of {} files", figure(MOST_FILES, 0));
        kept.push(upload);
    }
    Ok(kept)
}

fn copy(uploads: &[Upload], languages: &Languages) -> Result<OwnFolder> {
    let folder = OwnFolder::new()?;
    let mut taken = HashMap::new();
    for Upload { path, name, .. } in uploads {
        if let Some(twin) = taken.insert(name, path) {
            bail!("both {} and {} would be {}; keep one", path_text(twin), path_text(path), path_text(name));
        }
    }
    for Upload { path, name, numbered_name } in uploads {
        let is_stray_link = !path.exists() && (is_hidden(name) || !languages.is_code(name));
        if is_stray_link || VERSION_FILES.iter().any(|file| name.ends_with(file)) {
            continue;
        }
        let mut names = vec![name];
        // A second copy of a source would be a second program.
        if languages.of(name).is_none() {
            names.extend(numbered_name.iter().filter(|numbered| !taken.contains_key(numbered)));
        }
        for name in names {
            folder.add(path, name).with_context(|| format!("cannot copy {}", path_text(name)))?;
        }
    }
    Ok(folder)
}

/// The files that the first fitting `--main` means: the one with just that path, or else all that end in it.
fn named_by<'a>(mains: &[PathBuf], uploads: &'a [Upload]) -> Vec<&'a Upload> {
    for main in mains {
        if let Some(exact) = uploads.iter().find(|upload| upload.name == *main) {
            return vec![exact];
        }
        let called: Vec<&Upload> = uploads.iter().filter(|upload| upload.is_called(main)).collect();
        if !called.is_empty() {
            return called;
        }
    }
    Vec::new()
}

/// The nearest folder around the main file that holds more than code, as a project's `src` does not. It is given from
/// `top`.
fn starting_folder(top: &Path, main: &Path, files: &[PathBuf], languages: &Languages) -> PathBuf {
    let has_data =
        |folder: &&Path| files.iter().any(|file| file.starts_with(folder) && file != main && !languages.is_code(file));
    let folder = main.ancestors().skip(1).find(has_data).or(main.parent()).unwrap_or(top);
    folder.strip_prefix(top).unwrap_or(Path::new("")).to_path_buf()
}

fn program<'a>(home: Home, main: &Path, files: &[PathBuf], languages: &'a Languages) -> Result<Found<'a>> {
    let Some(language) = languages.of(main) else {
        command::check(&Command::new(main, &[]), languages)?;
        let name = main.strip_prefix(home.folder.path())?.to_path_buf();
        return Ok(Found::Executable(home, name));
    };
    let mut sources = Sources::around(SourceFile::read(main, language)?);
    if language.links() && files.len() > 1 {
        // A compiler of C++ takes C too.
        let takes_c = language.claims(Path::new("a.cpp"));
        let is_linked = |file: &&PathBuf| language.claims(file) || (takes_c && file.extension() == Some("c".as_ref()));
        sources.spares.push(files.iter().filter(is_linked).filter(|file| *file != main).cloned().collect());
        let code: Vec<&PathBuf> = files.iter().filter(|file| languages.is_code(file)).collect();
        sources.header_folders = header_folders(&code, language);
    }
    Ok(Found::Sources(Sources { home: Some(home), ..sources }))
}

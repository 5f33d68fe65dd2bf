//! Finds the headers that a C or C++ source includes, wherever they are in its project.
//!
//! A compiler looks beside the including file, and then in a list of folders. So we choose a header for each
//! `#include`, and put the folders in an order in which the compiler finds just those headers.

use super::Builder;
use crate::referee::find::project::{distance, Project};
use crate::referee::find::source::Source;
use crate::text::path_text;
use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

/// This matches an `#include`. Its groups are the opening quote or bracket, and the name.
static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^\s*#\s*include\s*(["<])([^">]+)"#).expect("it is sound"));

#[derive(Default)]
pub struct Includes {
    /// The project's files that are included in quotes, directly or through other headers. A name in angle brackets is
    /// left out, since the system's header of that name comes first.
    pub files: BTreeSet<PathBuf>,
    /// Whether a name in angle brackets fits one of the project's files.
    pub has_brackets: bool,
    /// The folders that the compiler must look in, in order.
    folders: Vec<PathBuf>,
    /// The names that fit several different headers equally well, each with those headers.
    ambiguous: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

/// An included name, and the folder in which the compiler must find it.
struct Lookup<'p> {
    name: PathBuf,
    folder: &'p Path,
}

impl Builder<'_> {
    /// Follows the `#include` lines of some sources.
    pub(super) fn includes(&self, sources: &[&Path]) -> Includes {
        let mut includes = Includes::default();
        let Some(project) = self.project() else { return includes };
        let has_headers = |source: &&&Path| self.languages.for_program(source).headers.is_some();
        let mut unread: Vec<&Path> = sources.iter().filter(has_headers).copied().collect();
        let mut seen: BTreeSet<&Path> = sources.iter().copied().collect();
        let mut lookups = Vec::new();
        while let Some(file) = unread.pop() {
            let Ok(Source { text, is_utf16 }) = Source::read(file) else { continue };
            for include in text.lines().filter(|line| line.contains('#')).filter_map(|line| INCLUDE.captures(line)) {
                let is_quoted = &include[1] == "\"";
                let name: PathBuf = Path::new(&include[2]).components().filter(|it| *it != Component::CurDir).collect();
                let header = if let Some(header) = beside(project, file, &name).filter(|_| is_quoted) {
                    // A source in UTF-16 is compiled from a copy elsewhere, so even its own folder must be named.
                    lookups.extend(file.parent().filter(|_| is_utf16).map(|folder| Lookup { name, folder }));
                    header
                } else {
                    let claimants = best_claimants(project, file, &name);
                    let Some(&header) = claimants.first() else { continue };
                    includes.has_brackets |= !is_quoted;
                    if includes.finds_ambiguous(&name, &claimants) {
                        continue;
                    }
                    lookups.extend(header.ancestors().nth(name.iter().count()).map(|folder| Lookup { name, folder }));
                    header
                };
                if is_quoted && !sources.contains(&header) {
                    includes.files.insert(header.into());
                }
                if seen.insert(header) {
                    unread.push(header);
                }
            }
        }
        includes.order_the_folders(lookups);
        includes
    }

    /// Returns the folders that the compiler must look in, in order.
    ///
    /// If a name is ambiguous, the first folder is a new one under `build`, in which that name is an `#error`. The
    /// compiler thus finds out whether the header is really needed, and its message shows where it was included.
    pub(super) fn header_folders(&self, includes: &Includes, build: &Path) -> io::Result<Vec<PathBuf>> {
        let refusals = build.join("ambiguous");
        for (name, headers) in &includes.ambiguous {
            let headers = Vec::from_iter(headers.iter().map(|header| path_text(&self.name_of(header))));
            let message = format!("{} could be {}; keep only one", path_text(name), headers.join(" or "));
            let file = refusals.join(name);
            fs::create_dir_all(file.with_file_name(""))?;
            fs::write(file, format!("#error {message:?}\n"))?;
        }
        let refusals = (!includes.ambiguous.is_empty()).then_some(refusals);
        Ok(refusals.into_iter().chain(includes.folders.clone()).collect())
    }
}

impl Includes {
    /// Notes a name as ambiguous if the headers that it may stand for differ, and returns whether they do.
    fn finds_ambiguous(&mut self, name: &Path, headers: &[&Path]) -> bool {
        // Only a plain name can be given a file of its own in the folder of refusals.
        let is_plain = name.components().all(|part| matches!(part, Component::Normal(_)));
        let is_ambiguous = is_plain && headers.windows(2).any(|pair| fs::read(pair[0]).ok() != fs::read(pair[1]).ok());
        if is_ambiguous {
            self.ambiguous.entry(name.into()).or_default().extend(headers.iter().map(PathBuf::from));
        }
        is_ambiguous
    }

    /// Puts each folder after those whose headers it would hide. Where no order will do, the hidden name is ambiguous.
    fn order_the_folders(&mut self, mut lookups: Vec<Lookup>) {
        let hides = |folder: &Path, lookup: &Lookup| folder != lookup.folder && folder.join(&lookup.name).is_file();
        while let Some(first) = lookups.first() {
            let mut folders = lookups.iter().map(|lookup| lookup.folder);
            let next =
                folders.find(|folder| !lookups.iter().any(|lookup| hides(folder, lookup))).unwrap_or(first.folder);
            for Lookup { name, folder } in lookups.iter().filter(|lookup| hides(next, lookup)) {
                self.finds_ambiguous(name, &[&next.join(name), &folder.join(name)]);
            }
            lookups.retain(|lookup| lookup.folder != next);
            self.folders.push(next.into());
        }
    }
}

/// Returns the project's file that a name leads to from the folder of `origin`.
fn beside<'p>(project: &'p Project, origin: &Path, name: &Path) -> Option<&'p Path> {
    let mut path = origin.parent()?.to_path_buf();
    for part in name.components() {
        if part == Component::ParentDir {
            path.pop();
        } else {
            path.push(part);
        }
    }
    project.files.iter().map(PathBuf::as_path).find(|file| *file == path)
}

/// Returns the project's files that have the best claim to a name which `origin` includes.
fn best_claimants<'p>(project: &'p Project, origin: &Path, name: &Path) -> Vec<&'p Path> {
    let has_the_name = |file: &&Path| {
        name.file_name().is_some() && file.strip_prefix(&project.top).is_ok_and(|file| file.ends_with(name))
    };
    // A header is usually beside the file that includes it, or in a folder called `include` at any level above that.
    let is_in_the_usual_place = |file: &Path| {
        let mut folders =
            origin.ancestors().skip(1).map(|folder| folder.join("include")).chain(origin.parent().map(PathBuf::from));
        folders.any(|folder| folder.join(name) == file)
    };
    let rank = |file: &Path| (!is_in_the_usual_place(file), distance(origin, file));
    let mut files: Vec<&Path> = project.files.iter().map(PathBuf::as_path).filter(has_the_name).collect();
    let best = files.iter().map(|file| rank(file)).min();
    files.retain(|file| Some(rank(file)) == best);
    files
}

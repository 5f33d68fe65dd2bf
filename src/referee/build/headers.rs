//! Finds the headers that a C or C++ source includes, wherever they are in its project.

use super::Builder;
use crate::referee::find::project::{distance, Project};
use crate::referee::find::source::Source;
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

/// This matches an `#include`. Its groups are the opening quote or bracket, and the name.
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"#\s*include\s*(["<])([^">]+)"#).expect("it is sound"));

#[derive(Default)]
pub struct Includes {
    /// The project's files that are included in quotes, directly or through other headers. A name in angle brackets is
    /// left out, since the system's header of that name comes first.
    pub files: BTreeSet<PathBuf>,
    /// The folders that the compiler must be told of to find the included files.
    pub folders: Vec<PathBuf>,
}

impl Builder<'_> {
    /// Follows the `#include` lines of some sources.
    pub(super) fn includes(&self, sources: &[&Path]) -> Includes {
        let mut includes = Includes::default();
        let Some(project) = self.project() else { return includes };
        let has_headers = |source: &&&Path| self.languages.for_program(source).headers.is_some();
        let mut unread: Vec<&Path> = sources.iter().filter(has_headers).copied().collect();
        let mut seen: BTreeSet<&Path> = sources.iter().copied().collect();
        // A source in UTF-16 is compiled from a copy elsewhere, so even its own folder must be named.
        for source in &unread {
            includes.add_folder(source.parent());
        }
        while let Some(file) = unread.pop() {
            let Ok(Source { text, .. }) = Source::read(file) else { continue };
            for include in text.lines().filter(|line| line.contains('#')).filter_map(|line| INCLUDE.captures(line)) {
                let parts = Path::new(&include[2]).components();
                let name: PathBuf = parts.filter(|part| matches!(part, Component::Normal(_))).collect();
                let Some(header) = nearest(project, file, &name) else { continue };
                includes.add_folder(header.ancestors().nth(name.iter().count()));
                if &include[1] == "\"" && !sources.contains(&header) {
                    includes.files.insert(header.into());
                }
                if seen.insert(header) {
                    unread.push(header);
                }
            }
        }
        includes
    }
}

impl Includes {
    fn add_folder(&mut self, folder: Option<&Path>) {
        if let Some(folder) = folder.filter(|folder| !self.folders.iter().any(|known| known == folder)) {
            self.folders.push(folder.into());
        }
    }
}

/// Returns the project's file that `origin` most probably means by an included name.
fn nearest<'p>(project: &'p Project, origin: &Path, name: &Path) -> Option<&'p Path> {
    let has_the_name = |file: &&PathBuf| name.file_name().is_some() && file.ends_with(name);
    // A header is usually beside the file that includes it, or in a folder called `include` at any level above that.
    let is_in_the_usual_place = |file: &Path| {
        let mut folders =
            origin.ancestors().skip(1).map(|folder| folder.join("include")).chain(origin.parent().map(PathBuf::from));
        folders.any(|folder| folder.join(name) == file)
    };
    let files = project.files.iter().filter(has_the_name);
    files
        .filter(|file| file.iter().count() >= project.top.iter().count() + name.iter().count())
        .min_by_key(|file| (!is_in_the_usual_place(file), distance(origin, file)))
        .map(PathBuf::as_path)
}

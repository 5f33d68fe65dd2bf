//! Compiles each C and C++ source of a project once, and links programs from the object files.

use super::compile::{Compiled, Input, Step};
use super::error::{BuildFailure, CompileError};
use super::resolve::{choices, Unit};
use super::Builder;
use crate::referee::find::project::{distance, Project};
use crate::referee::languages::Language;
use crate::referee::run::batch;
use crate::referee::run::temp::TempFolder;
use anyhow::{anyhow, Result};
use object::{elf, Object as _, ObjectKind, ObjectSection, ObjectSymbol, SectionKind, SymbolFlags};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Mach-O puts an underscore before every name.
const MAIN: &str = if cfg!(target_vendor = "apple") { "_main" } else { "main" };

/// A project's C and C++ sources, compiled.
#[derive(Default)]
pub struct Library {
    /// The symbols of each object file. The two lists are in the same order.
    units: Vec<Unit>,
    objects: Vec<Arc<ObjectFile>>,
    /// The sources that did not compile in their own language, each with the reason.
    broken: Vec<(PathBuf, BuildFailure)>,
}

struct ObjectFile {
    source: PathBuf,
    path: PathBuf,
    /// The language that the source was compiled in.
    language: Arc<Language>,
    /// What the compiler wrote.
    message: String,
    _folder: TempFolder,
}

/// The object files of one program.
pub struct Linking {
    /// The first has `main`.
    objects: Vec<Arc<ObjectFile>>,
    /// Whether the same `main` can be linked in more ways than were listed.
    pub has_untried_choices: bool,
    /// The project's sources that have no `main` and did not compile, each with its error, and the nearest first.
    pub broken_parts: Vec<(PathBuf, CompileError)>,
}

impl Builder<'_> {
    /// Compiles every source of a language that can make object files.
    ///
    /// A C source beside C++ is compiled in both languages. Some authors call it through `extern "C"`, and others give
    /// all their files to `g++`. The names of the symbols show which was meant.
    pub(super) fn library(&self, project: &Project) -> Result<Library> {
        let mut sources: Vec<(&PathBuf, &Arc<Language>)> = Vec::new();
        let mut languages: Vec<&Arc<Language>> = Vec::new();
        for file in &project.code {
            let language = self.languages.for_program(file);
            if language.to_object.is_some() && language.links() {
                sources.push((file, language));
                languages.push(language);
            }
        }
        let mut tasks = sources.clone();
        for &(file, own) in &sources {
            let other = languages.iter().find(|other| !Arc::ptr_eq(other, own) && other.links_with(file));
            tasks.extend(other.map(|&other| (file, other)));
        }

        let mut library = Library::default();
        let compiled = batch::map(&tasks, self.jobs, |&(file, language)| self.object_file(file, language))?;
        for (number, outcome) in compiled.into_iter().enumerate() {
            match outcome {
                Ok((unit, object)) => {
                    library.units.push(unit);
                    library.objects.push(Arc::new(object));
                }
                Err(failure) => library.broken.extend(sources.get(number).map(|&(file, _)| (file.clone(), failure))),
            }
        }
        library.broken.retain(|(file, _)| !library.units.iter().any(|unit| unit.source == *file));
        Ok(library)
    }

    fn object_file(&self, source: &Path, language: &Arc<Language>) -> Result<(Unit, ObjectFile), BuildFailure> {
        let Compiled { folder, outcome, .. } = self.compile(source, language, Step::Object)?;
        let message = outcome.map_err(BuildFailure::Source)?;
        // The command chooses the output's name, so every file that it wrote is tried.
        for entry in folder.path().read_dir().into_iter().flatten().flatten() {
            if let Some(unit) = fs::read(entry.path()).ok().and_then(|bytes| symbols(source, &bytes)) {
                let language = Arc::clone(language);
                return Ok((
                    unit,
                    ObjectFile { source: source.into(), path: entry.path(), language, message, _folder: folder },
                ));
            }
        }
        Err(anyhow!("the compiler made no object file").into())
    }
}

/// Reads the global symbols of an object file. Returns `None` if the bytes are anything else.
fn symbols(source: &Path, bytes: &[u8]) -> Option<Unit> {
    let file = object::File::parse(bytes).ok().filter(|file| file.kind() == ObjectKind::Relocatable)?;
    // An object file holds its source's name. That is left out of the fingerprint, so that a plain copy gets the same
    // one.
    let contents = file.sections().filter(|section| section.kind() != SectionKind::Metadata);
    let contents = Vec::from_iter(contents.filter_map(|section| section.data().ok()));
    let mut unit = Unit::new(source, (fs::read(source).ok(), contents));
    for symbol in file.symbols().filter(ObjectSymbol::is_global) {
        // GCC binds the static variables of inline functions as "unique", which is weak for our purpose.
        let is_unique =
            matches!(symbol.flags(), SymbolFlags::Elf { st_info, .. } if st_info.st_bind() == elf::STB_GNU_UNIQUE);
        let set = match (symbol.is_undefined(), symbol.is_weak() || symbol.is_common() || is_unique) {
            (true, true) => continue,
            (true, false) => &mut unit.needs,
            (false, true) => &mut unit.defines_weakly,
            (false, false) => &mut unit.defines,
        };
        set.insert(String::from_utf8_lossy(symbol.name_bytes().ok()?).into_owned());
    }
    Some(unit)
}

impl Library {
    /// Returns whether any source gave an object file in this language. If none did, its `build` command may be one
    /// that cannot make them, such as a shell script.
    pub fn has_objects_in(&self, language: &Arc<Language>) -> bool {
        self.objects.iter().any(|object| Arc::ptr_eq(&object.language, language))
    }

    /// Returns why a source did not compile, if it did not.
    pub fn failure_of(&self, source: &Path) -> Option<&BuildFailure> {
        self.broken.iter().find(|(file, _)| file == source).map(|(_, failure)| failure)
    }

    /// Returns the object files of each program whose `main` is in `source`. `seems_a_program` guesses whether a source
    /// that did not compile has `main`.
    pub fn linkings(&self, source: &Path, seems_a_program: impl Fn(&Path) -> bool) -> Vec<Linking> {
        let has_main = |unit: &Unit| unit.defines.contains(MAIN);
        let is_the_main = |&number: &usize| self.units[number].source == source && has_main(&self.units[number]);
        let mains: Vec<usize> = (0..self.units.len()).filter(is_the_main).collect();
        let choices = choices(&mains, &self.units, |unit| !has_main(unit));

        let mut broken_parts = self.broken_parts(seems_a_program);
        broken_parts.sort_by_key(|(file, _)| distance(source, file));
        let linking = |units: &Vec<usize>| Linking {
            objects: units.iter().map(|&unit| Arc::clone(&self.objects[unit])).collect(),
            has_untried_choices: choices.are_cut_short,
            broken_parts: broken_parts.clone(),
        };
        choices.programs.iter().map(linking).collect()
    }

    /// Returns the sources that did not compile and seem to have no `main`, each with its error.
    pub fn broken_parts(&self, seems_a_program: impl Fn(&Path) -> bool) -> Vec<(PathBuf, CompileError)> {
        let mut parts = Vec::new();
        for (file, failure) in &self.broken {
            match failure {
                BuildFailure::Source(error) if !seems_a_program(file) => parts.push((file.clone(), error.clone())),
                _ => {}
            }
        }
        parts
    }
}

impl Linking {
    /// Returns each source with its object file.
    pub fn inputs(&self) -> Vec<Input<'_>> {
        self.objects.iter().map(|object| (&*object.source, object.path.clone())).collect()
    }

    /// Returns the sources that have no `main`.
    pub fn parts(&self) -> Vec<PathBuf> {
        self.objects[1..].iter().map(|object| object.source.clone()).collect()
    }

    /// Returns the language whose command links the program. That is C++ if any object file is, since only it adds
    /// its own standard library.
    pub fn linker(&self) -> &Arc<Language> {
        let main = &self.objects[0];
        let takes_the_others = |language: &&Arc<Language>| {
            let is_taken = |object: &Arc<ObjectFile>| {
                Arc::ptr_eq(&object.language, language) || language.takes_sources_of(&object.language)
            };
            self.objects.iter().all(is_taken)
        };
        self.objects.iter().map(|object| &object.language).find(takes_the_others).unwrap_or(&main.language)
    }

    /// Returns all that the compiler wrote about the program's sources.
    pub fn compiler_messages(&self) -> String {
        self.objects.iter().map(|object| &*object.message).collect()
    }

    /// Puts the errors of the broken parts before the linker's, since one of those probably defines what it misses.
    pub fn explain(&self, linkers: CompileError) -> CompileError {
        let Some((_, nearest)) = self.broken_parts.first() else { return linkers };
        let mut error = nearest.clone();
        error.message =
            self.broken_parts.iter().map(|(_, error)| error).chain([&linkers]).map(|it| &*it.message).collect();
        error
    }
}

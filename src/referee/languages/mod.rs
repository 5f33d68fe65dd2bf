//! The table of languages. `assets/languages.toml` is the built-in one, and explains each key.

pub mod java;
pub mod template;
pub mod tokens;

use crate::referee::run::sandbox::Tool;
use anyhow::{bail, ensure, Result};
use regex_lite::Regex;
use serde::de::IgnoredAny;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use template::Template;

pub const BUILT_IN_TABLE: &str = include_str!("../../../assets/languages.toml");

/// The entry for a file that is in no language of the table. Such a file is run as it is.
static EXECUTABLE: LazyLock<Arc<Language>> =
    LazyLock::new(|| Arc::new(toml::from_str("run = '{source}'").expect("it is a sound entry")));

/// One entry of the table: a language, or a build tool such as `make`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    #[serde(default)]
    extensions: Vec<String>,
    #[serde(default)]
    files: Vec<String>,
    pub build: Option<Template>,
    pub run: Template,
    pub sample: Option<String>,
    pub main: Option<Expression>,
    link: Option<bool>,
    pub declaration: Option<Expression>,
    link_too: Option<Vec<String>>,
    pub to_object: Option<Vec<String>>,
    pub from_objects: Option<Vec<String>>,
    pub headers: Option<Vec<String>>,
    pub as_module: Option<String>,
    pub file: Option<String>,
    pub runtime_mib: Option<u64>,
    pub out_of_memory: Option<String>,
    installation: Option<Vec<String>>,
    pub prepare: Option<Template>,
    copy: Option<bool>,
    pub products: Option<Expression>,
    pub leaves: Option<Vec<String>>,

    // Tables that were saved by earlier releases have these four keys, which are read and ignored.
    #[serde(default, rename = "imports")]
    _imports: IgnoredAny,
    #[serde(default, rename = "masks")]
    _masks: IgnoredAny,
    #[serde(default, rename = "missing")]
    _missing: IgnoredAny,
    #[serde(default, rename = "to_assembly")]
    _to_assembly: IgnoredAny,

    #[serde(skip)]
    pub seen: Seen,
}

/// What trying a language's sample has shown. Failures are not kept, since their cause may pass, as a full disk does.
#[derive(Default)]
pub struct Seen {
    pub works_unconfined: OnceLock<()>,
    pub works_confined: OnceLock<()>,
}

/// A regular expression in the table.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Expression(pub Regex);

impl TryFrom<String> for Expression {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Expression, Self::Error> {
        Regex::new(&text).map(Expression)
    }
}

impl Language {
    /// Returns whether each run loads the source itself, as in Python.
    pub fn is_interpreted(&self) -> bool {
        self.run.has_placeholder("{source}")
    }

    /// Returns whether the entry is for build files, such as a `Makefile`, which say how to build other files.
    pub fn is_build_tool(&self) -> bool {
        !self.files.is_empty()
    }

    /// Returns whether the entry is for sources that a compiler turns into a program.
    pub fn is_compiled(&self) -> bool {
        !self.is_interpreted() && !self.is_build_tool()
    }

    pub fn builds_in_a_copy(&self) -> bool {
        self.copy == Some(true)
    }

    /// Returns whether the compiler takes several sources.
    pub fn links(&self) -> bool {
        self.link == Some(true)
    }

    /// Returns whether the compiler takes this file beside the main source.
    pub fn links_with(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        let mut known = self.extensions.iter().chain(self.link_too.iter().flatten());
        self.links() && known.any(|known| extension == &**known || extension.to_ascii_lowercase() == **known)
    }

    /// Returns whether the compiler takes the sources of another language too, as C++'s takes those of C.
    pub fn takes_sources_of(&self, other: &Language) -> bool {
        self.link_too.iter().flatten().any(|extension| other.extensions.contains(extension))
    }

    /// Returns whether the commands need the name of a Java class.
    pub fn has_classes(&self) -> bool {
        self.commands().any(|command| command.has_placeholder("{class}"))
    }

    /// Returns the installed tools that the commands start.
    pub fn tools(&self) -> Vec<Tool> {
        let parts = self.installation.clone().unwrap_or_default();
        let paths = self.commands().filter_map(Template::installed_tool).map(|(_, path)| path);
        paths.map(|path| Tool { path, parts: parts.clone() }).collect()
    }

    fn commands(&self) -> impl Iterator<Item = &Template> {
        self.build.iter().chain([&self.run])
    }

    /// Returns the keys that the entry is found by: the names of its files, and `.ext` for each extension.
    pub fn keys(&self) -> impl Iterator<Item = String> + '_ {
        self.files.iter().cloned().chain(self.extensions.iter().map(|extension| format!(".{extension}")))
    }

    /// Takes each optional key that this entry leaves out from the built-in entry that it replaces.
    fn inherit(&mut self, built_in: &Language) {
        fn keep<T: Clone>(own: &mut Option<T>, built_in: &Option<T>) {
            if own.is_none() {
                own.clone_from(built_in);
            }
        }
        keep(&mut self.sample, &built_in.sample);
        keep(&mut self.main, &built_in.main);
        keep(&mut self.link, &built_in.link);
        keep(&mut self.declaration, &built_in.declaration);
        keep(&mut self.link_too, &built_in.link_too);
        keep(&mut self.to_object, &built_in.to_object);
        keep(&mut self.from_objects, &built_in.from_objects);
        keep(&mut self.as_module, &built_in.as_module);
        keep(&mut self.headers, &built_in.headers);
        keep(&mut self.file, &built_in.file);
        keep(&mut self.runtime_mib, &built_in.runtime_mib);
        keep(&mut self.out_of_memory, &built_in.out_of_memory);
        keep(&mut self.copy, &built_in.copy);
        keep(&mut self.products, &built_in.products);
        keep(&mut self.leaves, &built_in.leaves);
        keep(&mut self.installation, &built_in.installation);
        keep(&mut self.prepare, &built_in.prepare);
    }
}

/// A table of languages, by their [keys](Language::keys).
#[derive(Clone, Default)]
pub struct Languages(BTreeMap<String, Arc<Language>>);

impl Languages {
    pub fn built_in() -> &'static Languages {
        static BUILT_IN: LazyLock<Languages> =
            LazyLock::new(|| Languages::default().with(BUILT_IN_TABLE).expect("the built-in table is sound"));
        &BUILT_IN
    }

    pub fn only(language: &Arc<Language>) -> Languages {
        Languages(language.keys().map(|key| (key, Arc::clone(language))).collect())
    }

    /// Returns this table with the entries of a TOML text added. They replace the entries that have the same keys.
    pub fn with(&self, table: &str) -> Result<Languages> {
        let mut added: BTreeMap<String, Arc<Language>> = BTreeMap::new();
        for mut language in parse(table)? {
            let replaced = language.keys().find_map(|key| self.0.get(&key));
            if let Some(built_in) = replaced {
                language.inherit(built_in);
            }
            let language = Arc::new(language);
            for key in language.keys() {
                if let Some(other) = added.insert(key.clone(), Arc::clone(&language)) {
                    let [first, second] = [&other.name, &language.name];
                    ensure!(first == second, "both [{first}] and [{second}] are for {key}; keep one");
                }
            }
        }
        let mut all = self.clone();
        all.0.extend(added);
        Ok(all)
    }

    /// Finds a file's language by its name, or else by its extension. An extension in another case will do, unless it
    /// has an entry of its own, as `.C` has for C++.
    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        let by_extension = || {
            let key = format!(".{}", path.extension()?.to_str()?);
            let in_any_case = || self.0.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(&key));
            self.0.get_key_value(&key).or_else(in_any_case).map(|(_, language)| language)
        };
        self.0.get(&*path.file_name()?.to_string_lossy()).or_else(by_extension)
    }

    /// Returns the entry that a program's file is run by. A file in no language is run as an executable.
    pub fn for_program(&self, path: &Path) -> &Arc<Language> {
        self.of(path).unwrap_or(&EXECUTABLE)
    }

    /// Returns whether a file is in one of the table's languages, and is not a build file.
    pub fn is_a_source(&self, path: &Path) -> bool {
        self.of(path).is_some_and(|language| !language.is_build_tool())
    }

    /// Returns the user's own files that the table's commands name, such as `./wrap.sh`.
    pub fn named_paths(&self) -> Vec<PathBuf> {
        self.entries().flat_map(Language::commands).flat_map(Template::named_paths).collect()
    }

    /// Returns the installed tools that the commands start.
    pub fn tools(&self) -> Vec<Tool> {
        self.entries().flat_map(Language::tools).collect()
    }

    fn entries(&self) -> impl Iterator<Item = &Language> {
        self.0.values().map(Arc::as_ref)
    }
}

fn parse(table: &str) -> Result<Vec<Language>> {
    let entries: BTreeMap<String, Language> = match toml::from_str(table) {
        Ok(entries) => entries,
        Err(error) => {
            let before = table.bytes().take(error.span().map_or(0, |span| span.start));
            bail!("line {}: {}", 1 + before.filter(|&byte| byte == b'\n').count(), error.message())
        }
    };
    let mut languages = Vec::new();
    for (name, mut language) in entries {
        for extension in &mut language.extensions {
            *extension = extension.trim_start_matches(['*', '.']).to_string();
        }
        ensure!(language.keys().next().is_some(), "[{name}] has no `extensions`");
        ensure!(
            ["{source}", "{build}", "{home}", "{classpath}", "{product}"]
                .iter()
                .any(|name| language.run.has_placeholder(name)),
            "[{name}]: `run` has neither {{source}} nor {{build}}, so it would start the same program for everyone"
        );
        languages.push(Language { name, ..language });
    }
    Ok(languages)
}

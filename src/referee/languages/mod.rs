//! The table of languages. `assets/languages.toml` is the built-in one, and explains each key.

pub mod java;
pub mod template;
pub mod tokens;

use anyhow::{bail, ensure, Result};
use regex_lite::Regex;
use serde::de::IgnoredAny;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use template::Template;

pub const BUILT_IN_TABLE: &str = include_str!("../../../assets/languages.toml");

/// What a file in no language is run by: itself.
pub static EXECUTABLE: LazyLock<Arc<Language>> =
    LazyLock::new(|| Arc::new(toml::from_str("run = '{source}'").expect("it is a sound entry")));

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
    link_too: Option<Vec<String>>,
    pub to_assembly: Option<Vec<String>>,
    pub headers: Option<Vec<String>>,
    pub file: Option<String>,
    pub runtime_mib: Option<u64>,
    pub out_of_memory: Option<String>,
    copy: Option<bool>,
    pub products: Option<Expression>,
    pub missing: Option<Expression>,
    /// Stored tables have these two, which mean nothing.
    #[serde(default, rename = "imports")]
    _imports: IgnoredAny,
    #[serde(default, rename = "masks")]
    _masks: IgnoredAny,
    /// Why its sample fails on this machine, once that has been tried.
    #[serde(skip)]
    pub trouble: OnceLock<Option<String>>,
}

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
    /// Whether each run loads the source itself.
    pub fn is_script(&self) -> bool {
        self.run.has_placeholder("{source}")
    }

    /// Whether its files are such as a `Makefile`, which say how to build others.
    pub fn is_build_tool(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn builds_in_a_copy(&self) -> bool {
        self.copy == Some(true)
    }

    /// Whether its compiler takes several sources.
    pub fn links(&self) -> bool {
        self.link == Some(true)
    }

    /// Whether its compiler takes this file beside the main one.
    pub fn links_with(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        let mut known = self.extensions.iter().chain(self.link_too.iter().flatten());
        self.links() && known.any(|known| extension == &**known || extension.to_ascii_lowercase() == **known)
    }

    pub fn has_placeholder(&self, blank: &str) -> bool {
        self.build.iter().chain([&self.run]).any(|command| command.has_placeholder(blank))
    }

    /// What it is found by: the names of its files, and `.ext` for each extension.
    pub fn keys(&self) -> impl Iterator<Item = String> + '_ {
        self.files.iter().cloned().chain(self.extensions.iter().map(|extension| format!(".{extension}")))
    }

    fn inherit(&mut self, built_in: &Language) {
        fn keep<T: Clone>(own: &mut Option<T>, built_in: &Option<T>) {
            if own.is_none() {
                own.clone_from(built_in);
            }
        }
        keep(&mut self.sample, &built_in.sample);
        keep(&mut self.main, &built_in.main);
        keep(&mut self.link, &built_in.link);
        keep(&mut self.link_too, &built_in.link_too);
        keep(&mut self.to_assembly, &built_in.to_assembly);
        keep(&mut self.headers, &built_in.headers);
        keep(&mut self.file, &built_in.file);
        keep(&mut self.runtime_mib, &built_in.runtime_mib);
        keep(&mut self.out_of_memory, &built_in.out_of_memory);
        keep(&mut self.copy, &built_in.copy);
        keep(&mut self.products, &built_in.products);
        keep(&mut self.missing, &built_in.missing);
    }
}

/// Languages by their [keys](Language::keys).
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

    /// These languages, with the entries of a TOML table in their place.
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

    /// By the file's name, or else by its extension in any case. Only `.C` is not `.c`, but C++.
    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        let by_extension = || {
            let key = format!(".{}", path.extension()?.to_str()?);
            let in_any_case = || self.0.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(&key));
            self.0.get_key_value(&key).or_else(in_any_case).map(|(_, language)| language)
        };
        self.0.get(&*path.file_name()?.to_string_lossy()).or_else(by_extension)
    }

    /// Whether a file is a source, a header or a script, which another may bring in.
    pub fn is_code(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.of(path).is_some() || ["h", "hpp", "hh", "hxx", "tpp", "inc", "sh"].iter().any(|&part| extension == part)
    }

    /// The caller's own files that the commands name.
    pub fn named_paths(&self) -> Vec<PathBuf> {
        let commands = self.0.values().flat_map(|language| language.build.iter().chain([&language.run]));
        commands.flat_map(Template::named_paths).collect()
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
            ["{source}", "{build}", "{home}", "{product}"].iter().any(|blank| language.run.has_placeholder(blank)),
            "[{name}]: `run` has neither {{source}} nor {{build}}, so it would start the same program for everyone"
        );
        languages.push(Language { name, ..language });
    }
    Ok(languages)
}

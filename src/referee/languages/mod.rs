//! The table of languages. `assets/languages.toml` is the built-in one, and explains each key.

pub mod java;
pub mod template;
pub mod tokens;

use anyhow::{bail, ensure, Context, Result};
use regex_lite::Regex;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};
use template::Template;

pub const BUILT_IN_TABLE: &str = include_str!("../../../assets/languages.toml");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    pub extensions: Vec<String>,
    pub build: Option<Template>,
    pub run: Template,
    pub sample: Option<String>,
    pub main: Option<Expression>,
    pub imports: Option<Expression>,
    link: Option<bool>,
    pub file: Option<String>,
    pub masks: Option<BTreeMap<String, String>>,
    pub runtime_mib: Option<u64>,
    pub out_of_memory: Option<String>,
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
    /// Whether its compiler must be given each file of a program.
    pub fn links(&self) -> bool {
        self.link == Some(true)
    }

    pub fn has_blank(&self, blank: &str) -> bool {
        self.build.iter().chain([&self.run]).any(|command| command.has_blank(blank))
    }

    /// Whether its comments and literals are known to be written as C's are.
    pub fn has_c_comments(&self) -> bool {
        self.extensions.iter().any(|extension| ["c", "cpp", "cc", "go", "java", "rs"].contains(&extension.as_str()))
    }

    /// By the file's extension, in its own case or else in lower case.
    pub fn claims(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions.iter().any(|known| extension == &**known || extension.to_ascii_lowercase() == **known)
    }

    /// Checks an entry, and puts its extensions and paths in the form in which they are used.
    fn prepare(&mut self) -> Result<()> {
        ensure!(!self.extensions.is_empty(), "it has no extensions");
        for extension in &mut self.extensions {
            *extension = extension.trim_start_matches(['*', '.']).to_string();
            let is_sound = !extension.is_empty() && extension.chars().all(|c| c.is_alphanumeric() || "+-_".contains(c));
            ensure!(is_sound, "{extension:?} is not an extension; give each one apart, as in [\"py\", \"pyw\"]");
        }
        ensure!(
            ["{source}", "{build}", "{home}"].iter().any(|blank| self.run.has_blank(blank)),
            "`run` has neither {{source}} nor {{build}}, so it would start the same program for everyone; \
            build with -o {{build}}/main, and run {{build}}/main"
        );
        for command in self.build.iter_mut().chain([&mut self.run]) {
            command.anchor();
        }
        Ok(())
    }

    fn inherit(&mut self, built_in: &Language) {
        fn keep<T: Clone>(own: &mut Option<T>, built_in: &Option<T>) {
            if own.is_none() {
                own.clone_from(built_in);
            }
        }
        keep(&mut self.sample, &built_in.sample);
        keep(&mut self.main, &built_in.main);
        keep(&mut self.imports, &built_in.imports);
        keep(&mut self.link, &built_in.link);
        keep(&mut self.file, &built_in.file);
        keep(&mut self.masks, &built_in.masks);
        keep(&mut self.runtime_mib, &built_in.runtime_mib);
        keep(&mut self.out_of_memory, &built_in.out_of_memory);
    }
}

/// Languages by their extensions.
#[derive(Clone, Default)]
pub struct Languages(BTreeMap<String, Arc<Language>>);

impl Languages {
    pub fn built_in() -> &'static Languages {
        static BUILT_IN: LazyLock<Languages> =
            LazyLock::new(|| Languages::default().with(BUILT_IN_TABLE).expect("the built-in table is sound"));
        &BUILT_IN
    }

    /// These languages, with the entries of a TOML table in their place.
    pub fn with(&self, table: &str) -> Result<Languages> {
        let entries = parse(table)?;
        let listed: Vec<String> = entries.iter().flat_map(|language| language.extensions.clone()).collect();
        let mut added: BTreeMap<String, Arc<Language>> = BTreeMap::new();
        for mut language in entries {
            // `PY` stands for `py` too, unless the table tells the two apart. `.C` is C++ everywhere.
            for extension in language.extensions.clone() {
                let lower_case = extension.to_ascii_lowercase();
                if extension != "C" && !listed.contains(&lower_case) {
                    language.extensions.push(lower_case);
                }
            }
            if let Some(built_in) = language.extensions.iter().find_map(|extension| self.0.get(extension)) {
                language.inherit(built_in);
            }
            let language = Arc::new(language);
            for extension in &language.extensions {
                if let Some(other) = added.insert(extension.clone(), Arc::clone(&language)) {
                    let [first, second] = [&other.name, &language.name];
                    ensure!(first == second, "both [{first}] and [{second}] are for .{extension}; keep one");
                }
            }
        }
        let mut all = self.clone();
        all.0.extend(added);
        Ok(all)
    }

    /// By the file's extension, in any case but for `.C`, which is C++.
    pub fn of(&self, path: &Path) -> Option<&Arc<Language>> {
        let extension = path.extension()?.to_str()?;
        self.0.get(extension).or_else(|| self.0.get(&extension.to_ascii_lowercase()))
    }

    /// Whether a file is a source, a header or a script, which another may bring in.
    pub fn is_code(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.of(path).is_some() || ["h", "hpp", "hh", "hxx", "tpp", "inc", "sh"].iter().any(|&part| extension == part)
    }
}

fn parse(table: &str) -> Result<Vec<Language>> {
    if let Ok(keys) = table.parse::<toml::Table>() {
        for (key, value) in keys {
            ensure!(value.is_table(), "`{key}` must stand under a heading, such as [old-cpp]");
        }
    }
    let entries: BTreeMap<String, Language> = match toml::from_str(table) {
        Ok(entries) => entries,
        Err(error) => {
            let before = table.bytes().take(error.span().map_or(0, |span| span.start));
            bail!("line {}: {}", 1 + before.filter(|&byte| byte == b'\n').count(), error.message())
        }
    };
    let mut languages = Vec::new();
    for (name, mut language) in entries {
        language.prepare().with_context(|| format!("[{name}]"))?;
        languages.push(Language { name, ..language });
    }
    Ok(languages)
}

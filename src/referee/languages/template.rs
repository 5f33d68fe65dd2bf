//! A command from the table of languages, with placeholders such as `{source}`.

use crate::referee::run::program::Command;
use crate::text::{path_text, typed_word};
use anyhow::{ensure, Context, Error, Result};
use regex_lite::Regex;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::sync::LazyLock;

/// The names that may stand in braces. Tables that were saved by earlier releases have `{modules}`, which is empty.
const PLACEHOLDERS: [&str; 11] =
    ["source", "home", "classpath", "start", "build", "temp", "class", "stack", "memory", "product", "modules"];
/// This placeholder is put before a relative path, so that the path leads to the user's file from any folder.
const USERS_FOLDER: &str = "{user}";
/// This matches a placeholder. A name in braces after a `$` is a shell's variable, and does not match.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:^|[^$])\{([a-zA-Z]+)\}").expect("it is sound"));

/// The values of each placeholder, by its name in braces. A word of a command is repeated for each value, and is left
/// out if there is none.
pub type Values = BTreeMap<&'static str, Vec<OsString>>;

/// A command line, split into words, whose placeholders are not yet filled in.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Template {
    environment: Vec<(String, String)>,
    /// The first word, which may offer several tools joined by `|`.
    tools: String,
    arguments: Vec<String>,
    /// The user's own files that the command names, which the sandbox must open.
    named_paths: Vec<PathBuf>,
}

impl TryFrom<String> for Template {
    type Error = Error;

    fn try_from(line: String) -> Result<Template> {
        for placeholder in PLACEHOLDER.captures_iter(&line) {
            ensure!(
                PLACEHOLDERS.contains(&&placeholder[1]),
                "{{{}}} is no placeholder; `tumble languages` lists them",
                &placeholder[1]
            );
        }
        let mut words = shlex::split(&line).context("a quote is not closed")?.into_iter();
        let mut named_paths = Vec::new();
        let mut environment = Vec::new();
        let tools = loop {
            let word = words.next().context("the command is empty")?;
            match word.split_once('=') {
                Some((name, value)) => environment.push((name.to_string(), anchored(value, &mut named_paths))),
                None => break word,
            }
        };
        named_paths.extend(tools.split('|').filter(|tool| tool.contains('/')).map(PathBuf::from));
        let mut arguments: Vec<String> = Vec::new();
        for word in words {
            // The word after `-o` is an output, even if the user has a file of that name. In a shell's script, only
            // the first word can name the user's file.
            let is_output = arguments.last().is_some_and(|option| option == "-o");
            let (first, rest) = word.split_at(if is_output { 0 } else { word.find(' ').unwrap_or(word.len()) });
            arguments.push(anchored(first, &mut named_paths) + rest);
        }
        Ok(Template { environment, tools, arguments, named_paths })
    }
}

/// Puts [`USERS_FOLDER`] before each relative path in a word, as in `-Ilib/` or `lib/a.jar:{build}`, if that path
/// exists. The paths that exist are added to `named_paths`.
fn anchored(word: &str, named_paths: &mut Vec<PathBuf>) -> String {
    let mut anchored = String::new();
    for part in word.split_inclusive([':', '=']) {
        let flag_length = if part.starts_with("-I") || part.starts_with("-L") { 2 } else { 0 };
        let (flag, rest) = part.split_at(flag_length);
        let name = rest.trim_end_matches([':', '=']);
        anchored += flag;
        // A plain word, such as the `build` of `go build`, is no path whatever files there are.
        if name != "." && name.contains(['/', '.']) && Path::new(name).exists() {
            named_paths.push(name.into());
            if Path::new(name).is_relative() {
                anchored += &format!("{USERS_FOLDER}/");
            }
        }
        anchored += rest;
    }
    anchored
}

impl Template {
    /// Returns whether the command starts a file that was built, and not an installed tool.
    pub fn starts_an_artifact(&self) -> bool {
        self.tools.contains('{')
    }

    pub fn has_placeholder(&self, placeholder: &str) -> bool {
        let assigned = self.environment.iter().map(|(_, value)| value);
        assigned.chain([&self.tools]).chain(&self.arguments).any(|word| word.contains(placeholder))
    }

    pub fn named_paths(&self) -> Vec<PathBuf> {
        self.named_paths.clone()
    }

    /// Returns the name and the path of the first of the command's tools that is installed.
    pub fn installed_tool(&self) -> Option<(&str, PathBuf)> {
        self.tools.split('|').find_map(|tool| Some((tool, which::which(tool).ok()?)))
    }

    /// Returns the same command with its tool chosen, so that filling it in does not search for one again.
    pub fn with_tool_chosen(&self) -> Result<Template> {
        if self.starts_an_artifact() {
            return Ok(self.clone());
        }
        let first = self.tools.split('|').next().unwrap_or_default();
        let (tool, _) =
            self.installed_tool().with_context(|| format!("{first} is not installed, or not on the PATH"))?;
        Ok(Template { tools: tool.to_string(), ..self.clone() })
    }

    /// Returns the same command without its `-l` options. Clang warns of those when it only compiles.
    pub fn without_libraries(mut self) -> Template {
        self.arguments.retain(|word| !word.starts_with("-l"));
        self
    }

    /// Returns the tool and its chief flags, which decide what it accepts and how fast the program runs.
    pub fn summary(&self) -> String {
        let matters =
            |word: &&str| ["-O", "-std=", "--edition=", "-DONLINE_JUDGE"].iter().any(|flag| word.starts_with(flag));
        let mut words = vec![self.tools.as_str()];
        words.extend(self.arguments.iter().map(String::as_str).filter(matters));
        words.join(" ")
    }

    /// Fills in the placeholders. The template must have come from [`Template::with_tool_chosen`].
    pub fn fill(&self, values: &Values) -> Result<Command> {
        let mut values = values.clone();
        if self.has_placeholder(USERS_FOLDER) {
            values.insert(USERS_FOLDER, vec![std::env::current_dir()?.into()]);
        }
        let mut path = fill_word(&self.tools, &values).into_iter().next().context("the command has no program")?;
        if self.tools.contains(['/', '{']) {
            path = path::absolute(path)?.into();
        }
        let mut command = Command::new(path, &[]);
        for word in &self.arguments {
            if word.contains(' ') {
                command.arguments.push(fill_script(word, &values)?);
            } else {
                command.arguments.extend(fill_word(word, &values));
            }
        }
        for (name, value) in &self.environment {
            command.environment.extend(fill_word(value, &values).pop().map(|value| (name.into(), value)));
        }
        Ok(command)
    }
}

/// Returns a word once for each combination of its placeholders' values. A value is never searched for placeholders.
fn fill_word(word: &str, values: &Values) -> Vec<OsString> {
    let places =
        values.iter().filter_map(|(placeholder, own_values)| Some((word.rfind(placeholder)?, placeholder, own_values)));
    let Some((at, placeholder, own_values)) = places.max_by_key(|&(at, ..)| at) else { return vec![word.into()] };
    let end = OsStr::new(&word[at + placeholder.len()..]);
    let mut words = Vec::new();
    for start in fill_word(&word[..at], values) {
        for value in own_values {
            words.push(OsString::from_iter([&start, value, end]));
        }
    }
    words
}

/// Fills a word that has spaces in it, so that a shell takes every value as plain text.
fn fill_script(script: &str, values: &Values) -> Result<OsString> {
    let mut script = script.to_string();
    let mut quoted = Values::new();
    for (&placeholder, own_values) in values {
        let odd_value = own_values.iter().find(|&value| *value != *typed_word(value));
        if let Some(value) = odd_value.filter(|_| script.contains(placeholder)) {
            script = script
                .replace(&format!("\"{placeholder}\""), placeholder)
                .replace(&format!("'{placeholder}'"), placeholder);
            let name = path_text(Path::new(value));
            ensure!(
                !script.contains(['"', '\'']),
                "{name} cannot go into a script that has quotes; make it an argument"
            );
        }
        quoted.insert(placeholder, own_values.iter().map(|value| typed_word(value).into()).collect());
    }
    Ok(Vec::from_iter(script.split(' ').flat_map(|word| fill_word(word, &quoted))).join(OsStr::new(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(line: &str) -> Result<Vec<OsString>> {
        let values = Values::from([
            ("{source}", vec!["a b.c".into(), "$(it's).c".into()]),
            ("{build}", vec!["{source}".into()]),
            ("{memory}", Vec::new()),
        ]);
        Ok(Template::try_from(line.to_string())?.fill(&values)?.arguments)
    }

    #[test]
    fn a_word_is_repeated_for_each_value() {
        let filled = arguments("cc -m{memory} -x{source} {build}/main").unwrap();
        assert_eq!(filled, ["-xa b.c", "-x$(it's).c", "{source}/main"]);
    }

    #[test]
    fn a_value_stays_one_word_of_a_script_or_is_refused() {
        for line in [r#"sh -c 'cc -m{memory} {source}'"#, r#"sh -ec 'cc "{source}"'"#, r#"env bash -c "cc '{source}'""#]
        {
            let script = arguments(line).unwrap().pop().unwrap();
            assert_eq!(shlex::split(script.to_str().unwrap()).unwrap(), ["cc", "a b.c", "$(it's).c"], "{line}");
        }
        assert!(arguments(r#"sh -c 'echo "building {source} now"'"#).is_err());
    }
}

//! A command from the table of languages, with blanks such as `{source}`.

use crate::referee::run::program::Command;
use crate::text::typed_word;
use anyhow::{bail, ensure, Context, Error, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{self, Path};

const BLANKS: [&str; 7] = ["source", "home", "build", "class", "modules", "stack", "memory"];
/// The blank that [`Template::anchor`] puts before a relative path.
const CALLER: &str = "{caller}";
const SHELLS: [&str; 5] = ["sh", "bash", "dash", "ksh", "zsh"];

/// The values of each blank, by its name in braces. A word is repeated for each value, and left out if there is none.
pub type Fillings = BTreeMap<&'static str, Vec<OsString>>;

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Template {
    settings: Vec<(String, String)>,
    /// Tools joined by `|`.
    tools: String,
    arguments: Vec<String>,
}

impl TryFrom<String> for Template {
    type Error = Error;

    fn try_from(line: String) -> Result<Template> {
        check_blanks(&line)?;
        let mut words = shlex::split(&line).context("a quote is not closed")?.into_iter();
        let mut settings = Vec::new();
        let tools = loop {
            let word = words.next().context("the command is empty")?;
            match word.split_once('=') {
                Some((name, value)) => settings.push((name.to_string(), value.to_string())),
                None => break word,
            }
        };
        let arguments: Vec<_> = words.collect();
        if let Some(sign) = arguments.iter().find(|word| ["&&", "|", ">", "<", ";"].contains(&word.as_str())) {
            bail!("no shell reads the command, so {sign} would not work; use sh -c '...'");
        }
        Ok(Template { settings, tools, arguments })
    }
}

fn check_blanks(line: &str) -> Result<()> {
    for (at, _) in line.match_indices('{') {
        let is_for_a_shell = line[..at].ends_with('$');
        let name = line[at + 1..].split_once('}').map_or("", |(name, _)| name);
        if !is_for_a_shell && !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            ensure!(BLANKS.contains(&name), "{{{name}}} is not one of {{{}}}", BLANKS.join("}, {"));
        }
    }
    Ok(())
}

impl Template {
    /// Whether it starts a file that was built, and not an installed tool.
    pub fn starts_a_product(&self) -> bool {
        self.tools.contains('{')
    }

    pub fn has_blank(&self, blank: &str) -> bool {
        let values = self.settings.iter().map(|(_, value)| value);
        values.chain([&self.tools]).chain(&self.arguments).any(|word| word.contains(blank))
    }

    /// Makes the relative paths in it lead to the caller's files, wherever the command is run.
    pub fn anchor(&mut self) {
        for (_, value) in &mut self.settings {
            *value = anchored(value);
        }
        let script = self.script();
        for at in 0..self.arguments.len() {
            // An output belongs to the student, even if the caller has a file of that name.
            let is_output = at > 0 && self.arguments[at - 1] == "-o";
            let word = &mut self.arguments[at];
            if script == Some(at) {
                // Later words of a script may be outputs too.
                let (tool, rest) = word.split_at(word.find(' ').unwrap_or(word.len()));
                *word = anchored(tool) + rest;
            } else if !is_output {
                *word = anchored(word);
            }
        }
    }

    /// Which argument is a script for a shell, as in `sh -c '...'`.
    fn script(&self) -> Option<usize> {
        let is_shell = |word: &String| SHELLS.iter().any(|shell| Path::new(word).ends_with(shell));
        let has_shell = is_shell(&self.tools) || self.arguments.iter().any(is_shell);
        let flag = self.arguments.iter().position(|word| word.starts_with('-') && word.ends_with('c'))?;
        has_shell.then_some(flag + 1)
    }

    /// The first of its tools that is installed.
    fn tool(&self) -> Result<&str> {
        let first = self.tools.split('|').next().unwrap_or_default();
        if self.starts_a_product() {
            return Ok(first);
        }
        let installed = self.tools.split('|').find(|tool| which::which(tool).is_ok());
        installed.with_context(|| format!("{first} is not installed, or not on the PATH"))
    }

    /// The same command with its tool chosen, so that filling it in does not search for one again.
    pub fn with_tool_chosen(&self) -> Result<Template> {
        Ok(Template { tools: self.tool()?.to_string(), ..self.clone() })
    }

    /// Its tool, with the flags that decide what that accepts and how fast the program runs.
    pub fn gist(&self) -> String {
        let matters = |word: &&str| ["-O", "-std=", "--edition=", "-D"].iter().any(|flag| word.starts_with(flag));
        let mut words = vec![self.tools.as_str()];
        words.extend(self.arguments.iter().map(String::as_str).filter(matters));
        words.join(" ")
    }

    /// Its tool must have been chosen.
    pub fn fill(&self, fillings: &Fillings) -> Result<Command> {
        let mut fillings = fillings.clone();
        if self.has_blank(CALLER) {
            fillings.insert(CALLER, vec![std::env::current_dir()?.into()]);
        }
        let fill = |word: &str| fill_word(word, &fillings, &|_, value| value.to_os_string());

        let mut path = fill(&self.tools).into_iter().next().context("the command has no program")?;
        if self.tools.contains('/') && !self.starts_a_product() {
            path = path::absolute(path)?.into();
        }
        let mut command = Command::new(path, &[]);
        let script = self.script();
        for (at, word) in self.arguments.iter().enumerate() {
            if script == Some(at) {
                command.arguments.push(fill_script(word, &fillings));
            } else {
                command.arguments.extend(fill(word));
            }
        }
        for (name, value) in &self.settings {
            if let Some(value) = fill(value).pop() {
                command.settings.push((name.into(), value));
            }
        }
        Ok(command)
    }
}

/// A word with [`CALLER`] before each relative path in it that leads somewhere, as in `-Ilib/` or `lib/a.jar:{build}`.
fn anchored(word: &str) -> String {
    let mut anchored = String::new();
    for part in word.split_inclusive([':', '=']) {
        let flag_length = if part.starts_with("-I") || part.starts_with("-L") { 2 } else { 0 };
        let (flag, rest) = part.split_at(flag_length);
        let name = rest.trim_end_matches([':', '=']);
        // A plain word, such as the `build` of `go build`, is no path whatever files there are.
        let is_path = name != "." && name.contains(['/', '.']) && Path::new(name).is_relative();
        anchored += flag;
        if is_path && Path::new(name).exists() {
            anchored += CALLER;
            anchored += "/";
        }
        anchored += rest;
    }
    anchored
}

/// `write` gives a value as it must be written at a place in the word.
fn fill_word(word: &str, fillings: &Fillings, write: &dyn Fn(usize, &OsStr) -> OsString) -> Vec<OsString> {
    let places = fillings.iter().filter_map(|(blank, values)| Some((word.rfind(blank)?, blank, values)));
    let Some((at, blank, values)) = places.max_by_key(|&(at, ..)| at) else { return vec![word.into()] };
    let end = OsStr::new(&word[at + blank.len()..]);
    let mut words = Vec::new();
    for start in fill_word(&word[..at], fillings, write) {
        for value in values {
            words.push(OsString::from_iter([&start, &write(at, value), end]));
        }
    }
    words
}

/// Fills each word of a shell's script, so that the shell takes every value as plain text.
fn fill_script(script: &str, fillings: &Fillings) -> OsString {
    let mut words = Vec::new();
    let mut start = 0;
    let spaces = script.match_indices(' ').map(|(at, _)| at).filter(|&at| open_quote(&script[..at]).is_empty());
    for end in spaces.chain([script.len()]) {
        let word = &script[start..end];
        // The script's own quote is closed around the value's.
        let quoted = |at: usize, value: &OsStr| format!("{0}{1}{0}", open_quote(&word[..at]), typed_word(value)).into();
        words.extend(fill_word(word, fillings, &quoted));
        start = end + 1;
    }
    words.join(OsStr::new(" "))
}

/// The quotation mark that is open at the end of some of a script, or else nothing.
fn open_quote(script: &str) -> &'static str {
    let mut open = "";
    let mut letters = script.chars();
    while let Some(letter) = letters.next() {
        match (open, letter) {
            ("", '\'') => open = "'",
            ("", '"') => open = "\"",
            ("'", '\'') | ("\"", '"') => open = "",
            ("" | "\"", '\\') => _ = letters.next(),
            _ => {}
        }
    }
    open
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(line: &str) -> Vec<OsString> {
        let fillings = Fillings::from([
            ("{source}", vec!["a b.c".into(), "$(it's).c".into()]),
            ("{build}", vec!["{source}".into()]),
            ("{memory}", Vec::new()),
        ]);
        Template::try_from(line.to_string()).unwrap().fill(&fillings).unwrap().arguments
    }

    #[test]
    fn a_word_is_repeated_for_each_value() {
        assert_eq!(arguments("cc -m{memory} -x{source} {build}/main"), ["-xa b.c", "-x$(it's).c", "{source}/main"]);
    }

    #[test]
    fn a_value_stays_one_word_of_a_script_however_its_blank_is_quoted() {
        for line in [r#"sh -c 'cc -m{memory} {source}'"#, r#"sh -ec 'cc "{source}"'"#, r#"env bash -c "cc '{source}'""#]
        {
            let script = arguments(line).pop().unwrap();
            assert_eq!(shlex::split(script.to_str().unwrap()).unwrap(), ["cc", "a b.c", "$(it's).c"], "{line}");
        }
    }
}

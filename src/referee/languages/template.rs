//! A command from the table of languages, with blanks such as `{source}`.

use crate::referee::run::program::{Limits, Program};
use anyhow::{bail, ensure, Context, Error, Result};
use serde::Deserialize;
use std::ffi::OsString;

const BLANKS: [&str; 7] = ["source", "home", "build", "class", "modules", "stack", "memory"];

/// A blank's name and its values. A word is repeated for each value of its blanks, and so left out if there is none.
pub type Filling = (&'static str, Vec<OsString>);

#[derive(Deserialize)]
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
        for (at, _) in line.match_indices('{').filter(|&(at, _)| !line[..at].ends_with('$')) {
            let name = line[at + 1..].split_once('}').map_or("", |(name, _)| name);
            let is_word = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic());
            ensure!(!is_word || BLANKS.contains(&name), "{{{name}}} is not one of {{{}}}", BLANKS.join("}, {"));
        }
        let mut words = shlex::split(&line).context("a quote is not closed")?.into_iter();
        let mut settings = Vec::new();
        while let Some(word) = words.next() {
            let Some((name, value)) = word.split_once('=') else {
                let arguments: Vec<_> = words.collect();
                if let Some(sign) = arguments.iter().find(|word| ["&&", "|", ">", "<", ";"].contains(&word.as_str())) {
                    bail!("no shell reads the command, so {sign} would not work; use sh -c '...'");
                }
                return Ok(Template { settings, tools: word, arguments });
            };
            settings.push((name.to_string(), value.to_string()));
        }
        bail!("the command is empty")
    }
}

impl Template {
    /// Whether it starts a file that was built, and not an installed tool.
    pub fn starts_a_product(&self) -> bool {
        self.tools.contains('{')
    }

    pub fn has_blank(&self, name: &str) -> bool {
        let blank = format!("{{{name}}}");
        let values = self.settings.iter().map(|(_, value)| value);
        values.chain([&self.tools]).chain(&self.arguments).any(|word| word.contains(&blank))
    }

    /// The first of its tools that is installed.
    fn tool(&self) -> Result<&str> {
        let installed = self.tools.split('|').find(|tool| self.starts_a_product() || which::which(tool).is_ok());
        let first = self.tools.split('|').next().unwrap_or_default();
        installed.with_context(|| format!("{first} is not installed, or not on the PATH"))
    }

    /// Its tool, with the flags that decide what that accepts and how fast the program runs.
    pub fn gist(&self) -> Result<String> {
        let matters = |word: &&str| ["-O", "-std=", "--edition=", "-D"].iter().any(|flag| word.starts_with(flag));
        let mut words = vec![self.tool()?];
        words.extend(self.arguments.iter().map(String::as_str).filter(matters));
        Ok(words.join(" "))
    }

    pub fn fill(&self, fillings: &[Filling], limits: Limits) -> Result<Program> {
        let path = fill_word(self.tool()?, fillings).into_iter().next().context("the command has no program")?;
        let arguments = self.arguments.iter().flat_map(|word| fill_word(word, fillings)).collect();
        let mut program = Program::new(path, arguments, limits);
        for (name, value) in &self.settings {
            program.environment.extend(fill_word(value, fillings).pop().map(|value| (name.clone(), value)));
        }
        Ok(program)
    }
}

fn fill_word(word: &str, fillings: &[Filling]) -> Vec<OsString> {
    let places = fillings.iter().filter_map(|filling| Some((word.find(&format!("{{{}}}", filling.0))?, filling)));
    let Some((at, (name, values))) = places.min_by_key(|&(at, _)| at) else { return vec![word.into()] };
    let mut words = Vec::new();
    for rest in fill_word(&word[at + name.len() + "{}".len()..], fillings) {
        for value in values {
            words.push(OsString::from_iter([word[..at].as_ref(), value.as_os_str(), &rest]));
        }
    }
    words
}

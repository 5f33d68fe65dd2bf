//! The options that name programs: paths, a command, and named bots.

use super::sandbox::SandboxOptions;
use crate::cli::files::note;
use crate::referee::find::archive::is_zip;
use crate::referee::find::command;
use crate::referee::find::target::Named;
use crate::referee::languages::Languages;
use crate::referee::run::program::Command;
use crate::text::{printable, typed_word};
use anyhow::{bail, Context, Result};
use clap::Args;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

#[derive(Args)]
pub struct Programs {
    /// Source files (C, C++, Rust, Python, Java, Go, JavaScript), executables, folders or zips
    #[arg(value_name = "PROGRAM")]
    pub programs: Vec<PathBuf>,
    /// In a folder, judge only this program. If the name fits just one, that runs in place, and not in a copy of the
    /// folder; may be repeated
    #[arg(long, value_name = "NAME")]
    pub main: Vec<PathBuf>,
    #[command(flatten)]
    pub sandbox: SandboxOptions,
    /// A command to judge, with its arguments
    #[arg(last = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
}

impl Programs {
    /// Returns the files and folders, then the command, and then `bots`. It warns if an option of the subcommand `Verb`
    /// stands after the `--`, where it is probably a mistake.
    pub fn named<Verb: Args>(&self, bots: &[NamedBot], languages: &Languages) -> Result<Vec<Named>> {
        let mut named = Vec::new();
        let mut seen = HashSet::new();
        for path in self.programs.iter().filter(|&path| seen.insert(path)) {
            ensure_exists(path, &self.programs)?;
            named.push(Named::path(path, &[], &self.main, languages)?);
        }
        if let Some((path, arguments)) = self.command.split_first() {
            named.push(checked(Command::new(path, arguments), languages)?);
            self.warn_of_late_options::<Verb>();
        }
        for bot in bots {
            named.push(bot.named(&self.main, languages)?);
        }
        Ok(named)
    }

    /// Warns of one of tumble's options after the `--`. That is no error, since a program may have a `--seed` of its
    /// own.
    fn warn_of_late_options<Verb: Args>(&self) {
        let verb = Verb::augment_args(clap::Command::new("judge"));
        let is_ours = |word: &&str| {
            let name = word.strip_prefix("--").and_then(|name| name.split('=').next());
            name.is_some() && verb.get_arguments().any(|option| option.get_long() == name)
        };
        // When the bot is tumble itself, the options after its name are meant for it.
        let is_tumble = |word: &OsString| Path::new(word).file_stem().is_some_and(|name| name == "tumble");
        let words = self.command.iter().take_while(|word| !is_tumble(word));
        if let Some(option) = words.filter_map(|word| word.to_str()).find(is_ours) {
            note(format_args!(
                "warning: {} goes to the program, since it follows --. If it is meant for tumble, type it before the --.\n",
                printable(option)
            ));
        }
    }
}

/// The value of `--bot`.
#[derive(Clone)]
pub struct NamedBot {
    /// The whole value, as it was typed.
    pub typed: String,
    pub name: String,
    path: PathBuf,
    arguments: Vec<OsString>,
}

impl NamedBot {
    pub fn parse(typed: &str) -> Result<NamedBot, &'static str> {
        const FORM: &str = "expected NAME=COMMAND, as in deep='./bot --depth 3'";
        let (name, line) = typed.split_once('=').ok_or(FORM)?;
        // A value such as `./bot --depth=3` has a `=`, but its name has been forgotten.
        if name.trim().is_empty() || name.contains(" -") {
            return Err(FORM);
        }
        let words = shlex::split(line).ok_or("a quote in the command is not closed")?;
        let (path, arguments) = words.split_first().ok_or(FORM)?;
        let arguments = arguments.iter().map(OsString::from).collect();
        Ok(NamedBot { typed: typed.into(), name: name.trim().into(), path: path.into(), arguments })
    }

    /// Returns the value with another path in the place of the bot's own. If it is to be typed in another folder, the
    /// arguments that name files here are made absolute.
    pub fn typed_with(&self, path: &Path, has_moved: bool) -> String {
        let argument = |word: &OsString| match path::absolute(word) {
            Ok(file) if has_moved && file.exists() => file.into(),
            _ => word.clone(),
        };
        format!("{}={}", self.name, Command::new(path, &Vec::from_iter(self.arguments.iter().map(argument))).line())
    }

    fn named(&self, mains: &[PathBuf], languages: &Languages) -> Result<Named> {
        let NamedBot { name, path, arguments, .. } = self;
        // A folder that is called `python3` or `java` must not be mistaken for the bot when the tool was meant.
        let named = if languages.of(path).is_some() || is_zip(path) || (path.is_dir() && which::which(path).is_err()) {
            Named::path(path, arguments, mains, languages)?
        } else {
            checked(Command::new(path, arguments), languages)?
        };
        Ok(Named { label: Some(name.clone()), ..named })
    }
}

fn checked(command: Command, languages: &Languages) -> Result<Named> {
    command::check(&command, languages)?;
    if let Some(doubt) = command::doubt(&command) {
        note(format_args!("warning: {}.\n", printable(&doubt)));
    }
    Ok(Named::command(command))
}

fn ensure_exists(path: &Path, all: &[PathBuf]) -> Result<()> {
    let Err(error) = path.metadata() else { return Ok(()) };
    let words = path.to_str().and_then(shlex::split).unwrap_or_default();
    if words.first().is_some_and(|first| which::which(first).is_ok()) {
        let rest = all.iter().skip_while(|other| *other != path).skip(1).map(typed_word);
        let typed = words.iter().map(typed_word).chain(rest).collect::<Vec<_>>().join(" ");
        bail!("there is no file {}. A command goes after two dashes: type -- {typed}", typed_word(path));
    }
    Err(error).with_context(|| format!("cannot read {}", path.display()))
}

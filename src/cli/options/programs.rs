//! The programs that were typed: paths, a command, and named bots.

use super::folders::is_folder;
use crate::cli::files::note;
use crate::referee::find::command;
use crate::referee::find::named::{Contents, Named};
use crate::referee::languages::Languages;
use crate::referee::run::program::Command;
use crate::text::{count, list, printable, typed_word};
use anyhow::{bail, ensure, Context, Result};
use clap::Args;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Programs {
    /// Source files (C, C++, Rust, Python, Java, Go, JavaScript), executables, or folders of them
    #[arg(value_name = "PROGRAM")]
    pub programs: Vec<PathBuf>,
    /// A command to judge, with its arguments
    #[arg(last = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
}

impl Programs {
    pub fn has_folder(&self) -> bool {
        self.programs.iter().any(|path| is_folder(path))
    }

    /// `Verb` has the options that may have been put after the `--` by mistake.
    pub fn named<Verb: Args>(&self, languages: &Languages) -> Result<Vec<Named>> {
        let mut files = Vec::new();
        for path in &self.programs {
            ensure_exists(path, &self.programs)?;
            files.extend(if is_folder(path) { programs_in(path, languages)? } else { vec![path.clone()] });
        }
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.clone()));
        let mut named: Vec<_> = files.into_iter().map(|file| Named::file(file, &[])).collect();
        if let Some((path, arguments)) = self.command.split_first() {
            named.push(checked(Command::new(path, arguments), languages)?);
            self.warn_of_late_options::<Verb>();
        }
        Ok(named)
    }

    /// A program may well have a `--seed` of its own, so this is no error.
    fn warn_of_late_options<Verb: Args>(&self) {
        let verb = Verb::augment_args(clap::Command::new("judge"));
        let is_ours = |word: &&str| {
            let name = word.strip_prefix("--").and_then(|name| name.split('=').next());
            name.is_some() && verb.get_arguments().any(|option| option.get_long() == name)
        };
        // Tumble as a bot certainly has a --player.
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
    pub typed: String,
    name: String,
    path: PathBuf,
    arguments: Vec<OsString>,
}

impl NamedBot {
    pub fn parse(typed: &str) -> Result<NamedBot, &'static str> {
        const FORM: &str = "expected NAME=COMMAND, as in deep='./bot --depth 3'";
        let (name, line) = typed.split_once('=').ok_or(FORM)?;
        // In `./bot --depth=3` the name has been forgotten.
        if name.trim().is_empty() || name.contains(" -") {
            return Err(FORM);
        }
        let words = shlex::split(line).ok_or("a quote in the command is not closed")?;
        let (path, arguments) = words.split_first().ok_or(FORM)?;
        let arguments = arguments.iter().map(OsString::from).collect();
        Ok(NamedBot { typed: typed.into(), name: name.trim().into(), path: path.into(), arguments })
    }

    pub fn named(&self, languages: &Languages) -> Result<Named> {
        let NamedBot { name, path, arguments, .. } = self.clone();
        if languages.of(&path).is_none() {
            return Ok(Named { name, ..checked(Command::new(path, &arguments), languages)? });
        }
        path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Named { name, ..Named::file(path, &arguments) })
    }
}

fn checked(command: Command, languages: &Languages) -> Result<Named> {
    command::check(&command, languages)?;
    if let Some(doubt) = command::doubt(&command) {
        note(format_args!("warning: {}.\n", printable(&doubt)));
    }
    Ok(Named::command(command))
}

fn programs_in(folder: &Path, languages: &Languages) -> Result<Vec<PathBuf>> {
    let Contents { programs, modules, others } = Contents::of(folder, languages)?;
    ensure!(
        !programs.is_empty(),
        "{} holds no executable, and no source in a language that tumble builds",
        folder.display()
    );
    for (skipped, why) in [(modules, "imported by another"), (others, "neither a source nor an executable")] {
        if !skipped.is_empty() {
            let names = list(skipped.iter().map(|file| printable(&file.to_string_lossy())));
            note(format_args!("Skipped {}, {why}: {names}.\n", count(skipped.len(), "file", "files")));
        }
    }
    Ok(programs)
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

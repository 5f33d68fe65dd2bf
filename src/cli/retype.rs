//! The running command as the user typed it, which can be written out again with some words changed, for them to paste.

use super::files::is_dash;
use super::Cli;
use crate::text::typed_word;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory};
use std::path::{self, Path, PathBuf};

/// The command that the user typed.
pub struct Typed {
    /// The first words, such as `tumble dice judge`.
    verb: String,
    /// The options and operands that were given.
    arguments: Vec<Arg>,
    matches: ArgMatches,
    has_absolute_paths: bool,
}

impl Typed {
    pub fn command() -> Typed {
        let cli = Cli::command();
        let mut matches = cli.clone().get_matches();
        let mut command = &cli;
        let mut verb = "tumble".to_string();
        while let Some((name, inner)) = matches.remove_subcommand() {
            command = command.find_subcommand(&name).expect("the parser has just found it");
            verb += &format!(" {name}");
            matches = inner;
        }
        let is_given = |argument: &&Arg| matches.value_source(id(argument)) == Some(ValueSource::CommandLine);
        let arguments = command.get_arguments().filter(is_given).cloned().collect();
        Typed { verb, arguments, matches, has_absolute_paths: false }
    }

    /// Returns the parsed values of an option, or none if the command has no such option.
    pub fn values<T: Clone + Send + Sync + 'static>(&self, id: &str) -> Vec<T> {
        self.matches.try_get_many::<T>(id).ok().flatten().into_iter().flatten().cloned().collect()
    }

    /// Returns the one of some options and operands that was typed first, if any was.
    pub fn first_of<'i>(&self, ids: &[&'i str]) -> Option<&'i str> {
        ids.iter().filter_map(|&id| Some((self.matches.index_of(id)?, id))).min().map(|(_, id)| id)
    }

    /// Leaves out some options and operands, by the names of their fields.
    pub fn without(mut self, ids: &[&str]) -> Typed {
        self.arguments.retain(|argument| !ids.contains(&id(argument)));
        self
    }

    /// Makes the command mean the same in any folder.
    pub fn with_absolute_paths(self) -> Typed {
        Typed { has_absolute_paths: true, ..self }
    }

    /// Returns the command line, with `added` between its options and its operands.
    pub fn line(&self, added: &str) -> String {
        let mut options = Vec::new();
        let mut operands = Vec::new();
        for argument in &self.arguments {
            let values = self.words(argument);
            match argument.get_long() {
                Some(name) if !argument.get_action().takes_values() => options.push(format!("--{name}")),
                Some(name) => options.extend(values.iter().map(|value| format!("--{name}={value}"))),
                None if argument.is_last_set() => operands.extend(["--".into()].into_iter().chain(values)),
                None => operands.extend(values),
            }
        }
        [vec![self.verb.clone()], options, vec![added.into()], operands].concat().join(" ")
    }

    fn words(&self, argument: &Arg) -> Vec<String> {
        let are_paths = !self.values::<PathBuf>(id(argument)).is_empty();
        let mut words = Vec::new();
        for value in self.matches.get_raw(id(argument)).into_iter().flatten().map(Path::new) {
            let is_moved = self.has_absolute_paths && are_paths && !is_dash(value);
            words.push(typed_word(path::absolute(value).ok().filter(|_| is_moved).unwrap_or(value.into())));
        }
        words
    }
}

fn id(argument: &Arg) -> &str {
    argument.get_id().as_str()
}

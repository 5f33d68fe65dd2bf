//! Finds out which sort of bot comes first on the command line of `tumble tetris judge`.

use clap::{ArgMatches, Args, Command, Error, FromArgMatches};

/// The way in which the first bot was named. Each way has a list of its own in the parsed arguments, which loses the
/// order between them.
///
/// This adds no option. It must be flattened in before the options that it looks at, since parsing those removes them.
pub enum FirstNamed {
    Program,
    Bot,
    Player,
}

impl FromArgMatches for FirstNamed {
    fn from_arg_matches(matches: &ArgMatches) -> Result<FirstNamed, Error> {
        let ways = [("programs", FirstNamed::Program), ("bot", FirstNamed::Bot), ("player", FirstNamed::Player)];
        let first = ways.into_iter().min_by_key(|(id, _)| matches.index_of(id).unwrap_or(usize::MAX));
        Ok(first.map_or(FirstNamed::Program, |(_, way)| way))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        *self = FirstNamed::from_arg_matches(matches)?;
        Ok(())
    }
}

impl Args for FirstNamed {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

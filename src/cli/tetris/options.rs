//! The options that say who plays, and which pieces are dealt.

use crate::cli::files::note;
use crate::cli::input::Input;
use crate::deal::Deal;
use crate::player::builtin_player::BuiltinPlayer;
use crate::player::roster::Builtin;
use crate::problems::tetris::game::ROUNDS;
use crate::records::sequence::PieceSequence;
use crate::records::transcript::read_deal;
use anyhow::{ensure, Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::io::Read;
use std::path::{Path, PathBuf};

/// No more than this many bytes of a weights file are read, since no network needs more.
const LARGEST_WEIGHTS: u64 = 4 << 20;

pub fn player_names(allowed: fn(Builtin) -> bool) -> impl TypedValueParser<Value = Builtin> {
    let players = move || Builtin::ALL.iter().copied().filter(move |&player| allowed(player));
    PossibleValuesParser::new(players().map(Builtin::name))
        .try_map(move |name| players().find(|player| player.name() == name).ok_or("no such player"))
}

#[derive(clap::Args)]
pub struct Playing {
    /// A built-in player [default: strong]
    #[arg(long, value_name = "NAME", value_parser = player_names(|_| true))]
    pub player: Option<Builtin>,
    /// Give the player a network that you trained, instead of its own
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
}

impl Playing {
    pub fn load(&self) -> Result<BuiltinPlayer> {
        let builtin = self.player.unwrap_or_default();
        let Some(path) = &self.weights else { return Ok(BuiltinPlayer::new(builtin)) };
        ensure!(builtin.budget().is_some(), "{} has no network, so it takes no --weights", builtin.name());
        let input = Input::at(path);
        let mut file = Vec::new();
        input.open()?.take(LARGEST_WEIGHTS).read_to_end(&mut file).with_context(|| input.name())?;
        BuiltinPlayer::with_weights(builtin, &file).with_context(|| input.name())
    }
}

#[derive(clap::Args)]
pub struct Seeding {
    /// Seed of the pieces; the same seed always gives the same pieces [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How pieces are drawn: `uniform` draws each one at random, and `bag` deals all seven in a shuffled order, again
    /// and again [default: uniform]
    #[arg(long,
        value_parser = PossibleValuesParser::new(["uniform", "bag"]).map(|name| if name == "bag" { Deal::Bag } else { Deal::Uniform }))]
    pub deal: Option<Deal>,
}

impl Seeding {
    pub fn deal(&self) -> Deal {
        self.deal.unwrap_or(Deal::Uniform)
    }

    pub fn sequence(&self, rounds: u32) -> PieceSequence {
        PieceSequence::seeded(self.deal(), self.seed.unwrap_or(0), rounds)
    }
}

#[derive(clap::Args)]
pub struct SequenceOptions {
    #[command(flatten)]
    pub seeding: Seeding,
    /// Take the pieces from this file, and not from a seed. It is a recorded game, or a list of up to 10,000 pieces
    /// with one on each line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "deal"])]
    pub pieces: Option<PathBuf>,
}

impl SequenceOptions {
    pub fn load(&self) -> Result<PieceSequence> {
        match &self.pieces {
            Some(path) => read_sequence(path),
            None => Ok(self.seeding.sequence(ROUNDS)),
        }
    }
}

/// Reads the pieces in a list or in a recorded game.
pub fn read_sequence(path: &Path) -> Result<PieceSequence> {
    let input = Input::at(path);
    let (pieces, reading) = input.read(read_deal)?;
    tell_reading(&input, reading.as_deref());
    Ok(PieceSequence::from_file(path, pieces))
}

/// Tells the user how a log that tumble did not write was understood.
pub fn tell_reading(input: &Input, reading: Option<&str>) {
    if let Some(reading) = reading {
        note(format_args!("{}: {reading}.\n", input.name()));
    }
}

//! The settings of a run.
//!
//! These made `weights/full.net` and `weights/mini.net`. The last starts from a small network that copied `runs/tidy`,
//! and that no command makes exactly.
//!
//! ```text
//! trainer runs/tidy --untidy-starts 0
//! trainer runs/full --from runs/tidy/weights.net --millions 90 --first-rate 0.001 --rate 0.0006
//! trainer runs/mini --from tests/data/format-2/shipped-mini.net --teacher runs/full \
//!     --millions 220 --first-rate 0.005 --rate 0.002
//! ```

use crate::objective::HIGHEST_TOP_OUT_COST;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{ArgAction, ArgMatches, Args, Command, FromArgMatches};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::path::PathBuf;

/// All that decides a run's result. A checkpoint keeps these by name, and one that it lacks has its default.
#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// How long to train, in millions of positions; 200 with --mini. Longer runs play better
    #[arg(long, default_value_t = 170.0, value_parser = positive)]
    pub millions: f32,
    /// Another seed gives another network
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Go on training the network of this run or weights file
    #[arg(long, value_name = "PATH")]
    pub from: Option<PathBuf>,
    /// Learn to copy the network of this run or weights file
    #[arg(long, value_name = "PATH")]
    pub teacher: Option<PathBuf>,
    /// Train a network that is small enough for a submission
    #[arg(long)]
    pub mini: bool,
    /// The points that topping out loses, on average over a game. More makes the player more careful
    #[arg(long, value_name = "POINTS", default_value_t = 3400.0, value_parser = top_out_cost)]
    pub top_out: f32,

    // The rest are for experiments, and `--help` leaves them out.
    /// Millions of positions with the teacher or, from nothing, with an easier objective. With a teacher it is the
    /// whole run unless given, since self-play after copying makes a small network worse
    #[arg(long, hide = true, default_value_t = 2.0, value_parser = positive)]
    pub warm_up: f32,
    /// Width of the first layer
    #[arg(long, hide = true, default_value = "192",
        value_parser = PossibleValuesParser::new(["32", "64", "128", "192", "256"]).try_map(|width| width.parse::<usize>()))]
    pub width: usize,
    /// Round stored first-layer weights to this many 2048ths; coarser makes a smaller file
    #[arg(long, hide = true, default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..))]
    pub grain: u8,
    /// Round a generated network so that its text in a submission is at most this long
    #[arg(long, hide = true, default_value_t = 28_900)]
    pub bytes: usize,

    /// Whether a top-out costs less in each stage of a game. That is worth several points, since the player then takes its risks late. Off if a checkpoint lacks it
    #[arg(long, hide = true, default_value_t = true, action = ArgAction::Set)]
    #[serde(default)]
    pub staged: bool,
    /// The share of games that begin on an untidy board, as `explain` meets them. 0 if a checkpoint lacks it
    #[arg(long, hide = true, default_value_t = 0.5, value_parser = fraction)]
    #[serde(default)]
    pub untidy_starts: f32,
    /// What a loss counts for, a round later
    #[arg(long, hide = true, default_value_t = 0.999, value_parser = share)]
    pub discount: f32,
    /// Cost a round of each row that covers a hole
    #[arg(long, hide = true, default_value_t = 0.002, value_parser = positive)]
    pub untidiness: f32,
    /// Share of the next position's error in a target
    #[arg(long, hide = true, default_value_t = 0.5, value_parser = share)]
    pub lambda: f32,
    /// How far from the best move the games stray, as a share of its cost
    #[arg(long, hide = true, default_value_t = 0.01, value_parser = share)]
    pub temperature: f32,
    /// The meanest games deal pieces in proportion to their cost to this power
    #[arg(long, hide = true, default_value_t = 1.5, value_parser = positive)]
    pub malice: f32,
    /// How far below its favourite, in nats, the policy lets a placement be
    #[arg(long, hide = true, default_value_t = 3.0, value_parser = positive)]
    pub breadth: f32,
    /// The search's effort for a target in danger: 1 is one ply. 7 is two, which costs more than it teaches
    #[arg(long, hide = true, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    pub effort: u16,

    /// Learning rate of the first layer; both rates fall linearly to zero
    #[arg(long, hide = true, default_value_t = 0.0015, value_parser = share)]
    pub first_rate: f32,
    /// Learning rate of the later layers, and of a generator's bases
    #[arg(long, hide = true, default_value_t = 0.001, value_parser = share)]
    pub rate: f32,
    /// Weight decay
    #[arg(long, hide = true, default_value_t = 0.01, value_parser = share)]
    pub decay: f32,
    /// Positions in an optimiser step
    #[arg(long, hide = true, default_value_t = 4096, value_parser = RangedU64ValueParser::<usize>::new().range(1..=65_536))]
    pub batch: usize,
    /// Times that each position is learned from, on average
    #[arg(long, hide = true, default_value_t = 2, value_parser = RangedU64ValueParser::<usize>::new().range(1..=100))]
    pub reuse: usize,
    /// Errors at values well above this count for less
    #[arg(long, hide = true, default_value_t = 10.0, value_parser = positive)]
    pub calm: f32,
    /// Errors are relative to a point this far from the value to the target. With more, bad news counts for less, and the player tops out more often
    #[arg(long, hide = true, default_value_t = 0.01, value_parser = share)]
    pub skew: f32,
    /// The weight of the order of rival moves, against that of their values
    #[arg(long, hide = true, default_value_t = 3.0, value_parser = positive)]
    pub ranking: f32,
}

impl Default for Recipe {
    fn default() -> Recipe {
        let no_flags = Recipe::augment_args(Command::new("trainer")).get_matches_from(["trainer"]);
        Recipe::from_arg_matches(&no_flags).expect("every setting has a default")
    }
}

fn positive(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|&number| number > 0.0 && number <= 1e6)
        .ok_or("expected a number above 0, up to a million")
}

fn top_out_cost(text: &str) -> Result<f32, String> {
    let cost = text.parse().ok().filter(|cost| (1.0..=HIGHEST_TOP_OUT_COST).contains(cost));
    cost.ok_or_else(|| {
        format!("expected a number from 1 to {HIGHEST_TOP_OUT_COST}, the most that a weights file can hold")
    })
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|&number| number > 0.0 && number < 1.0).ok_or("expected a number between 0 and 1")
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("expected a number from 0 to 1")
}

impl Recipe {
    /// The defaults under `--mini`.
    pub fn mini() -> Recipe {
        Recipe {
            mini: true,
            millions: 200.0,
            width: 128,
            untidy_starts: 0.0,
            malice: 1.2,
            first_rate: 0.007,
            rate: 0.003,
            batch: 8192,
            reuse: 3,
            calm: 15.0,
            ranking: 8.0,
            ..Recipe::default()
        }
    }

    pub fn positions(&self) -> u64 {
        (f64::from(self.millions) * 1e6).ceil() as u64
    }

    fn by_name(&self) -> Result<Map<String, Value>> {
        // Through text, which keeps a number as short as it was typed.
        Ok(serde_json::from_str(&serde_json::to_string(self)?)?)
    }
}

/// The settings that a command line gives. They replace those of the run, or the defaults.
pub struct Flags(Map<String, Value>);

impl Flags {
    pub fn given(matches: &ArgMatches) -> Result<Flags> {
        let mut settings = Recipe::from_arg_matches(matches)?.by_name()?;
        settings.retain(|name, _| matches.value_source(name) == Some(ValueSource::CommandLine));
        Ok(Flags(settings))
    }

    pub fn over(&self, base: &Recipe) -> Result<Recipe> {
        let mut settings = base.by_name()?;
        settings.extend(self.0.clone());
        Ok(serde_json::from_value(settings.into())?)
    }

    /// The flags that `recipe` contradicts, each with the recipe's own value.
    pub fn against(&self, recipe: &Recipe) -> Result<Vec<String>> {
        let mut settings = recipe.by_name()?;
        settings.retain(|name, own| self.0.get(name).is_some_and(|given| given != own));
        let tell = |(name, own): (String, Value)| match own {
            Value::Null | Value::Bool(false) => format!("no --{name}"),
            own => format!("--{} {own}", name.replace('_', "-")),
        };
        Ok(settings.into_iter().map(tell).collect())
    }
}

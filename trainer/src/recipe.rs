//! Defines the settings of a training run, its *recipe*, and their command-line flags.
//!
//! The commands below made `weights/full.net` and `weights/mini.net`. The last one starts from a
//! small network that was distilled from `runs/tidy`. No command reproduces that network exactly,
//! so it is read from the test data.
//!
//! ```text
//! trainer runs/tidy --untidy-starts 0
//! trainer runs/full --from runs/tidy/weights.net --millions 90 --first-rate 0.001 --rate 0.0006
//! trainer runs/mini --from tests/data/format-2/shipped-mini.net --teacher runs/full \
//!     --millions 220 --first-rate 0.005 --rate 0.002
//! ```

use crate::objective::{Objective, HIGHEST_TOP_OUT_COST};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{ArgAction, ArgMatches, Args, Command, FromArgMatches};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::path::PathBuf;

/// Holds every setting that affects the result of a run. A checkpoint stores the settings by name,
/// and any that it lacks gets its default.
#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// Train on this many million positions; longer runs play better. With --mini the default is
    /// 200
    #[arg(long, default_value_t = 170.0, value_parser = positive)]
    pub millions: f32,
    /// Seed the random choices of training; another seed gives another network
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Continue training the network in this weights file or run directory
    #[arg(long, value_name = "PATH")]
    pub from: Option<PathBuf>,
    /// Learn to imitate the network in this weights file or run directory (distillation), instead
    /// of learning by self-play
    #[arg(long, value_name = "PATH")]
    pub teacher: Option<PathBuf>,
    /// Train a network that is small enough for a submission
    #[arg(long)]
    pub mini: bool,
    /// Count topping out as a loss of this many points, on average over a game. A higher cost makes
    /// the player more careful
    #[arg(long, value_name = "POINTS", default_value_t = 3400.0, value_parser = top_out_cost)]
    pub top_out: f32,

    // The remaining settings are for experiments, so `--help` hides them.
    /// Warm up for this many million positions. A run with a teacher uses it during the warm-up,
    /// and a run from scratch uses an easier objective. With a teacher the default is the whole
    /// run, because self-play after distillation makes a small network worse
    #[arg(long, hide = true, default_value_t = 2.0, value_parser = positive)]
    pub warm_up: f32,
    /// Give the first layer this many units
    #[arg(long, hide = true, default_value = "192",
        value_parser = PossibleValuesParser::new(["32", "64", "128", "192", "256"]).try_map(|width| width.parse::<usize>()))]
    pub width: usize,
    /// Quantise the weights of stored tables to this step, in units of 1/2048. A larger step makes
    /// a smaller file
    #[arg(long, hide = true, default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..))]
    pub grain: u8,
    /// Quantise a generated network so that it takes at most this many bytes in a submission
    #[arg(long, hide = true, default_value_t = 28_900)]
    pub bytes: usize,

    /// Make a top-out cost less in each later stage of a game. The player then takes its risks
    /// late, which gains several points. A checkpoint that lacks this setting has it off
    #[arg(long, hide = true, default_value_t = true, action = ArgAction::Set)]
    #[serde(default)]
    pub staged: bool,
    /// Start this fraction of the games on an untidy board, like those that `tumble tetris explain`
    /// reviews. A checkpoint that lacks this setting has 0
    #[arg(long, hide = true, default_value_t = 0.5, value_parser = fraction)]
    #[serde(default)]
    pub untidy_starts: f32,
    /// Discount future losses by this factor for each round
    #[arg(long, hide = true, default_value_t = 0.999, value_parser = share)]
    pub discount: f32,
    /// Charge this many points in every round for each row that covers a hole
    #[arg(long, hide = true, default_value_t = 0.002, value_parser = positive)]
    pub untidiness: f32,
    /// Add this fraction of the next position's error to a target, as in TD(λ)
    #[arg(long, hide = true, default_value_t = 0.5, value_parser = share)]
    pub lambda: f32,
    /// Explore with this softmax temperature, as a fraction of the best move's cost
    #[arg(long, hide = true, default_value_t = 0.01, value_parser = share)]
    pub temperature: f32,
    /// In the most biased games, deal each piece in proportion to its cost raised to this power
    #[arg(long, hide = true, default_value_t = 1.5, value_parser = positive)]
    pub malice: f32,
    /// Evaluate the placements whose policy score is within this many nats of the best
    #[arg(long, hide = true, default_value_t = 3.0, value_parser = positive)]
    pub breadth: f32,
    /// Search with this effort for the targets of dangerous positions. 1 looks one piece ahead; 7
    /// looks two ahead, which takes more time than it is worth
    #[arg(long, hide = true, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    pub effort: u16,

    /// Use this learning rate for the first layer's tables. Both learning rates fall linearly to
    /// zero
    #[arg(long, hide = true, default_value_t = 0.0015, value_parser = share)]
    pub first_rate: f32,
    /// Use this learning rate for the later layers, and for the bases of generated tables
    #[arg(long, hide = true, default_value_t = 0.001, value_parser = share)]
    pub rate: f32,
    /// Use this weight decay
    #[arg(long, hide = true, default_value_t = 0.01, value_parser = share)]
    pub decay: f32,
    /// Put this many positions in each optimiser step
    #[arg(long, hide = true, default_value_t = 4096, value_parser = RangedU64ValueParser::<usize>::new().range(1..=65_536))]
    pub batch: usize,
    /// Train on each position this many times, on average
    #[arg(long, hide = true, default_value_t = 2, value_parser = RangedU64ValueParser::<usize>::new().range(1..=100))]
    pub reuse: usize,
    /// Give less weight to errors in positions whose value is well above this
    #[arg(long, hide = true, default_value_t = 10.0, value_parser = positive)]
    pub calm: f32,
    /// Divide each error by a point this fraction of the way from the value to the target. A higher
    /// fraction discounts bad outcomes, so the player tops out more often
    #[arg(long, hide = true, default_value_t = 0.01, value_parser = share)]
    pub skew: f32,
    /// Weight the ranking of candidate moves by this, relative to the error in their values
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
    /// Returns the default settings for `--mini`.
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

    /// Returns the objective that this recipe trains for once the warm-up is over.
    pub fn objective(&self) -> Objective {
        let &Recipe { discount, top_out, staged, untidiness, .. } = self;
        Objective { discount, top_out, staged, untidiness, height_cost: 0.0 }
    }

    /// Returns this recipe, changed to train for `objective`.
    pub fn with_objective(self, objective: Objective) -> Recipe {
        let Objective { discount, top_out, staged, untidiness, .. } = objective;
        Recipe { discount, top_out, staged, untidiness, ..self }
    }

    pub fn positions(&self) -> u64 {
        (f64::from(self.millions) * 1e6).ceil() as u64
    }

    fn by_name(&self) -> Result<Map<String, Value>> {
        // Converting through text keeps each number as short as it was typed. A direct conversion
        // would widen an `f32` to an `f64` with more digits.
        Ok(serde_json::from_str(&serde_json::to_string(self)?)?)
    }
}

/// Holds only the settings that were given on the command line, which override inherited and
/// default settings.
pub struct Flags(Map<String, Value>);

impl Flags {
    pub fn given(matches: &ArgMatches) -> Result<Flags> {
        let mut settings = Recipe::from_arg_matches(matches)?.by_name()?;
        settings.retain(|name, _| matches.value_source(name) == Some(ValueSource::CommandLine));
        Ok(Flags(settings))
    }

    /// Returns `base` with these settings applied.
    pub fn over(&self, base: &Recipe) -> Result<Recipe> {
        let mut settings = base.by_name()?;
        settings.extend(self.0.clone());
        Ok(serde_json::from_value(settings.into())?)
    }

    /// Lists the flags whose values differ from those in `recipe`. Each is formatted with the
    /// recipe's value, for an error message.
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

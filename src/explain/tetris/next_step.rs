//! When a bot has outgrown advice about its weights. The limits are the steps measured in `docs/write-a-bot.md`.

use crate::problems::tetris::game::ROUNDS;
use serde::Serialize;

/// Fewer rounds say too little about a bot's speed.
const FEWEST_ROUNDS: f64 = 2_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NextStep {
    LookAhead,
    Learn,
    LearnMore,
}

impl NextStep {
    /// For a bot that scored `points` in `rounds` rounds. None while a better weight is the next step.
    pub fn after(points: f64, rounds: f64) -> Option<NextStep> {
        match points / rounds * f64::from(ROUNDS) {
            _ if rounds < FEWEST_ROUNDS => None,
            ..3_800.0 => None,
            ..4_300.0 => Some(NextStep::LookAhead),
            ..5_300.0 => Some(NextStep::Learn),
            _ => Some(NextStep::LearnMore),
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            NextStep::LookAhead => {
                "Look one piece ahead, if the bot does not yet: at this speed that gains more than another weight. \
                 Price its best few moves by the mean of the best replies to all seven pieces."
            }
            NextStep::Learn => {
                "Learn the cost: weights chosen by hand stop at about this speed. \
                 `tumble tetris example --learner` prints a bot that does."
            }
            NextStep::LearnMore => {
                "This is past what single weights can mend. Train for longer, give the network more units or inputs, \
                 or look further ahead in danger."
            }
        }
    }
}

//! What to try first. Each piece of advice was tried on the bots of `docs/write-a-bot.md` that get it.

use super::kind::Kind;
use crate::problems::tetris::game::ROUNDS;
use serde::{Serialize, Serializer};

/// Fewer rounds say too little about a bot's pace.
const FEWEST_ROUNDS: f64 = 2_000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Advice {
    MendTheReply,
    /// The remedy for this kind of mistake.
    Against(Kind),
    /// For a bot that makes no tetrises, a charge for burns only raises the stack.
    KeepAWell,
    Take(NextStep),
}

/// For a bot that has outgrown advice about its weights.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NextStep {
    LookAhead,
    Learn,
    LearnMore,
}

impl NextStep {
    /// For a bot that scored `points` in `rounds` rounds. The limits lie between the tutorial's bots.
    pub fn after(points: f64, rounds: f64) -> Option<NextStep> {
        if rounds < FEWEST_ROUNDS {
            return None;
        }
        match points / rounds * f64::from(ROUNDS) {
            ..3_800.0 => None,
            ..4_300.0 => Some(NextStep::LookAhead),
            ..5_300.0 => Some(NextStep::Learn),
            _ => Some(NextStep::LearnMore),
        }
    }
}

impl Advice {
    pub fn text(self) -> &'static str {
        match self {
            Advice::MendTheReply => "Mend the bad or missing reply: the judge scores such a game 0.",
            Advice::Against(kind) => kind.remedy(),
            Advice::KeepAWell => {
                "Play for tetrises, which this bot hardly ever makes. No single weight does that: \
                 step 2 of docs/write-a-bot.md has a cost that keeps a well."
            }
            Advice::Take(NextStep::LookAhead) => {
                "Look one piece ahead, if the bot does not yet: at this pace that gains more than another weight. \
                 For each of its best three moves, try all seven next pieces, and take the move that does best on average."
            }
            Advice::Take(NextStep::Learn) => {
                "Learn the cost: weights chosen by hand stop at about this pace. \
                 `tumble tetris example --learner` prints a bot that does."
            }
            Advice::Take(NextStep::LearnMore) => {
                "This is past what single weights can mend. A larger network that sees more of the board scores more: \
                 docs/training.md tells how to train one."
            }
        }
    }
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text())
    }
}

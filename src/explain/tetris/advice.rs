//! What to try first.

use super::attribution::Lost;
use super::habit::Habit;
use super::kind::Kind;
use super::review::Review;
use crate::problems::tetris::game::{Game, ROUNDS};
use serde::{Serialize, Serializer};

/// Fewer rounds say too little about a bot's pace.
const FEWEST_ROUNDS: u64 = 2_000;
/// A bot that burns more rows than this for each tetris keeps no well.
const BURNS_WITHOUT_A_WELL: u64 = 80;

const EVERY_KIND: &str = "mistakes of every kind";
const TURN_CLOCKWISE: &str =
    "Turn them clockwise. With rotations 1 and 3 swapped, the same moves leave far fewer holes. \
                              Until that is mended, the rest of this review says little.";
const MEND_THE_REPLY: &str = "Mend it, since the judge scores such a game 0.";
const KEEP_A_WELL: &str = "Play for tetrises, which this bot hardly ever makes. \
                           Reward an empty column by a wall, and charge more for holes and gaps elsewhere.";
const LOOK_AHEAD: &str = "Look one piece ahead, if the bot does not yet. For each of its best three moves, \
                          try all seven next pieces, and take the move that does best on average.";
const LEARN: &str = "Learn the cost, as this bot does:\n  tumble tetris example --learner";
const LEARN_MORE: &str = "Learn a cost that sees more of the board.";
const TRY_SEVERAL_WEIGHTS: &str = "The right weight depends on the rest of the bot's cost, so try several, far apart. \
                                   For a BOT that takes the weight as its argument:";
const COMPARE_WEIGHTS: &str = "tumble tetris judge --games 40 \
                               --bot a='BOT 0' --bot b='BOT 0.01' --bot c='BOT 0.1' --bot d='BOT 1' --bot e='BOT 10'";

#[derive(Clone, Copy, PartialEq)]
pub enum Advice {
    TurnClockwise,
    MendTheReply,
    Against(Kind),
    /// For a bot that makes no tetrises, a charge for burns only raises the stack.
    KeepAWell,
    LookAhead,
    Learn,
    LearnMore,
}

impl Advice {
    /// From the games' mean account, and their habits with the dearest first. None if no move was a mistake.
    pub fn of(reviews: &[Review], lost: &Lost, habits: &[Habit], top_out_habits: &[Habit]) -> Option<Advice> {
        if 2 * reviews.iter().filter(|review| review.turns_the_wrong_way).count() > reviews.len() {
            return Some(Advice::TurnClockwise);
        }
        if lost.forfeit > lost.ordinary_play.max(lost.top_out_by_mistakes + lost.top_out_by_luck) {
            return Some(Advice::MendTheReply);
        }
        if habits.is_empty() && top_out_habits.is_empty() {
            return None;
        }

        let total = |tally: fn(&Game) -> u32| reviews.iter().map(|review| u64::from(tally(review.game()))).sum::<u64>();
        if let Some(step) = next_step(total(Game::score), total(Game::rounds)) {
            return Some(step);
        }
        let lists = if lost.top_outs_come_first() { [top_out_habits, habits] } else { [habits, top_out_habits] };
        let keeps_a_well = total(Game::burned) <= BURNS_WITHOUT_A_WELL * total(Game::tetrises);
        Some(match lists.into_iter().flatten().map(|habit| habit.kind).find(|&kind| kind != Kind::Other) {
            Some(Kind::NeedlessBurn) if !keeps_a_well => Advice::KeepAWell,
            Some(kind) => Advice::Against(kind),
            None => Advice::LookAhead,
        })
    }

    /// The mistakes that it is about, what to do, and any command for that on a line of its own.
    pub fn text(self) -> String {
        let weighed = |remedy: &str| format!("{remedy}\n{TRY_SEVERAL_WEIGHTS}\n  {COMPARE_WEIGHTS}");
        let (mistakes, remedy) = match self {
            Advice::TurnClockwise => ("pieces that turn the wrong way", TURN_CLOCKWISE.into()),
            Advice::MendTheReply => ("the bad or missing reply", MEND_THE_REPLY.into()),
            Advice::Against(kind) => (kind.name(), weighed(kind.remedy())),
            Advice::KeepAWell => (Kind::NeedlessBurn.name(), weighed(KEEP_A_WELL)),
            Advice::LookAhead => (EVERY_KIND, LOOK_AHEAD.into()),
            Advice::Learn => (EVERY_KIND, LEARN.into()),
            Advice::LearnMore => (EVERY_KIND, LEARN_MORE.into()),
        };
        format!("Try first, against {mistakes}: {remedy}")
    }
}

/// For a bot that has outgrown advice about one weight. The limits lie between the bots of `docs/write-a-bot.md`.
fn next_step(points: u64, rounds: u64) -> Option<Advice> {
    if rounds < FEWEST_ROUNDS {
        return None;
    }
    match points * u64::from(ROUNDS) / rounds {
        ..3_800 => None,
        3_800..4_300 => Some(Advice::LookAhead),
        4_300..5_300 => Some(Advice::Learn),
        _ => Some(Advice::LearnMore),
    }
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}

//! The one change that a review tells a bot's author to try first.

use super::habit::Habit;
use super::kind::Kind;
use super::review::Review;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

const TURN_CLOCKWISE: &str = "Turn them clockwise. With rotations 1 and 3 swapped, the same moves leave far fewer \
                              holes. Until that is fixed, the rest of this review says little.";
const FIX_THE_REPLY: &str = "Fix it, since the judge scores such a game 0.";
const GUIDE: &str = "The guide docs/write-a-bot.md shows how to test a change, and what to try after it.";

#[derive(Clone, Copy, PartialEq)]
pub enum Advice {
    TurnClockwise,
    FixTheReply,
    /// Apply the remedy for this kind of mistake.
    Against(Kind),
}

impl Advice {
    /// Picks the advice for a set of games. Returns `None` if they have neither a fault nor a mistake.
    pub fn of(reviews: &[Review], habits: &[Habit], top_out_habits: &[Habit]) -> Option<Advice> {
        // A bot that turns the wrong way does so in every game, so a rare game that only looks like it is outvoted.
        if 2 * reviews.iter().filter(|review| review.turns_the_wrong_way).count() > reviews.len() {
            return Some(Advice::TurnClockwise);
        }
        if reviews.iter().any(|review| review.ending.is_fault()) {
            return Some(Advice::FixTheReply);
        }
        costliest_kind(habits.iter().chain(top_out_habits)).map(Advice::Against)
    }

    /// Returns the advice on one line, and a pointer to the guide on a second.
    pub fn text(self) -> String {
        let (mistakes, remedy) = match self {
            Advice::TurnClockwise => ("pieces that turn the wrong way", TURN_CLOCKWISE),
            Advice::FixTheReply => ("the bad or missing reply", FIX_THE_REPLY),
            Advice::Against(kind) => (kind.name(), kind.remedy()),
        };
        format!("Try first, to deal with {mistakes}. {remedy}\n{GUIDE}")
    }
}

/// Returns the kind of mistake that cost the most points in all. `Kind::Other` has no remedy, so it is the last resort.
fn costliest_kind<'a>(habits: impl Iterator<Item = &'a Habit>) -> Option<Kind> {
    let mut totals = BTreeMap::<Kind, f64>::new();
    for habit in habits {
        *totals.entry(habit.kind).or_default() += habit.points;
    }
    let other = totals.remove(&Kind::Other).map(|_| Kind::Other);
    totals.into_iter().max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(kind, _)| kind).or(other)
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}

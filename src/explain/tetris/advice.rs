//! The one change that a review tells a bot's author to try first.

use super::habit::Habit;
use super::kind::Kind;
use super::review::Review;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

const TURN_CLOCKWISE: &str = "Start with the pieces, which seem to turn the wrong way. Turn them clockwise. With \
                              rotations 1 and 3 swapped, the same moves leave far fewer holes. Until that is fixed, \
                              the rest of this review says little.";
const FIX_THE_REPLY: &str = "Start with the bad or missing reply, since the judge scores such a game 0.";
const GO_BEYOND_WEIGHTS: &str = "The mistakes that fit no named kind cost the most, so weights set by hand have \
                                 little more to give. Further gains come from looking ahead, and from learning.\n\
                                 Steps 3 and 4 of the guide docs/write-a-bot.md show how.";
const GUIDE: &str = "The guide docs/write-a-bot.md shows how to test a change, and what to try after it.";

#[derive(Clone, Copy, PartialEq)]
pub enum Advice {
    TurnClockwise,
    FixTheReply,
    /// Apply the remedy for this kind of mistake. For `Kind::Other`, which has none, go beyond weights set by hand.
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
        // A top-out turns on a few moves, which are too few to show that a bot's weights have no more to give.
        let named_in_top_outs = top_out_habits.iter().filter(|habit| habit.kind != Kind::Other);
        costliest_kind(habits.iter().chain(named_in_top_outs)).map(Advice::Against)
    }

    /// Returns the advice on one line, and a pointer to the guide on a second.
    pub fn text(self) -> String {
        match self {
            Advice::TurnClockwise => format!("{TURN_CLOCKWISE}\n{GUIDE}"),
            Advice::FixTheReply => format!("{FIX_THE_REPLY}\n{GUIDE}"),
            Advice::Against(Kind::Other) => GO_BEYOND_WEIGHTS.into(),
            Advice::Against(kind) => {
                let costliest = format!("Start with the costliest named kind of mistake, a move that {}.", kind.name());
                format!("{costliest} {}\n{GUIDE}", kind.remedy())
            }
        }
    }
}

/// Returns the kind of mistake that cost the most points in all.
fn costliest_kind<'a>(habits: impl Iterator<Item = &'a Habit>) -> Option<Kind> {
    let mut totals = BTreeMap::<Kind, f64>::new();
    for habit in habits {
        *totals.entry(habit.kind).or_default() += habit.points;
    }
    totals.into_iter().max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(kind, _)| kind)
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn habit(kind: Kind, points: f64) -> Habit {
        Habit { kind, points, moves: 1.0, remedy: kind.remedy(), examples: Vec::new() }
    }

    #[test]
    fn when_unnamed_mistakes_cost_the_most_the_advice_is_to_look_ahead_or_learn() {
        let advice = Advice::of(&[], &[habit(Kind::Other, 300.0), habit(Kind::DeepGap, 200.0)], &[]).unwrap().text();
        assert!(advice.contains("looking ahead") && advice.contains("Steps 3 and 4"), "{advice}");
    }

    #[test]
    fn unnamed_mistakes_in_a_top_out_do_not_show_that_weights_have_run_out() {
        let advice = Advice::of(&[], &[habit(Kind::NeedlessBurn, 200.0)], &[habit(Kind::Other, 3_000.0)]);
        assert!(advice == Some(Advice::Against(Kind::NeedlessBurn)));
    }
}

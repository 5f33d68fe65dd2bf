//! What one game or many have in common: the mean account, and the mistakes by kind.

use super::account::Account;
use super::kind::Kind;
use super::next_step::NextStep;
use super::review::{Phase, Review, Round};
use crate::text::{count, figure, table};
use std::collections::BTreeMap;

const EXAMPLES: usize = 3;
/// An example on a stack this low is easy to take in, and nobody would excuse it by the danger.
const LOW_STACK: usize = 8;
/// Examples from one game are this many rounds apart, so that they show different boards.
const APART: usize = 10;

/// Every figure is a mean for one game.
pub struct Overview<'a> {
    pub score: f64,
    pub account: Account,
    /// The mistakes on calm boards, the dearest kind first.
    pub habits: Vec<Habit<'a>>,
    /// The same for the troubles that ended games.
    pub fatal_habits: Vec<Habit<'a>>,
    /// The points of the other mistakes, in dangers that were survived.
    pub in_danger: f64,
    pub next_step: Option<NextStep>,
}

/// The mistakes of one kind.
pub struct Habit<'a> {
    pub kind: Kind,
    pub points: f64,
    pub moves: f64,
    /// The dearest first. There is at least one.
    rounds: Vec<(&'a Review, &'a Round)>,
}

/// The mistakes in some phases of the games, the dearest kind first.
pub fn habits(reviews: &[Review], counts: fn(Phase) -> bool) -> Vec<Habit<'_>> {
    let mut by_kind = BTreeMap::<Kind, Vec<(&Review, &Round)>>::new();
    for review in reviews {
        for round in review.rounds.iter().filter(|round| counts(round.phase)) {
            if let Some(kind) = round.kind() {
                by_kind.entry(kind).or_default().push((review, round));
            }
        }
    }
    let (games, mut habits) = (reviews.len() as f64, Vec::new());
    for (kind, mut rounds) in by_kind {
        rounds.sort_by(|a, b| b.1.points.total_cmp(&a.1.points));
        let points = rounds.iter().map(|(_, round)| round.points).sum::<f64>() / games;
        habits.push(Habit { kind, points, moves: rounds.len() as f64 / games, rounds });
    }
    habits.sort_by(|a, b| b.points.total_cmp(&a.points));
    habits
}

impl<'a> Habit<'a> {
    pub fn worst(&self) -> (&'a Review, &'a Round) {
        self.rounds[0]
    }

    /// A few plain examples of about the usual price.
    pub fn typical(&self) -> Vec<(&'a Review, &'a Round)> {
        // The cheaper half are near ties, where the remedy is hard to see.
        let mut candidates = self.rounds[..self.rounds.len().div_ceil(2).max(EXAMPLES).min(self.rounds.len())].to_vec();
        let usual = candidates[candidates.len() / 2].1.points;
        let muddle = |round: &Round| (round.height > LOW_STACK, round.kinds, (round.points - usual).abs());
        candidates.sort_by(|a, b| muddle(a.1).partial_cmp(&muddle(b.1)).expect("prices are numbers"));
        let mut chosen: Vec<(&Review, &Round)> = Vec::new();
        for (review, round) in candidates {
            let is_near = |other: &(&Review, &Round)| {
                std::ptr::eq(other.0, review) && other.1.number.abs_diff(round.number) < APART
            };
            if chosen.len() < EXAMPLES && !chosen.iter().any(is_near) {
                chosen.push((review, round));
            }
        }
        chosen
    }
}

impl<'a> Overview<'a> {
    /// `reviews` must not be empty.
    pub fn of(reviews: &'a [Review]) -> Overview<'a> {
        let sum = |figure: fn(&Review) -> f64| reviews.iter().map(figure).sum::<f64>();
        let mean = |figure| sum(figure) / reviews.len() as f64;
        let account = Account {
            par: mean(|review| review.account.par),
            slow_play: mean(|review| review.account.slow_play),
            unkind_pieces: mean(|review| review.account.unkind_pieces),
            topping_out: mean(|review| review.account.topping_out),
            forfeit: mean(|review| review.account.forfeit),
            ceiling: mean(|review| review.account.ceiling),
            mistakes: mean(|review| review.account.mistakes),
            bad_luck: mean(|review| review.account.bad_luck),
        };
        Overview {
            score: mean(|review| review.game().score().into()),
            account,
            habits: habits(reviews, |phase| phase == Phase::Calm),
            fatal_habits: habits(reviews, |phase| phase == Phase::Trouble),
            in_danger: habits(reviews, |phase| phase == Phase::Danger).iter().map(|habit| habit.points).sum(),
            next_step: NextStep::after(
                sum(|review| review.game().score().into()),
                sum(|review| review.game().rounds().into()),
            ),
        }
    }

    /// The heading of the ledger.
    pub fn standing(&self) -> String {
        format!("Points lost against our player, which would score about {}", figure(self.account.par, 0))
    }

    pub fn habits_title(&self) -> &'static str {
        match self.account.slow_play > 0.0 {
            true => "Why it scores slowly: its habits on calm boards",
            false => "Its habits on calm boards",
        }
    }

    /// The way from our player's score to this one, without the parts that round to nothing.
    pub fn ledger(&self) -> Vec<(&'static str, f64)> {
        let Account { slow_play, unkind_pieces, topping_out, forfeit, .. } = self.account;
        let parts = [
            (if slow_play < 0.0 { "scoring faster than it does" } else { "scoring slowly" }, slow_play),
            ("topping out", topping_out),
            ("rounds given up by a bad or missing reply", forfeit),
            (
                if unkind_pieces < 0.0 { "luck: the pieces were kind" } else { "luck: the pieces were unkind" },
                unkind_pieces,
            ),
        ];
        parts.into_iter().filter(|(_, points)| points.abs() > 0.5).collect()
    }

    /// Playing for tetrises makes a top-out likelier, and weights can win back only a part of the slow play.
    pub fn top_outs_come_first(&self) -> bool {
        self.account.topping_out > self.account.slow_play / 4.0
    }

    /// What to change first, unless our player finds nothing wrong.
    pub fn advice(&self) -> Option<&'static str> {
        let Account { slow_play, topping_out, forfeit, .. } = self.account;
        let remedy = |habits: &[Habit]| habits.first().map(|habit| habit.kind.remedy());
        if forfeit > slow_play.max(topping_out).max(0.0) {
            return Some("Mend the bad or missing reply: the judge scores such a game 0.");
        }
        let dearer = if self.top_outs_come_first() { &self.fatal_habits } else { &self.habits };
        let weight = remedy(dearer).or(remedy(&self.habits)).or(remedy(&self.fatal_habits))?;
        Some(self.next_step.map_or(weight, NextStep::advice))
    }
}

/// A warning with each bot's own mean, if the records name several.
pub fn mixed_bots(reviews: &[Review]) -> Option<String> {
    let mut bots = BTreeMap::<_, Vec<&Review>>::new();
    for review in reviews {
        bots.entry(review.transcript.notes.bot.clone()).or_default().push(review);
    }
    let row = |(bot, games): (&Option<String>, &Vec<&Review>)| {
        let mean = games.iter().map(|review| f64::from(review.game().score())).sum::<f64>() / games.len() as f64;
        let name = bot.clone().unwrap_or("(not named)".into());
        vec![
            name,
            count(games.len(), "game", "games"),
            format!("mean {}", figure(mean, 1)),
            format!("such as {}", games[0].name),
        ]
    };
    let rows: Vec<_> = bots.iter().map(row).collect();
    let warning =
        "Warning: this averages the games of different bots. Give each its own folder, and review them apart.";
    (rows.len() > 1).then(|| format!("\n{warning}\n{}", table("<>><", &rows)))
}

//! What one game or many have in common: the mean account, the mistakes by kind, and what to try.

use super::account::Lost;
use super::advice::{Advice, NextStep};
use super::habit::{habits, FiledRound, Habit, Shown};
use super::kind::Kind;
use super::points::rounded;
use super::review::Review;
use super::round::Phase;
use super::top_out::Cause;
use serde::Serialize;

/// A bot that burns this many rows for each tetris keeps no well.
const BURNS_WITHOUT_A_WELL: f64 = 80.0;

/// All that `explain` found. Serde writes it as `--json` prints it.
#[derive(Serialize)]
pub struct Findings {
    pub summary: Summary,
    /// There is at least one.
    pub games: Vec<Review>,
}

/// Points are means for one game.
#[derive(Serialize)]
pub struct Summary {
    pub games: usize,
    pub top_outs: usize,
    #[serde(serialize_with = "rounded")]
    pub score: f64,
    #[serde(serialize_with = "rounded")]
    pub our_score: f64,
    #[serde(serialize_with = "rounded")]
    ceiling: f64,
    pub lost: Lost,
    #[serde(skip)]
    pub ledger: Ledger,
    /// The mistakes on calm boards, the dearest kind first.
    pub habits: Vec<Habit>,
    /// The same for the troubles that ended games.
    #[serde(skip)]
    pub fatal_habits: Vec<Habit>,
    /// The same for all boards.
    kinds: Vec<Habit>,
    /// None if our player finds nothing wrong.
    pub advice: Option<Advice>,
    next_step: Option<NextStep>,
}

/// Where the points went, against our player.
pub struct Ledger {
    pub on_calm_boards: f64,
    /// The mistakes in dangers that were survived.
    pub in_danger: f64,
    pub top_outs_by_mistakes: f64,
    pub top_outs_by_luck: f64,
}

impl Findings {
    /// `games` must not be empty.
    pub fn of(games: Vec<Review>) -> Findings {
        Findings { summary: Summary::of(&games), games }
    }

    pub fn only_game(&self) -> Option<&Review> {
        match &self.games[..] {
            [review] => Some(review),
            _ => None,
        }
    }
}

impl Summary {
    fn of(reviews: &[Review]) -> Summary {
        let games = reviews.len();
        let score = mean(reviews, |review| review.game().score().into());
        let rounds = mean(reviews, |review| review.game().rounds().into());
        let mut summary = Summary {
            games,
            top_outs: reviews.iter().filter(|review| review.top_out.is_some()).count(),
            score,
            our_score: mean(reviews, |review| review.account.par),
            ceiling: mean(reviews, |review| review.account.ceiling),
            lost: Lost {
                mistakes: mean(reviews, |review| review.account.lost.mistakes),
                forfeit: mean(reviews, |review| review.account.lost.forfeit),
                bad_luck: mean(reviews, |review| review.account.lost.bad_luck),
                usual: mean(reviews, |review| review.account.lost.usual),
            },
            ledger: Ledger::of(reviews),
            habits: habits(rounds_in(reviews, Phase::Calm), games, Shown::Typical),
            fatal_habits: habits(rounds_in(reviews, Phase::Trouble), games, Shown::Worst),
            kinds: habits(all_rounds(reviews), games, Shown::Worst),
            advice: None,
            next_step: NextStep::after(score * games as f64, rounds * games as f64),
        };
        let burned = mean(reviews, |review| review.game().burned().into());
        let tetrises = mean(reviews, |review| review.game().tetrises().into());
        summary.advice = summary.first_thing_to_try(burned <= BURNS_WITHOUT_A_WELL * tetrises);
        summary
    }

    fn first_thing_to_try(&self, keeps_a_well: bool) -> Option<Advice> {
        if self.lost.forfeit > self.ledger.slow_play().max(self.ledger.top_outs()) {
            return Some(Advice::MendTheReply);
        }
        let dearest_of_all = self.kinds.first()?;
        if let Some(step) = self.next_step {
            return Some(Advice::Take(step));
        }
        let habits = if self.ledger.top_outs_come_first() { &self.fatal_habits } else { &self.habits };
        match habits.first().unwrap_or(dearest_of_all).kind {
            Kind::NeedlessBurn if !keeps_a_well => Some(Advice::KeepAWell),
            kind => Some(Advice::Against(kind)),
        }
    }
}

impl Ledger {
    fn of(reviews: &[Review]) -> Ledger {
        let mistakes_in = |phase: Phase| {
            rounds_in(reviews, phase).map(|filed| filed.round.points).sum::<f64>() / reviews.len() as f64
        };
        let top_outs_by = |cause: Cause| {
            mean(reviews, |review| match review.top_out {
                Some(top_out) if top_out.cause == cause => review.account.topping_out,
                _ => 0.0,
            })
        };
        Ledger {
            on_calm_boards: mistakes_in(Phase::Calm),
            in_danger: mistakes_in(Phase::Danger),
            top_outs_by_mistakes: top_outs_by(Cause::Mistakes),
            top_outs_by_luck: top_outs_by(Cause::Luck),
        }
    }

    pub fn slow_play(&self) -> f64 {
        self.on_calm_boards + self.in_danger
    }

    pub fn top_outs(&self) -> f64 {
        self.top_outs_by_mistakes + self.top_outs_by_luck
    }

    /// Playing for tetrises makes a top-out likelier, and weights can win back only a part of the slow play.
    pub fn top_outs_come_first(&self) -> bool {
        self.top_outs_by_mistakes > self.slow_play() / 4.0
    }
}

fn mean(reviews: &[Review], figure: impl Fn(&Review) -> f64) -> f64 {
    reviews.iter().map(figure).sum::<f64>() / reviews.len() as f64
}

fn all_rounds(reviews: &[Review]) -> impl Iterator<Item = FiledRound<'_>> {
    reviews.iter().flat_map(|review| review.rounds.iter().map(|round| FiledRound { file: &review.file, round }))
}

fn rounds_in(reviews: &[Review], phase: Phase) -> impl Iterator<Item = FiledRound<'_>> {
    all_rounds(reviews).filter(move |filed| filed.round.phase == phase)
}

//! Sums up one game or many: the mean points lost, the mistakes by kind, and what to try first.

use super::advice::Advice;
use super::analysis::Depth;
use super::attribution::Lost;
use super::habit::{habits, typical_first, worst_first, Habit, RoundInGame};
use super::points::rounded;
use super::review::Review;
use super::round::Phase;
use serde::Serialize;

/// Everything that `explain` found. Its serialised form is what `--json` prints.
#[derive(Serialize)]
pub struct Findings {
    pub summary: Summary,
    /// The review of each game. There is at least one.
    pub games: Vec<Review>,
}

/// The games taken together. Its scores and points are means for one game.
#[derive(Serialize)]
pub struct Summary {
    pub games: usize,
    pub top_outs: usize,
    #[serde(serialize_with = "rounded")]
    pub score: f64,
    #[serde(serialize_with = "rounded")]
    pub our_score: f64,
    pub lost: Lost,
    /// The mistakes in ordinary play, the costliest kind first.
    pub habits: Vec<Habit>,
    /// The mistakes in the final stretches that led to top-outs, in the same order.
    pub top_out_habits: Vec<Habit>,
    /// The advice, unless our player finds nothing wrong.
    pub advice: Option<Advice>,
}

impl Findings {
    /// Sums up `games`, which must not be empty.
    pub fn of(mut games: Vec<Review>) -> Findings {
        let summary = Summary::of(&games);
        // A game's page says which rounds were not searched, and the full search has now confirmed the examples.
        if let [review] = &mut games[..] {
            for example in summary.habits.iter().chain(&summary.top_out_habits).flat_map(|habit| &habit.examples) {
                review.rounds[example.round - 1].evaluation.depth = Depth::Full;
            }
        }
        Findings { summary, games }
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
        let mean = |figure: fn(&Review) -> f64| reviews.iter().map(figure).sum::<f64>() / games as f64;
        let lost = Lost {
            ordinary_play: mean(|review| review.lost.ordinary_play),
            top_out_by_mistakes: mean(|review| review.lost.top_out_by_mistakes),
            top_out_by_luck: mean(|review| review.lost.top_out_by_luck),
            forfeit: mean(|review| review.lost.forfeit),
            rest: mean(|review| review.lost.rest),
        };
        let rounds = reviews.iter().flat_map(|review| review.rounds.iter().map(|round| RoundInGame { review, round }));
        let is_ordinary = |entry: &RoundInGame| entry.round.phase == Phase::Ordinary;
        let top_out_habits = habits(rounds.clone().filter(|entry| !is_ordinary(entry)), games, worst_first);
        let habits = habits(rounds.filter(is_ordinary), games, typical_first);
        Summary {
            games,
            top_outs: reviews.iter().filter(|review| review.top_out.is_some()).count(),
            score: mean(|review| review.game().score().into()),
            our_score: mean(|review| review.our_score),
            advice: Advice::of(reviews, &habits, &top_out_habits),
            lost,
            habits,
            top_out_habits,
        }
    }
}

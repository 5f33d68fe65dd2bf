//! Groups mistakes by kind, and chooses examples of each.

use super::kind::{Kind, Measure};
use super::points::rounded;
use super::review::Review;
use super::round::Round;
use serde::Serialize;
use std::collections::BTreeMap;

/// This many of the costliest habits get `EXAMPLES` examples each, and the others get one.
const MAIN_HABITS: usize = 3;
const EXAMPLES: usize = 3;
/// Examples on stacks up to this height are preferred. They are easy to take in, and danger does not excuse them.
const LOW_STACK: usize = 8;
/// Examples from one game are this many rounds apart if they can be, so that they show different boards.
const APART: usize = 10;

/// The mistakes of one kind.
#[derive(Serialize)]
pub struct Habit {
    pub kind: Kind,
    /// The mean points that they cost in a game.
    #[serde(serialize_with = "rounded")]
    pub points: f64,
    /// The mean number of them in a game.
    #[serde(serialize_with = "rounded")]
    pub moves: f64,
    pub remedy: &'static str,
    pub examples: Vec<Example>,
}

/// A round for the reader to look at.
#[derive(Clone, Serialize)]
pub struct Example {
    file: String,
    /// The file as it is typed in a command.
    #[serde(skip)]
    pub argument: String,
    pub round: usize,
    pub measure: Option<Measure>,
}

impl Example {
    pub fn new(review: &Review, round: usize, measure: Option<Measure>) -> Example {
        Example { file: review.file.clone(), argument: review.argument.clone(), round, measure }
    }
}

/// A round, with the game that it belongs to.
#[derive(Clone, Copy)]
pub struct RoundInGame<'a> {
    pub review: &'a Review,
    pub round: &'a Round,
}

impl RoundInGame<'_> {
    pub fn example(self) -> Example {
        Example::new(self.review, self.round.number, self.round.measure)
    }

    /// Whether the full search prefers the same move as the review did.
    fn is_confirmed(self) -> bool {
        let searched = self.round.evaluation.with_full_search(&self.review.transcript.record.moves);
        searched.preferred == self.round.preferred
    }

    fn is_near(self, other: RoundInGame) -> bool {
        self.review.file == other.review.file && self.round.number.abs_diff(other.round.number) < APART
    }
}

/// A function that sorts the mistakes of one kind so that the best examples come first.
pub type ExampleOrder = fn(&mut [RoundInGame]);

/// Groups the mistakes among `rounds` by kind, the costliest kind first. The rounds come from `games` games.
pub fn habits<'a>(rounds: impl Iterator<Item = RoundInGame<'a>>, games: usize, order: ExampleOrder) -> Vec<Habit> {
    let mut by_kind = BTreeMap::<Kind, Vec<RoundInGame>>::new();
    for entry in rounds {
        if let Some(kind) = entry.round.grade.kind() {
            by_kind.entry(kind).or_default().push(entry);
        }
    }
    let total = |mistakes: &[RoundInGame]| mistakes.iter().map(|mistake| mistake.round.points).sum::<f64>();
    let mut kinds: Vec<_> = by_kind.into_iter().collect();
    kinds.sort_by(|(_, a), (_, b)| total(b).total_cmp(&total(a)));

    let mut habits = Vec::new();
    for (rank, (kind, mut mistakes)) in kinds.into_iter().enumerate() {
        order(&mut mistakes);
        habits.push(Habit {
            kind,
            points: total(&mistakes) / games as f64,
            moves: mistakes.len() as f64 / games as f64,
            remedy: kind.remedy(),
            examples: examples(mistakes, if rank < MAIN_HABITS { EXAMPLES } else { 1 }),
        });
    }
    habits
}

/// Takes the first few `candidates` that the full search confirms.
fn examples(mut candidates: Vec<RoundInGame>, wanted: usize) -> Vec<Example> {
    let mut chosen: Vec<RoundInGame> = Vec::new();
    while chosen.len() < wanted && !candidates.is_empty() {
        let apart = candidates.iter().position(|&candidate| !chosen.iter().any(|other| other.is_near(candidate)));
        let candidate = candidates.remove(apart.unwrap_or(0));
        if candidate.is_confirmed() {
            chosen.push(candidate);
        }
    }
    chosen.into_iter().map(RoundInGame::example).collect()
}

/// Puts the costliest mistakes first.
pub fn worst_first(mistakes: &mut [RoundInGame]) {
    mistakes.sort_by(|a, b| b.round.points.total_cmp(&a.round.points));
}

/// Puts first the mistakes that are on low stacks, and that lost about as many points as is usual for their kind.
pub fn typical_first(mistakes: &mut [RoundInGame]) {
    worst_first(mistakes);
    // The cheaper half are near ties, in which the remedy is hard to see, so they stay at the end.
    let half = mistakes.len().div_ceil(2);
    let costlier_half = &mut mistakes[..half];
    let median = costlier_half[half / 2].round.points;
    costlier_half.sort_by(|a, b| (a.round.points - median).abs().total_cmp(&(b.round.points - median).abs()));
    costlier_half.sort_by_key(|mistake| mistake.round.position.board.height() > LOW_STACK);
}

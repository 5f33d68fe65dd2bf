//! Turns the findings into tables and sentences. The text and the page both show these, so they cannot disagree.

use super::advice::Advice;
use super::attribution::Lost;
use super::habit::{Example, Habit, RoundInGame};
use super::kind::Kind;
use super::points::{is_visible, price};
use super::review::Review;
use super::sentences::{self, Sentence};
use super::summary::{Findings, Summary};
use super::top_out::Cause;
use crate::text::{count, figure};
use serde::Serialize;

const EARLIEST_GAMES: usize = 3;
/// A kind of mistake that lost less than this share of the points in a table is too small to act on. All such kinds are
/// merged into one row.
const LEAST_SHARE: f64 = 0.05;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub lost: Section,
    pub ending: Section,
    pub habits: Section,
    pub worst_moves: Section,
    /// The advice, or a sentence that says that no mistake was found. A game without moves has neither.
    pub conclusion: Option<String>,
}

/// A titled part of a report. It is not shown if it has neither sentences nor rows.
#[derive(Default, Serialize)]
pub struct Section {
    pub title: String,
    pub sentences: Vec<Row>,
    /// The headings over the rows' points, moves, text and examples.
    #[serde(skip)]
    pub headings: Option<[&'static str; 4]>,
    pub rows: Vec<Row>,
}

#[derive(Default, Serialize)]
pub struct Row {
    pub points: String,
    pub moves: String,
    pub text: String,
    pub examples: Vec<Example>,
}

impl Row {
    fn new(points: String, text: impl Into<String>) -> Row {
        Row { points, text: text.into(), ..Row::default() }
    }

    fn of_sentence(review: &Review, Sentence { text, round }: Sentence) -> Row {
        Row { text, examples: vec![Example::new(review, round, None)], ..Row::default() }
    }
}

impl Report {
    /// Builds the report. For a single game, it lists up to `worst_moves` of the costliest mistakes.
    pub fn of(findings: &Findings, worst_moves: usize) -> Report {
        let has_moves = findings.games.iter().any(|review| !review.rounds.is_empty());
        let no_mistake = has_moves.then(|| "Our player finds no mistake.".into());
        Report {
            lost: lost(&findings.summary),
            ending: ending(findings),
            habits: habits(&findings.summary),
            worst_moves: findings.only_game().map(|review| worst(review, worst_moves)).unwrap_or_default(),
            conclusion: findings.summary.advice.map(Advice::text).or(no_mistake),
        }
    }
}

/// Lists the points lost to each cause, as whole numbers that add up to the gap between the two scores.
fn lost(Summary { our_score, score, lost, .. }: &Summary) -> Section {
    let &Lost { ordinary_play, top_out_by_mistakes, top_out_by_luck, forfeit, rest: _ } = lost;
    let parts = [
        (ordinary_play, "to mistakes in ordinary play"),
        (top_out_by_mistakes, "to topping out by mistakes"),
        (top_out_by_luck, "to topping out by bad luck"),
        (forfeit, "to ending early, by a bad or missing reply"),
    ];
    // The last row, "the rest", also absorbs the rounding of the others.
    let mut rest = our_score.round() - score.round();
    let mut rows = Vec::new();
    for (points, cause) in parts {
        if points.round() > 0.0 {
            rest -= points.round();
            rows.push(Row::new(figure(points.round(), 0), cause));
        }
    }
    if rest != 0.0 {
        rows.push(Row::new(figure(rest, 0), "to the rest: chance in ordinary play, and error in these figures"));
    }
    let title = format!("Points lost against our player, which would score about {}", figure(our_score.round(), 0));
    Section { title, rows, ..Section::default() }
}

fn ending(findings: &Findings) -> Section {
    let Summary { top_out_habits, lost, .. } = &findings.summary;
    let mut sentences = Vec::new();
    if let Some(review) = findings.only_game() {
        sentences.extend(sentences::early_end(review).into_iter().map(|sentence| Row::of_sentence(review, sentence)));
    } else {
        let tallies = [count_top_outs(&findings.games), count_faults(&findings.games)];
        sentences.extend(tallies.into_iter().flatten().map(|text| Row { text, ..Row::default() }));
    }
    Section {
        title: "Why it ended early".into(),
        sentences,
        headings: Some(["points", "moves", "mistake", "examples"]),
        rows: habit_rows(top_out_habits, lost.top_out_by_mistakes),
    }
}

fn count_top_outs(reviews: &[Review]) -> Option<String> {
    let mut lost: Vec<_> = reviews.iter().filter(|review| review.top_out.is_some()).collect();
    if lost.is_empty() {
        return None;
    }
    lost.sort_by_key(|review| review.game().rounds());
    let by = |cause: Cause| lost.iter().filter_map(|review| review.top_out).filter(|end| end.cause == cause).count();
    let earliest: Vec<_> = lost.iter().take(EARLIEST_GAMES).map(|review| review.file.as_str()).collect();
    Some(format!(
        "{} topped out: {} by mistakes, and {} by bad luck. Earliest: {}",
        count(lost.len(), "game", "games"),
        figure(by(Cause::Mistakes) as f64, 0),
        figure(by(Cause::Luck) as f64, 0),
        earliest.join(", ")
    ))
}

fn count_faults(reviews: &[Review]) -> Option<String> {
    let failed: Vec<_> = reviews.iter().filter(|review| review.ending.is_fault()).collect();
    let first = failed.first()?;
    let games = count(failed.len(), "game", "games");
    Some(format!("{games} ended in a bad or missing reply, such as {}. {}", first.file, sentences::ending(first)))
}

fn habits(summary: &Summary) -> Section {
    Section {
        title: "Its mistakes in ordinary play".into(),
        headings: Some(["points", "moves", "mistake", "typical examples"]),
        rows: habit_rows(&summary.habits, summary.lost.ordinary_play),
        ..Section::default()
    }
}

/// Makes a row for each kind of mistake that cost points. `points` is the total for all of them.
fn habit_rows(habits: &[Habit], points: f64) -> Vec<Row> {
    let charged = habits.iter().filter(|habit| is_visible(habit.points));
    let (mut large, mut small): (Vec<_>, Vec<_>) = charged.partition(|habit| habit.points >= LEAST_SHARE * points);
    if small.len() == 1 {
        large.append(&mut small);
    }

    let mut rows = Vec::new();
    for habit in large {
        let examples = habit.examples.clone();
        rows.push(Row { moves: mean_moves(habit.moves), examples, ..Row::new(price(habit.points), habit.kind.name()) });
    }
    if !small.is_empty() {
        let points = small.iter().map(|habit| habit.points).sum();
        let moves = mean_moves(small.iter().map(|habit| habit.moves).sum());
        rows.push(Row { moves, ..Row::new(price(points), "smaller kinds") });
    }
    rows
}

fn mean_moves(moves: f64) -> String {
    let needs_a_decimal = moves < 10.0 && moves.fract() > 0.0;
    figure(moves, usize::from(needs_a_decimal))
}

fn worst(review: &Review, most: usize) -> Section {
    let mut rows = Vec::new();
    for round in review.mistakes().into_iter().filter(|round| is_visible(round.points)).take(most) {
        let kind = round.grade.kind().map_or("", Kind::name);
        let example = RoundInGame { review, round }.example();
        rows.push(Row { examples: vec![example], ..Row::new(price(round.points), kind) });
    }
    Section {
        title: "Its worst moves".into(),
        headings: Some(["points", "", "mistake", "see"]),
        rows,
        ..Section::default()
    }
}

//! The findings as tables and sentences. The text and the page both show this, so they cannot disagree.

use super::advice::{Advice, NextStep};
use super::habit::{Example, Habit};
use super::kind::Kind;
use super::points::{percent, price};
use super::review::Review;
use super::round::Phase;
use super::story;
use super::summary::{Findings, Summary};
use super::top_out::Cause;
use crate::text::{count, figure};
use serde::Serialize;

const EARLIEST_GAMES: usize = 3;
/// So many of the dearest habits come with all their examples.
const MAIN_HABITS: usize = 3;
/// A kind with less than this share of the points is too small to act on.
const LEAST_SHARE: f64 = 0.05;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub ledger: Section,
    pub top_outs: Section,
    pub habits: Section,
    pub worst_moves: Section,
    /// What to try first, or that there is nothing to mend. None for a game without moves.
    pub conclusion: Option<String>,
}

/// It is left out if it has neither sentences nor rows.
#[derive(Default, Serialize)]
pub struct Section {
    pub title: String,
    pub sentences: Vec<Row>,
    /// For the rows' figure, moves, text and examples.
    #[serde(skip)]
    pub headings: Option<[&'static str; 4]>,
    pub rows: Vec<Row>,
    pub footnote: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Row {
    pub figure: String,
    pub moves: String,
    pub text: String,
    pub examples: Vec<Example>,
}

impl Row {
    fn new(figure: String, text: impl Into<String>) -> Row {
        Row { figure, text: text.into(), ..Row::default() }
    }

    fn at(self, review: &Review, round: usize) -> Row {
        Row { examples: vec![Example { file: review.file.clone(), round }], ..self }
    }
}

impl Report {
    /// It lists up to `worst_moves` of a single game's mistakes.
    pub fn of(findings: &Findings, worst_moves: usize) -> Report {
        let has_moves = findings.games.iter().any(|review| !review.rounds.is_empty());
        let conclusion = match findings.summary.advice {
            Some(advice) => Some(format!("Try first: {}", advice.text())),
            None if has_moves => Some("Our player finds no mistake.".into()),
            None => None,
        };
        Report {
            ledger: ledger(findings),
            top_outs: top_outs(findings),
            habits: habits(&findings.summary),
            worst_moves: findings.only_game().map(|review| worst(review, worst_moves)).unwrap_or_default(),
            conclusion,
        }
    }
}

/// The way from our player's score to this one, in whole points that add up.
fn ledger(findings: &Findings) -> Section {
    let Summary { our_score, score, ledger, lost, .. } = &findings.summary;
    let parts = [
        (ledger.slow_play(), "mistakes in ordinary play"),
        (ledger.top_outs_by_mistakes, "topping out by mistakes"),
        (ledger.top_outs_by_luck, "topping out by bad luck"),
        (lost.forfeit, "rounds given up by a bad or missing reply"),
    ];
    let mut rest = our_score.round() - score.round();
    let mut rows = Vec::new();
    for (points, cause) in parts {
        if points.round() > 0.0 {
            rest -= points.round();
            rows.push(Row::new(figure(points.round(), 0), cause));
        }
    }
    if rest != 0.0 {
        rows.push(Row::new(figure(rest, 0), "the rest: chance in ordinary play, and error in these figures"));
    }
    let title = format!("Points lost against our player, which would score about {}", figure(our_score.round(), 0));
    Section { title, rows, ..Section::default() }
}

fn top_outs(findings: &Findings) -> Section {
    let summary = &findings.summary;
    let mut section = Section {
        title: "Why it topped out".into(),
        headings: Some(["blame", "moves", "mistake", "worst example"]),
        ..Section::default()
    };
    if let Some(review) = findings.only_game() {
        for claim in review.top_out.iter().flat_map(|&top_out| story::top_out(review, top_out)) {
            section.sentences.push(Row::new(String::new(), claim.text).at(review, claim.round));
        }
    } else if summary.top_outs > 0 {
        section.sentences.push(Row::new(String::new(), tally_of_top_outs(&findings.games)));
    }
    let least = LEAST_SHARE * summary.ledger.top_outs();
    for habit in summary.fatal_habits.iter().filter(|habit| habit.points >= least).take(MAIN_HABITS) {
        let blame = percent(habit.points, summary.ledger.top_outs());
        section.rows.push(habit_row(blame, habit, vec![habit.worst.clone()]));
    }
    section
}

fn tally_of_top_outs(reviews: &[Review]) -> String {
    let mut lost: Vec<_> = reviews.iter().filter(|review| review.top_out.is_some()).collect();
    lost.sort_by_key(|review| review.game().rounds());
    let by = |cause: Cause| lost.iter().filter_map(|review| review.top_out).filter(|end| end.cause == cause).count();
    let earliest: Vec<_> = lost.iter().take(EARLIEST_GAMES).map(|review| review.file.as_str()).collect();
    format!(
        "{} topped out: {} by mistakes, and {} by bad luck. Earliest: {}",
        count(lost.len(), "game", "games"),
        by(Cause::Mistakes),
        by(Cause::Luck),
        earliest.join(", ")
    )
}

fn habits(summary: &Summary) -> Section {
    let least = LEAST_SHARE * summary.ledger.on_calm_boards;
    let (mut large, mut small): (Vec<_>, Vec<_>) = summary.habits.iter().partition(|habit| habit.points >= least);
    if small.len() == 1 {
        large.append(&mut small);
    }

    let mut rows = Vec::new();
    for (rank, habit) in large.into_iter().enumerate() {
        let mut examples = habit.examples.clone();
        if rank >= MAIN_HABITS {
            examples.truncate(1);
        }
        rows.push(habit_row(price(habit.points), habit, examples));
    }
    if !small.is_empty() {
        let points = small.iter().map(|habit| habit.points).sum();
        let moves = mean_moves(small.iter().map(|habit| habit.moves).sum());
        rows.push(Row { moves, ..Row::new(price(points), "smaller kinds") });
    }
    if summary.ledger.in_danger > 0.0 {
        rows.push(Row::new(price(summary.ledger.in_danger), "mistakes in dangers that it survived"));
    }
    Section {
        title: "Its mistakes in ordinary play".into(),
        headings: Some(["points", "moves", "habit", "typical examples"]),
        rows,
        footnote: quick_gain(summary),
        ..Section::default()
    }
}

/// The remedy for the dearest habit, where the advice is a larger step and a weight can still help.
fn quick_gain(summary: &Summary) -> Option<String> {
    let kind = summary.habits.first()?.kind;
    match summary.advice? {
        Advice::Take(NextStep::LookAhead) => Some(against(kind)),
        _ => None,
    }
}

pub fn against(kind: Kind) -> String {
    format!("Against {}: {}", kind.name(), kind.remedy())
}

fn habit_row(figure: String, habit: &Habit, examples: Vec<Example>) -> Row {
    Row { figure, moves: mean_moves(habit.moves), text: habit.kind.name().into(), examples }
}

fn mean_moves(moves: f64) -> String {
    let needs_a_decimal = moves < 10.0 && moves.fract() > 0.0;
    figure(moves, usize::from(needs_a_decimal))
}

fn worst(review: &Review, most: usize) -> Section {
    let mut rows = Vec::new();
    for round in review.mistakes().into_iter().filter(|round| round.phase != Phase::Trouble).take(most) {
        let kind = round.grade.kind().map_or("", Kind::name);
        rows.push(Row::new(price(round.points), kind).at(review, round.number));
    }
    Section {
        title: "Its worst moves, apart from any top-out".into(),
        headings: Some(["points", "", "mistake", "see"]),
        rows,
        ..Section::default()
    }
}

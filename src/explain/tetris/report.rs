//! Reviews as text.

use super::grid::{headline, side_by_side, Grid};
use super::overview::{Habit, Overview};
use super::review::{percent, price, Phase, Review, Round};
use super::top_out::Culprit;
use crate::text::{count, figure, shell_word, table, BOLD};
use crate::typed::{move_name, piece_name};

const WORST_MOVES: usize = 5;
const WORST_GAMES: usize = 3;
/// So many of the dearest habits are told in full.
const MAIN_HABITS: usize = 3;

/// One game in full, or the mean of several.
pub fn review_text(reviews: &[Review]) -> String {
    let overview = Overview::of(reviews);
    let place = |(review, round): (&Review, &Round)| match reviews {
        [_] => format!("--round {}", round.number),
        _ => format!("{} --round {}", shell_word(&review.name), round.number),
    };
    let mut text = match reviews {
        [review] => one_game(review),
        _ => several_games(reviews, overview.score),
    };
    let ledger: Vec<_> =
        overview.ledger().into_iter().map(|(cause, points)| vec![figure(points, 0), cause.into()]).collect();
    text += &section(&overview.standing(), table("><", &ledger));
    let mut answers = [
        section(overview.habits_title(), slow_play(&overview, place)),
        section("Why it topped out", top_outs(reviews) + &fatal_habits(&overview, place)),
    ];
    if overview.top_outs_come_first() {
        answers.reverse();
    }
    text += &answers.concat();
    if let [review] = reviews {
        text += &section("Its worst moves, apart from any top-out", worst_moves(review));
    }
    match overview.advice() {
        Some(advice) => text + &format!("\n{BOLD}Try first:{BOLD:#} {advice}\n"),
        None => text + "\nOur player finds no mistake.\n",
    }
}

/// Nothing if the body is empty.
fn section(title: &str, body: String) -> String {
    if body.is_empty() {
        return body;
    }
    format!("\n{BOLD}{title}{BOLD:#}\n{body}")
}

/// A table under its columns' names. Nothing if it has no rows.
fn headed(alignment: &str, names: &[&str], mut rows: Vec<Vec<String>>) -> String {
    if !rows.is_empty() {
        rows.insert(0, names.iter().map(|name| name.to_string()).collect());
    }
    table(alignment, &rows)
}

fn one_game(review: &Review) -> String {
    let notes = String::from_iter(review.notes().iter().map(|note| format!("  {note}\n")));
    format!("{}{}\n{}\n{notes}", Grid::after(&review.transcript.record.moves), headline(review.game()), review.ending())
}

fn several_games(reviews: &[Review], score: f64) -> String {
    let mut text =
        format!("{BOLD}{}, mean score {}{BOLD:#}\n", count(reviews.len(), "game", "games"), figure(score, 1));
    let failed: Vec<_> = reviews.iter().filter(|review| review.transcript.unplaced().is_some()).collect();
    if let Some(first) = failed.first() {
        text += &format!(
            "  {} ended in a bad or missing reply, such as {}. {}\n",
            failed.len(),
            first.name,
            first.ending()
        );
    }
    text
}

fn slow_play(overview: &Overview, place: impl Fn((&Review, &Round)) -> String) -> String {
    let mut rows = Vec::new();
    for (rank, habit) in overview.habits.iter().enumerate() {
        let moves = figure(habit.moves, usize::from(habit.moves < 10.0 && habit.moves.fract() > 0.0));
        let mut tally = [price(habit.points), moves, habit.kind.name().into()];
        for example in habit.typical().into_iter().take(if rank < MAIN_HABITS { usize::MAX } else { 1 }) {
            rows.push([&std::mem::take(&mut tally)[..], &[place(example)]].concat());
        }
    }
    if overview.in_danger > 0.0 {
        rows.push(vec![price(overview.in_danger), String::new(), "(not on calm boards)".into()]);
    }
    headed(">><<", &["points", "moves", "habit", "typical examples"], rows) + &remedy(overview, &overview.habits)
}

/// The remedy for the dearest habit, unless the review ends with it.
fn remedy(overview: &Overview, habits: &[Habit]) -> String {
    let dearest = habits.first().filter(|habit| overview.advice() != Some(habit.kind.remedy()));
    dearest.map_or(String::new(), |habit| format!("  Against {}: {}\n", habit.kind.name(), habit.kind.remedy()))
}

fn worst_moves(review: &Review) -> String {
    let row = |round: &Round| {
        let kind = round.kind().map_or("", |kind| kind.name());
        let (piece, played) = (piece_name(round.played.piece()), move_name(round.played));
        vec![price(round.points), round.number.to_string(), piece, played, kind.into()]
    };
    let mistakes = review.mistakes().into_iter().filter(|round| round.phase != Phase::Trouble);
    headed(">><<<", &["points", "round", "piece", "played", "mistake"], mistakes.take(WORST_MOVES).map(row).collect())
}

fn top_outs(reviews: &[Review]) -> String {
    if let [review] = reviews {
        return review.findings().iter().map(|(_, finding)| format!("  {finding}\n")).collect();
    }
    let mut lost: Vec<_> = reviews.iter().filter_map(|review| Some((review, review.top_out?))).collect();
    if lost.is_empty() {
        return String::new();
    }
    lost.sort_by_key(|(review, _)| review.game().rounds());
    let unlucky = lost.iter().filter(|(_, top_out)| top_out.cause == Culprit::Luck).count();
    let earliest = lost.iter().take(WORST_GAMES).map(|(review, _)| review.name.as_str()).collect::<Vec<_>>().join(", ");
    let games = count(lost.len(), "game", "games");
    format!(
        "  {games} topped out: {} by mistakes, and {unlucky} by bad luck. Earliest: {earliest}\n",
        lost.len() - unlucky
    )
}

fn fatal_habits(overview: &Overview, place: impl Fn((&Review, &Round)) -> String) -> String {
    let row = |habit: &Habit| {
        vec![percent(habit.points, overview.account.topping_out), habit.kind.name().into(), place(habit.worst())]
    };
    let rows = overview.fatal_habits.iter().take(MAIN_HABITS).map(row).collect();
    headed("><<", &["blame", "mistake", "worst example"], rows) + &remedy(overview, &overview.fatal_habits)
}

/// One round, with the move played beside the move preferred. A fault has its round too.
pub fn one_round(review: &Review, number: usize) -> Option<String> {
    let (index, moves) = (number.checked_sub(1)?, &review.transcript.record.moves);
    let mut grid = Grid::after(moves.get(..index)?);
    let Some(round) = review.rounds.get(index) else {
        let piece = piece_name(review.transcript.unplaced()?);
        return Some(format!("{BOLD}Round {number}{BOLD:#}, piece {piece}\n{grid}{}\n", review.ending()));
    };
    let title =
        format!("{BOLD}Round {number}{BOLD:#}, piece {}, marked @ where it lands", piece_name(round.played.piece()));
    let board = |caption: &str, placement| (format!("{caption} {placement}"), grid.digits(Some(placement)));
    let boards = side_by_side(&[board("played", round.played), board("preferred", round.preferred)]);
    let remedy = round.kind().map_or(String::new(), |kind| format!("{}\n", kind.remedy()));
    grid.play(round.played);
    let (after, height) = (headline(grid.game()), grid.game().board().height());
    Some(format!("{title}\n{boards}{}\n{remedy}{after}; height {height}\n", review.comment(round)))
}

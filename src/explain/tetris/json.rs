//! Reviews as data. The fields are a contract, which `docs/review.md` describes.

use super::account::Account;
use super::overview::{habits, Habit, Overview};
use super::review::{Grade, Review, Round};
use crate::player::advice::{filled_cells, worth_of_cells, worth_of_rounds, RankedMove};
use crate::player::core::position::BURN_LOSS;
use crate::problems::tetris::game::BONUS_POINTS;
use crate::problems::tetris::judge::Fault;
use crate::problems::tetris::piece::{Piece, Placement};
use serde::{Serialize, Serializer};
use serde_json::{json, Value};

/// To four places, so that thousands of them still add up.
pub fn rounded(points: f64) -> f64 {
    // Adding zero drops the sign of a negative zero.
    (points * 1e4).round() / 1e4 + 0.0
}

/// One object, whether for one game or several.
pub fn reviews(reviews: &[Review]) -> serde_json::Result<String> {
    #[derive(Serialize)]
    struct Document<'a> {
        summary: Value,
        // One game's tree at a time, since fifty games can hold half a million mistakes.
        #[serde(serialize_with = "one_by_one")]
        games: &'a [Review],
    }
    fn one_by_one<S: Serializer>(reviews: &&[Review], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(reviews.iter().map(game))
    }

    let overview = Overview::of(reviews);
    let summary = json!({
        "games": reviews.len(),
        "top_outs": reviews.iter().filter(|review| review.top_out.is_some()).count(),
        "score": rounded(overview.score),
        "our_score": rounded(overview.account.par),
        "ceiling": rounded(overview.account.ceiling),
        "lost": lost(overview.account, overview.score),
        "habits": overview.habits.iter().map(habit).collect::<Value>(),
        "advice": overview.advice(),
        "next_step": overview.next_step,
        "kinds": kinds(reviews),
    });
    serde_json::to_string(&Document { summary, games: reviews })
}

fn game(review: &Review) -> Value {
    let (transcript, game) = (&review.transcript, review.game());
    let ending = match transcript.record.fault {
        Some(Fault::BadReply { .. }) => "bad_reply",
        Some(_) => "no_reply",
        None if game.topped_out() => "topped_out",
        None if game.is_over() => "complete",
        None if transcript.is_closed => "out_of_pieces",
        None => "cut_short",
    };
    json!({
        "file": review.name,
        "notes": transcript.notes.lines(),
        "ending": ending,
        "complaint": transcript.record.complaint(),
        "score": game.score(),
        "rounds": game.rounds(),
        "tetrises": game.tetrises(),
        "bonuses": game.bonuses(),
        "burned": game.burned(),
        "ceiling": rounded(review.account.ceiling),
        "lost": lost(review.account, game.score().into()),
        "causes": causes(review),
        "top_out": review.top_out,
        "kinds": kinds(std::slice::from_ref(review)),
        "mistakes": review.mistakes().into_iter().map(graded).collect::<Value>(),
    })
}

fn lost(Account { ceiling, mistakes, forfeit, bad_luck, .. }: Account, score: f64) -> Value {
    let usual = ceiling - score - mistakes - forfeit - bad_luck;
    let [mistakes, forfeit, bad_luck, usual] = [mistakes, forfeit, bad_luck, usual].map(rounded);
    json!({ "mistakes": mistakes, "forfeit": forfeit, "bad_luck": bad_luck, "usual": usual })
}

/// Where the points between the score and the ceiling went, counted exactly.
fn causes(review: &Review) -> Value {
    let (game, bonus) = (review.game(), f64::from(BONUS_POINTS));
    let chances = review.rounds.iter().filter(|round| round.after_tetris && round.played.piece() == Piece::I).count();
    json!({
        "burns": rounded(f64::from(game.burned()) * f64::from(BURN_LOSS)),
        "missed_bonuses": rounded((chances as f64 - f64::from(game.bonuses())) * bonus),
        "cells_left": rounded(worth_of_cells(filled_cells(game.board()))),
        "rounds_not_played": rounded(worth_of_rounds(review.transcript.length() - game.rounds())),
        "bonus_luck": rounded((f64::from(game.tetrises()) / 7.0 - chances as f64) * bonus),
    })
}

fn tally(&Habit { kind, points, moves, .. }: &Habit) -> Value {
    json!({ "kind": kind, "points": rounded(points), "moves": rounded(moves), "remedy": kind.remedy() })
}

fn habit(habit: &Habit) -> Value {
    let example = |&(review, round): &(&Review, &Round)| json!({ "file": review.name, "round": round.number });
    let mut fields = tally(habit);
    fields["examples"] = habit.typical().iter().map(example).collect();
    fields
}

/// All the mistakes by kind, on any board, each with its worst move.
fn kinds(reviews: &[Review]) -> Value {
    let kind = |habit: &Habit| {
        let (mut fields, (review, round)) = (tally(habit), habit.worst());
        fields["file"] = review.name.as_str().into();
        fields["round"] = round.number.into();
        fields
    };
    habits(reviews, |_| true).iter().map(kind).collect()
}

fn reply(placement: Placement) -> Value {
    json!({ "rotation": placement.rotation(), "column": placement.column() })
}

fn graded(round: &Round) -> Value {
    let grade = match round.grade {
        Grade::Same => "same",
        Grade::Tie => "tie",
        Grade::TooLate => "too_late",
        Grade::Mistake(_) => "mistake",
    };
    json!({
        "round": round.number,
        "piece": round.played.piece().number(),
        "played": reply(round.played),
        "preferred": reply(round.preferred),
        "grade": grade,
        "kind": round.kind(),
        "points": rounded(round.points),
        "luck": rounded(round.luck),
    })
}

/// One round, which may be that of a fault.
pub fn round(review: &Review, number: usize) -> Option<Value> {
    let index = number.checked_sub(1)?;
    review.rounds.get(index).map(graded).or_else(|| {
        let piece = review.transcript.unplaced().filter(|_| index == review.rounds.len())?;
        let complaint = review.transcript.record.complaint();
        Some(json!({ "round": number, "piece": piece.number(), "grade": "fault", "complaint": complaint }))
    })
}

pub fn ranking(moves: &[RankedMove]) -> Value {
    let ranked = |ranked: &RankedMove| {
        let mut fields = reply(ranked.placement);
        fields["loses"] = rounded(ranked.loses).into();
        fields
    };
    json!({ "moves": moves.iter().map(ranked).collect::<Value>() })
}

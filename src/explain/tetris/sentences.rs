//! Puts the facts about one game into sentences.

use super::analysis::Depth;
use super::kind::Kind;
use super::points::{is_visible, price};
use super::rescue::{Rescue, ROLLOUTS};
use super::review::{Ending, Review};
use super::round::{Grade, Phase, Round};
use super::top_out::{Cause, Drought, TopOut};
use crate::notation::move_name;
use crate::records::transcript::BadLine;
use crate::text::{count, figure};
use crate::verdict::Verdict;

/// A sentence, with the round in which the reader can see what it says.
pub struct Sentence {
    pub text: String,
    pub round: usize,
}

/// Returns the record's notes. After a fault the verdict is left out, since `ending` gives it.
pub fn notes(review: &Review) -> Vec<String> {
    let mut notes = review.transcript.notes.clone();
    if review.ending.is_fault() {
        notes.verdict = None;
    }
    notes.lines()
}

/// Says how the record ends.
pub fn ending(review: &Review) -> String {
    let rounds = figure(review.game().rounds(), 0);
    match review.ending {
        Ending::BadReply | Ending::NoReply => fault(review),
        _ if review.rounds.is_empty() => "The game has no moves.".into(),
        Ending::Complete => "The game is complete.".into(),
        Ending::ToppedOut => format!("The game topped out in round {rounds}."),
        Ending::OutOfPieces => format!("The judge's pieces ran out after round {rounds}."),
        Ending::CutShort => format!("The game is cut short after round {rounds}."),
    }
}

fn fault(review: &Review) -> String {
    let transcript = &review.transcript;
    let complaint = match &transcript.notes.verdict {
        // The judge's verdict is preferred, since it may give a reason that the moves cannot show, such as a crash.
        Some(verdict) if !verdict.starts_with(&Verdict::Accepted.to_string()) => verdict.clone(),
        _ => transcript.record.complaint().unwrap_or_default(),
    };
    let Some(BadLine { number, unread }) = transcript.bad_line else {
        return format!("The game is cut short: {complaint}.");
    };
    let mut text = format!("The game ends in a bad reply on line {number}: {complaint}.");
    if unread > 0 {
        text += &format!(" The rest of the file, {}, was not read.", count(unread, "line", "lines"));
    }
    text
}

/// Says what our player thinks of a round's move.
pub fn comment(round: &Round) -> String {
    let preferred = move_name(round.preferred);
    match round.grade {
        Grade::Same => "Our player finds no better move.".into(),
        Grade::Tie => format!("Our player would play {preferred}, but finds no better move: they tie."),
        Grade::TooLate => {
            format!("Our player would play {preferred}, but it is too late: neither it nor dellacherie is likely to survive.")
        }
        Grade::Mistake(kind) => {
            let measure = round.measure.map_or(String::new(), |measure| format!(" ({measure})"));
            let cost = match round.phase {
                Phase::Ordinary => format!("loses {} points", price(round.points)),
                Phase::Trouble if is_visible(round.points) => {
                    format!("is charged {} of the points that the top-out lost", price(round.points))
                }
                Phase::Trouble => "is charged none of the points that the top-out lost".into(),
                Phase::TooLate => "comes after the last fair chance, so it is charged no points".into(),
            };
            let how = if round.evaluation.depth == Depth::NetworkOnly { ", without looking ahead" } else { "" };
            format!("Our player prefers {preferred}{how}. This is {}{measure}, and {cost}.", kind.name())
        }
    }
}

/// Says why the game ended early, if it did. The first sentence names the cause.
pub fn early_end(review: &Review) -> Vec<Sentence> {
    if review.ending.is_fault() {
        let round = review.rounds.len() + 1;
        return vec![Sentence {
            text: format!("A bad or missing reply ended the game, in round {}.", shown(round)),
            round,
        }];
    }
    review.top_out.map_or(Vec::new(), |end| top_out(review, end))
}

fn top_out(review: &Review, top_out: TopOut) -> Vec<Sentence> {
    let round = top_out.trouble_began;
    let began = format!("The trouble began in round {}, the last with almost no risk of topping out.", shown(round));
    let mut sentences = vec![cause(top_out)];
    if round < review.rounds.len() {
        sentences.push(Sentence { text: began, round });
    }
    if let Some(Rescue { round, player, survivals }) = top_out.last_rescue {
        let text = format!(
            "Round {} was the last fair chance: taking over there, {} survives in {survivals} of {ROLLOUTS} tries.",
            shown(round),
            player.name()
        );
        sentences.push(Sentence { text, round });
    }
    sentences.extend(needless_top_out(review));
    sentences
}

/// Says how many moves were safe, if the game's last move topped out although one was.
fn needless_top_out(review: &Review) -> Option<Sentence> {
    let last = review.rounds.last().filter(|last| last.grade == Grade::Mistake(Kind::NeedlessTopOut))?;
    let moves: Vec<_> = last.played.piece().placements().collect();
    let safe = moves.iter().filter(|&&placement| !last.position.step(placement).topped_out).count();
    let text = format!("In round {} it topped out, with {safe} of its {} moves safe.", shown(last.number), moves.len());
    Some(Sentence { text, round: last.number })
}

/// Says whether mistakes or bad luck ended the game, and how that is known.
fn cause(top_out: TopOut) -> Sentence {
    let began = top_out.trouble_began;
    let takeover = format!("taking over in round {}, our player", shown(began));
    let (text, round) = match (top_out.cause, top_out.drought) {
        (Cause::Mistakes, _) => (format!("Mistakes ended the game: {takeover} survives the same pieces."), began),
        (Cause::Luck, Some(Drought { from, to, pieces })) => {
            let rounds = format!("from round {} to {}", shown(from), shown(to));
            (format!("Bad luck ended the game: no I in {} pieces, {rounds}.", shown(pieces)), from)
        }
        (Cause::Luck, None) if top_out.our_player_survives => {
            ("Bad luck ended the game: our player finds no mistake while it could still be saved.".into(), began)
        }
        (Cause::Luck, None) => (format!("Bad luck ended the game: {takeover} tops out on the same pieces."), began),
    };
    Sentence { text, round }
}

fn shown(number: usize) -> String {
    figure(number as f64, 0)
}

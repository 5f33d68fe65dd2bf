//! Puts the facts about one game into sentences.

use super::analysis::Depth;
use super::kind::Kind;
use super::points::price;
use super::rescue::{Rescue, ROLLOUTS};
use super::review::{Ending, Review};
use super::round::{Grade, Phase, Round};
use super::top_out::{Cause, Drought, TopOut};
use crate::notation::move_name;
use crate::records::transcript::BadLine;
use crate::text::{count, figure};
use crate::verdict::Verdict;

/// Says why a review and `best` give different figures for the same move.
pub const TWO_PRICES: &str =
    "A review scales its prices to the points that the game really lost. `tumble tetris best` \
                              gives the points that a move is expected to lose, with the risk of topping out, so the \
                              two can be far apart.";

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

/// Says what our player thinks of a round's move, and how it judged the move if that was not by the full search.
pub fn comment(round: &Round) -> String {
    let our_player = match round.evaluation.depth {
        _ if round.evaluation.is_final() => "Our player",
        Depth::NetworkOnly => "Without looking ahead, our player",
        _ => "With a limited search, our player",
    };
    let preferred = move_name(round.preferred);
    match round.grade {
        Grade::Same => format!("{our_player} finds no better move."),
        Grade::Tie => format!("{our_player} would play {preferred}, but finds no better move: they tie."),
        Grade::TooLate => {
            format!(
                "{our_player} would play {preferred}, but it is too late: neither it nor dellacherie is likely \
                 to survive."
            )
        }
        Grade::Mistake(kind) => {
            let measure = round.measure.map_or(String::new(), |measure| format!(" ({measure})"));
            format!("{our_player} prefers {preferred}. The move played {}{measure}. {}", kind.name(), cost(round))
        }
    }
}

/// Says what a mistake cost.
fn cost(round: &Round) -> String {
    match round.phase {
        Phase::Ordinary => format!("It loses {} points.", price(round.points)),
        Phase::Trouble => format!("Its part in the top-out costs {} points.", price(round.points)),
        Phase::TooLate => "It comes after the last fair chance, so it costs no points.".into(),
    }
}

/// Says how to give the full search to a round, whose number is to follow.
pub fn how_to_search(review: &Review) -> String {
    match &*review.argument {
        "-" => "For the full search, pipe the game into: tumble tetris explain --round".into(),
        file => format!("For the full search, run: tumble tetris explain {file} --round"),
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
    if let Some(Drought { from, to, pieces }) = top_out.drought {
        let text = format!("No I came in the {} pieces from round {} to {}.", shown(pieces), shown(from), shown(to));
        sentences.push(Sentence { text, round: from });
    }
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
    let round = top_out.trouble_began;
    let takeover = format!("taking over in round {}, our player", shown(round));
    let text = match top_out.cause {
        Cause::Mistakes => format!("Mistakes ended the game: {takeover} survives the same pieces."),
        Cause::Luck if top_out.our_player_survives => {
            "Bad luck ended the game: our player finds no mistake while it could still be saved.".into()
        }
        Cause::Luck => format!("Bad luck ended the game: {takeover} tops out on the same pieces."),
    };
    Sentence { text, round }
}

fn shown(number: usize) -> String {
    figure(number as f64, 0)
}

//! Writes the record of a game.

use super::notes::{Notes, LENGTH};
use crate::problems::input::error::quote;
use crate::problems::tetris::game::ROUNDS;
use crate::problems::tetris::judge::{two_numbers, Fault, Record, LONGEST_REPLY};
use crate::records::sequence::PieceSequence;
use crate::text::printable;
use crate::verdict::{Failure, Verdict};

pub fn write(bot: &str, sequence: &PieceSequence, record: &Record, failure: Option<&Failure>) -> String {
    let stopped = record.fault.is_none() && !record.game.is_over() && record.moves.len() < sequence.pieces.len();
    let verdict = match failure {
        Some(failure) => format!("{}, {}", failure.verdict, failure.reason),
        None if stopped => "none, since the game was stopped".to_string(),
        None => Verdict::Accepted.to_string(),
    };
    let mut deal = sequence.to_string();
    let length = sequence.pieces.len();
    if record.moves.len() < length && length < ROUNDS as usize {
        deal += &format!(", {length}{LENGTH}");
    }
    let mut text = Notes { bot: Some(printable(bot)), deal: Some(deal), verdict: Some(verdict) }.heading();
    for placement in &record.moves {
        text += &format!("{}\n{placement}\n", placement.piece().number());
    }
    let ending = match &record.fault {
        Some(Fault::BadReply { piece, text, .. }) => format!("{}\n{}\n", piece.number(), bad_reply(text)),
        Some(Fault::NoReply { piece, .. }) => format!("{}\n", piece.number()),
        None if stopped => String::new(),
        Some(Fault::ExtraOutput { .. }) | None => "0\n".to_string(),
    };
    text + &ending
}

/// Writes a bad reply so that it reads back as the same bad reply. Plain text stays as it is, and anything else is
/// quoted.
fn bad_reply(text: &[u8]) -> String {
    let is_plain = text.iter().all(|byte| (b' '..=b'~').contains(byte)) && text.len() < LONGEST_REPLY;
    match (two_numbers(text), text.trim_ascii_start().first()) {
        (Some((rotation, column)), _) => format!("{rotation} {column}"),
        (None, Some(&first)) if is_plain && first != b'#' => String::from_utf8_lossy(text).into_owned(),
        _ => quote(text),
    }
}

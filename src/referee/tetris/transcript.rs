//! Recorded games: the statement's own transcript, with comments (see `docs/formats.md`).

use super::results::Hand;
use crate::problems::input::error::{quote, Error};
use crate::problems::input::reader::{Layout, Reader};
use crate::problems::tetris::judge::{parse_reply, two_numbers, Fault, Record, LONGEST_REPLY};
use crate::problems::tetris::protocol::{late_piece, read_piece};
use crate::referee::verdict::{Failure, Verdict};
use crate::text::printable;
use std::io::BufRead;

const SIGNATURE: &str = "tumble-game";
const VERSION: &str = "1";
const LONGEST_COMMENT: usize = 1 << 20;
/// The comments that describe a game. Any other is the author's own business.
const NOTES: [&str; 3] = ["bot:", "deal:", "verdict:"];

pub fn write(bot: &str, hand: &Hand, record: &Record, failure: Option<&Failure>) -> String {
    let stopped = record.fault.is_none() && !record.game.is_over() && record.moves.len() < hand.pieces.len();
    let verdict = match failure {
        Some(failure) => format!("{}, {}", failure.verdict, failure.reason),
        None if stopped => "none, since the game was stopped".to_string(),
        None => Verdict::Accepted.to_string(),
    };
    let notes = [printable(bot), hand.to_string(), verdict];
    let mut text = format!("# {SIGNATURE} {VERSION}\n");
    text.extend(NOTES.iter().zip(notes).map(|(key, note)| format!("# {key} {note}\n")));
    text.extend(record.moves.iter().map(|placement| format!("{}\n{placement}\n", placement.piece().number())));
    text + &match &record.fault {
        Some(Fault::BadReply { piece, text, .. }) => format!("{}\n{}\n", piece.number(), bad_reply(text)),
        Some(Fault::NoReply { piece, .. }) => format!("{}\n", piece.number()),
        None if stopped => String::new(),
        Some(Fault::ExtraOutput { .. }) | None => "0\n".to_string(),
    }
}

/// A line that is the same bad reply when it is read back: plain text as it is, and the rest quoted.
fn bad_reply(text: &[u8]) -> String {
    let is_plain = text.iter().all(|byte| (b' '..=b'~').contains(byte)) && text.len() < LONGEST_REPLY;
    match (two_numbers(text), text.trim_ascii_start().first()) {
        (Some((rotation, column)), _) => format!("{rotation} {column}"),
        (None, Some(&first)) if is_plain && first != b'#' => String::from_utf8_lossy(text).into_owned(),
        _ => quote(text),
    }
}

/// A game read from a file.
#[derive(Default)]
pub struct Transcript {
    pub record: Record,
    /// The comments that name the bot, the deal and the verdict.
    pub notes: Vec<String>,
    /// The line of a bad reply. Nothing after it is read.
    pub bad_line: Option<u64>,
    /// Whether the judge's closing 0 is there.
    pub closed: bool,
    /// Whether the file says that it is a game, so that it needs no move to show it.
    signed: bool,
}

impl Transcript {
    pub fn read(input: impl BufRead) -> Result<Transcript, Error> {
        let mut reader = Reader::new(input, Layout::Typed);
        let mut transcript = Transcript::default();
        while transcript.skip_comments(&mut reader)? || (transcript.record.moves.is_empty() && !transcript.signed) {
            let Some(piece) = read_piece(&mut reader)? else {
                reader.end_line()?;
                transcript.skip_comments(&mut reader)?;
                reader.end_input("the closing 0")?;
                transcript.closed = true;
                break;
            };
            if transcript.record.game.is_over() {
                return Err(late_piece(&reader, &transcript.record.game));
            }
            reader.end_line()?;
            if !transcript.skip_comments(&mut reader)? {
                transcript.record.fault = Some(Fault::NoReply { piece, text: Vec::new() });
                break;
            }
            let line = reader.place().line;
            let reply = reader.rest_of_line(LONGEST_REPLY)?;
            match parse_reply(piece, reply.as_bytes()) {
                Ok(placement) => transcript.record.push(placement),
                Err(fault) => {
                    (transcript.record.fault, transcript.bad_line) = (Some(fault), Some(line));
                    break;
                }
            }
            reader.end_line()?;
        }
        Ok(transcript)
    }

    /// Moves to the next line that is not a comment. False at the end of the input.
    fn skip_comments(&mut self, reader: &mut Reader<impl BufRead>) -> Result<bool, Error> {
        while reader.next_line()? && reader.take_if(|c| c == '#')?.is_some() {
            let comment = reader.rest_of_line(LONGEST_COMMENT)?;
            let mut words = comment.split_whitespace();
            match words.next() {
                Some(SIGNATURE) if words.next() != Some(VERSION) => {
                    return Err(
                        reader.reject(&format!("{SIGNATURE} {VERSION}, the only version that this release reads"))
                    );
                }
                Some(SIGNATURE) => self.signed = true,
                Some(key) if NOTES.contains(&key) && self.notes.len() < NOTES.len() => {
                    self.notes.push(printable(&comment.chars().take(500).collect::<String>()));
                }
                _ => {}
            }
            reader.end_line()?;
        }
        reader.next_line()
    }
}

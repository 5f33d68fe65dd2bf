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
    let verdict =
        failure.map_or(Verdict::Accepted.to_string(), |failure| format!("{}, {}", failure.verdict, failure.reason));
    let notes = [printable(bot), hand.to_string(), verdict];
    let mut text = format!("# {SIGNATURE} {VERSION}\n");
    text.extend(NOTES.iter().zip(notes).map(|(key, note)| format!("# {key} {note}\n")));
    text.extend(record.moves.iter().map(|placement| format!("{}\n{placement}\n", placement.piece().number())));
    text + &match &record.fault {
        Some(Fault::BadReply { piece, text, .. }) => {
            // Quoted, a blank line or one that starts with # is still a reply when it is read back.
            let reply =
                two_numbers(text).map_or_else(|| quote(text), |(rotation, column)| format!("{rotation} {column}"));
            format!("{}\n{reply}\n", piece.number())
        }
        Some(Fault::NoReply { piece, .. }) => format!("{}\n", piece.number()),
        Some(Fault::ExtraOutput { .. }) | None => "0\n".to_string(),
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
}

impl Transcript {
    pub fn read(input: impl BufRead) -> Result<Transcript, Error> {
        let mut reader = Reader::new(input, Layout::Typed);
        let mut transcript = Transcript::default();
        while transcript.skip_comments(&mut reader)? || transcript.record.moves.is_empty() {
            let Some(piece) = read_piece(&mut reader)? else {
                reader.end_line()?;
                transcript.skip_comments(&mut reader)?;
                reader.end_input("the closing 0")?;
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

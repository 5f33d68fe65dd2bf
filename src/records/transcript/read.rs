//! Reads the text of a record or a log as a game, or as a piece sequence.

use super::format::Format;
use super::line::{lines, whole_number, words, Line, HINT};
use super::name::Name;
use super::notes::Notes;
use super::replay::Replay;
use crate::plain_text::read_text;
use crate::problems::input::error::{Error, Place};
use crate::problems::input::reader::{Layout, Reader};
use crate::problems::tetris::game::ROUNDS;
use crate::problems::tetris::judge::{Fault, Record};
use crate::problems::tetris::piece::Piece;
use crate::problems::tetris::protocol::read_pieces;
use crate::text::count;
use anstream::adapter::strip_str;
use std::io::BufRead;

/// The largest file. It leaves room for a picture of the board in the comments of every round, many times over.
const LARGEST_MIB: u64 = 64;
/// The longest line. Splitting a line into words takes many times its size in memory.
const LONGEST_LINE_MIB: usize = 1;

/// A game read from a file.
pub struct Transcript {
    pub record: Record,
    pub notes: Notes,
    pub bad_line: Option<BadLine>,
    /// Whether the judge's closing 0 is there.
    pub is_closed: bool,
    /// For a log, a note that says which lines were read, so that its author can check them.
    pub reading: Option<String>,
}

/// The place of a bad reply in a file. Nothing after it is read.
#[derive(Clone, Copy)]
pub struct BadLine {
    pub number: u64,
    /// The number of later lines that are neither blank nor comments.
    pub unread: usize,
}

impl Transcript {
    pub fn read(input: impl BufRead) -> Result<Transcript, Error> {
        Transcript::parse(&uncoloured_text(input)?)
    }

    fn parse(text: &str) -> Result<Transcript, Error> {
        let (notes, is_record) = Notes::read(text)?;
        let no_move = || ended(text, &format!("a piece and its reply; {HINT}"));
        let (format, first) =
            if is_record { Format::of_record(text) } else { Format::find(text)?.ok_or_else(no_move)? };
        let Replay { record, is_closed, last, .. } = Replay::run(text, &format, first, is_record)?;

        let mut bad_line = None;
        if let Some(Fault::BadReply { .. }) = record.fault {
            let unread = lines(text).filter(|line| line.number > last && !line.content().is_empty()).count();
            bad_line = Some(BadLine { number: last, unread });
        } else if record.moves.is_empty() && !is_record {
            return Err(no_move());
        }
        let moves = count(record.moves.len(), "move", "moves");
        let reading = (!is_record).then(|| format!("read {moves} from lines {first} to {last}"));
        Ok(Transcript { record, notes, bad_line, is_closed, reading })
    }

    /// Returns the piece that got a bad reply, or none at all.
    pub fn unplaced(&self) -> Option<Piece> {
        match self.record.fault {
            Some(Fault::BadReply { piece, .. } | Fault::NoReply { piece, .. }) => Some(piece),
            _ => None,
        }
    }

    /// Returns every piece that was dealt.
    pub fn pieces(&self) -> Vec<Piece> {
        self.record.moves.iter().map(|placement| placement.piece()).chain(self.unplaced()).collect()
    }

    /// Returns the number of rounds that the bot was offered. Only a top-out or a fault leaves some of them unplayed.
    pub fn length(&self) -> u32 {
        let is_faulty = self.unplaced().is_some();
        let rounds = self.record.game.rounds() + u32::from(is_faulty);
        if is_faulty || self.record.game.topped_out() {
            return self.notes.length().unwrap_or(ROUNDS).clamp(rounds, ROUNDS);
        }
        rounds
    }
}

/// Reads a list of pieces, or the pieces that were dealt in a game. For a log, it also returns the note that says which
/// lines were read.
pub fn read_deal(input: impl BufRead) -> Result<(Vec<Piece>, Option<String>), Error> {
    let text = &uncoloured_text(input)?;
    let list_error = match read_pieces(Reader::new(text.as_bytes(), Layout::Typed)) {
        Ok(pieces) => return Ok((pieces, None)),
        Err(error) => error,
    };
    let (_, is_record) = Notes::read(text)?;
    if !is_record && !lines(text).any(shows_a_reply) {
        return Err(list_error);
    }
    let game = Transcript::parse(text)?;
    if let Some(BadLine { number, unread: 1.. }) = game.bad_line {
        let text = text.lines().nth(number as usize - 1).unwrap_or_default();
        return Err(Line { number, text }.reject("a legal reply, since more of the game follows"));
    }
    let pieces = game.pieces();
    if pieces.is_empty() {
        return Err(ended(text, "at least one piece"));
    }
    Ok((pieces, game.reading))
}

/// Whether a line shows that its file is a game and not a list of pieces. A list typed as `1 2 3` would also read as a
/// move, but a list never names a rotation or a column, and has no rotation 0 or column above 7.
fn shows_a_reply(line: Line) -> bool {
    let names_a_reply = |word: &&str| matches!(Name::of(word), Some(Name::Rotation | Name::Column));
    let numbers: Vec<_> = line.words().into_iter().map(whole_number).collect();
    words(line.text).iter().any(names_a_reply)
        || numbers.windows(2).any(|pair| matches!(pair, [Some(0), Some(_)] | [Some(_), Some(8..=11)]))
}

/// Reads a whole file without its terminal colour codes, and refuses one that is past a limit.
fn uncoloured_text(input: impl BufRead) -> Result<String, Error> {
    let mut plain = String::new();
    // Codes are stripped line by line, so that one that was cut short cannot swallow the lines after it.
    for (number, text) in (1..).zip(read_text(input, LARGEST_MIB)?.lines()) {
        if text.len() > LONGEST_LINE_MIB << 20 {
            return Err(Line { number, text }.refuse(&format!("a line of at most {LONGEST_LINE_MIB} MiB")));
        }
        if !text.is_empty() {
            plain.extend(strip_str(text));
        }
        plain.push('\n');
    }
    Ok(plain)
}

fn ended(text: &str, expected: &str) -> Error {
    let place = Place { line: text.lines().count() as u64 + 1, column: 1 };
    Error::Input { place, found: "the end of the input".into(), expected: expected.into() }
}

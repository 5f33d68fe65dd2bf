//! From the text of a record or a log to a game.

use super::check::check;
use super::field::uncommented;
use super::line::{lines, reject, Line};
use super::notes::Notes;
use super::pattern::{first_reply, Pattern};
use super::replay::{dealt, unlike, unplaced, Replay};
use crate::notation::{move_name, piece_name};
use crate::plain_text::read_text;
use crate::problems::input::error::{quote, Error, Place};
use crate::problems::input::reader::{Layout, Reader};
use crate::problems::tetris::game::ROUNDS;
use crate::problems::tetris::judge::Record;
use crate::problems::tetris::piece::Piece;
use crate::problems::tetris::protocol::read_pieces;
use crate::text::count;
use std::io::BufRead;

/// Room for a picture of the board in the comments of every round, many times over.
const LARGEST_MIB: u64 = 64;
/// What every colour code starts with.
const ESCAPE: char = '\u{1b}';

/// A game read from a file.
pub struct Transcript {
    pub record: Record,
    pub notes: Notes,
    pub bad_line: Option<BadLine>,
    /// Whether the judge's closing 0 is there.
    pub is_closed: bool,
    /// How it was read, for its author to check, unless tumble wrote it.
    pub reading: Option<String>,
}

/// Where a bad reply stands. Nothing after it is read.
#[derive(Clone, Copy)]
pub struct BadLine {
    pub number: u64,
    /// The later lines that are neither blank nor comments.
    pub unread: usize,
}

impl Transcript {
    pub fn read(input: impl BufRead) -> Result<Transcript, Error> {
        let text = read_text(input, LARGEST_MIB)?;
        let gist = |game: &Transcript| (game.record.moves.clone(), game.record.fault.clone());
        despite_colours(&text, |text| Reading::default().game(text), gist)
    }

    /// The piece that got a bad reply, or none at all.
    pub fn unplaced(&self) -> Option<Piece> {
        unplaced(&self.record)
    }

    /// Every piece that was dealt.
    pub fn pieces(&self) -> Vec<Piece> {
        dealt(&self.record)
    }

    /// The rounds that the bot was offered. Only a top-out or a fault leaves some of them unplayed.
    pub fn length(&self) -> u32 {
        let is_faulty = self.unplaced().is_some();
        let rounds = self.record.game.rounds() + u32::from(is_faulty);
        if is_faulty || self.record.game.topped_out() {
            return self.notes.length().unwrap_or(ROUNDS).clamp(rounds, ROUNDS);
        }
        rounds
    }
}

/// Reads a list of pieces, or every piece that was dealt in a game, and then says how it read the game.
pub fn read_deal(input: impl BufRead) -> Result<(Vec<Piece>, Option<String>), Error> {
    despite_colours(&read_text(input, LARGEST_MIB)?, hand, |(pieces, _)| pieces.clone())
}

fn hand(text: &str) -> Result<(Vec<Piece>, Option<String>), Error> {
    let list_error = match read_pieces(Reader::new(text.as_bytes(), Layout::Typed)) {
        Ok(pieces) => return Ok((pieces, None)),
        Err(error) => error,
    };
    let mut reading = Reading::default();
    let game = reading.game(text);
    if !reading.is_no_list {
        return Err(list_error);
    }
    let game = game?;
    if let Some(BadLine { number, unread: 1.. }) = game.bad_line {
        let line = text.lines().nth(number as usize - 1).unwrap_or_default();
        return Err(reject(number, line, "a legal reply, since more of the game follows"));
    }
    let pieces = game.pieces();
    if pieces.is_empty() {
        return Err(ended(text, "at least one piece"));
    }
    Ok((pieces, game.reading))
}

/// Colour codes hold digits, and join the words beside them. A text that has some is taken only if `read` finds
/// the same `gist` without them.
fn despite_colours<T, Gist: PartialEq>(
    text: &str,
    read: impl Fn(&str) -> Result<T, Error>,
    gist: impl Fn(&T) -> Gist,
) -> Result<T, Error> {
    let Some((number, line)) = (1..).zip(text.lines()).find(|(_, line)| uncommented(line).contains(ESCAPE)) else {
        return read(text);
    };
    match (read(text), read(&anstream::adapter::strip_str(text).to_string())) {
        (Ok(coloured), Ok(plain)) if gist(&coloured) == gist(&plain) => Ok(coloured),
        _ => {
            let remedy = "turn the colours off, or record the game with --record-dir";
            Err(reject(number, line, &format!("text without colour codes, which start with \\u{{1b}}[; {remedy}")))
        }
    }
}

/// What an attempt to read a game found out, even if it failed.
#[derive(Default)]
struct Reading {
    /// Whether the file cannot be a list of pieces that was typed several to a line.
    is_no_list: bool,
}

impl Reading {
    fn game(&mut self, text: &str) -> Result<Transcript, Error> {
        let (notes, is_signed) = Notes::read(text)?;
        self.is_no_list = is_signed;
        let lines = lines(text, is_signed)?;
        let start = lines.iter().position(|line| !line.fields.is_empty()).unwrap_or(lines.len());
        let starts_with_a_piece = lines.get(start).is_none_or(|line| line.content().parse::<u8>().is_ok());
        if is_signed && starts_with_a_piece {
            let mut replay = Replay::new(Pattern::protocol(), &lines[start..]);
            replay.run(true)?;
            return Ok(transcript(replay, notes, None));
        }
        self.log(text, &lines, notes)
    }

    /// Reads a game that tumble did not write.
    fn log(&mut self, text: &str, lines: &[Line], notes: Notes) -> Result<Transcript, Error> {
        let Some(first) = first_reply(lines)? else {
            let is_list = lines.iter().filter(|line| !line.fields.is_empty()).count() > 1;
            let hint = if is_list { "; this looks like a list of pieces, not a game" } else { "" };
            return Err(ended(text, &format!("a piece and its reply{hint}")));
        };
        let pattern = Pattern::of(text, lines, first)?;
        self.is_no_list |= pattern.is_named;
        let (titles, rounds) = lines.split_at(pattern.start(lines, first));
        if let Some(line) = titles.iter().find(|line| !line.fields.is_empty() && !pattern.is_remark(line)) {
            return Err(unlike(line, &rounds[0]));
        }

        let mut replay = Replay::new(pattern, rounds);
        let played = replay.run(false);
        // A list typed as "1 2 3" would also read as moves, but it has no such numbers.
        self.is_no_list |= replay.record.moves.iter().any(|placed| placed.rotation() == 0 || placed.column() > 7);
        // A misreading comes first, since it may be why the replay failed.
        check(titles, &replay)?;
        played?;
        if dealt(&replay.record).is_empty() {
            return Err(ended(text, "a piece and its reply"));
        }
        let reading = how_it_was_read(titles, &replay);
        Ok(transcript(replay, notes, Some(reading)))
    }
}

fn transcript(replay: Replay, notes: Notes, reading: Option<String>) -> Transcript {
    let bad_line = replay.bad_reply().map(|bad| {
        let later = replay.lines.iter().filter(|line| line.number > bad.number && !line.content().is_empty());
        BadLine { number: bad.number, unread: later.count() }
    });
    Transcript { record: replay.record, notes, bad_line, is_closed: replay.is_closed, reading }
}

fn how_it_was_read(titles: &[Line], replay: &Replay) -> String {
    let start = &replay.lines[0];
    let moves = count(replay.record.moves.len(), "move", "moves");
    let mut text = format!("read {moves} from lines {} to {}", start.number, replay.last);
    if let Some(&played) = replay.record.moves.first() {
        let shown = |line: &Line| quote(line.text.trim().as_bytes());
        let mut source = shown(start);
        if replay.replies[0].number != start.number {
            source += &format!(" and {}", shown(replay.replies[0]));
        }
        text += &format!(", taking {source} as piece {}, {}", piece_name(played.piece()), move_name(played));
    }

    let mut skipped: Vec<_> = titles.iter().collect();
    if replay.bad_reply().is_none() {
        skipped.extend(replay.lines.iter().filter(|line| line.number > replay.last));
    }
    skipped.retain(|line| !line.fields.is_empty());
    if let Some(line) = skipped.first() {
        let lines = count(skipped.len(), "line", "lines");
        text += &format!(". Skipped {lines} with numbers but no move, from line {}", line.number);
    }
    text
}

fn ended(text: &str, expected: &str) -> Error {
    let place = Place { line: text.lines().count() as u64 + 1, column: 1 };
    Error::Input { place, found: "the end of the input".into(), expected: expected.into() }
}

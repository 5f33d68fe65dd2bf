//! Plays a file's lines as a game.

use super::format::{Content, Entry, Format, Reply};
use super::line::{lines, whole_number, Line};
use super::name::Name;
use crate::problems::input::error::Error;
use crate::problems::tetris::judge::{parse_reply, Fault, Record, LONGEST_REPLY};
use crate::problems::tetris::piece::Piece;
use std::collections::HashMap;

/// A game, as far as its lines have been played.
#[derive(Default)]
pub struct Replay {
    pub record: Record,
    /// Whether the judge's closing 0 is there.
    pub is_closed: bool,
    /// The number of the last line that was part of the game.
    pub last: u64,
    /// The piece that waits for its reply.
    waiting: Option<Piece>,
    /// The number that each counter, such as `turn`, gave the first move: 0 or 1.
    counters: HashMap<String, i64>,
    /// The first value of each field that identifies the game, such as `seed`.
    games: HashMap<String, String>,
}

impl Replay {
    /// Plays from line `first` to the end, or to a bad reply. `is_record` says that tumble wrote the file.
    pub fn run(text: &str, format: &Format, first: u64, is_record: bool) -> Result<Replay, Error> {
        // A record's last line may be a bad reply. A `#` or `//` in that line is the bot's own text, and not a comment.
        let whole_reply = lines(text).filter(|line| is_record && !is_blank_or_note(line.text)).last();
        let mut replay = Replay::default();
        // Remarks may only follow the moves. This holds the first remark's error, to be returned if a move comes after
        // it.
        let mut remark = None;
        for line in lines(text).filter(|line| line.number >= first) {
            let is_whole_reply = whole_reply.is_some_and(|whole| whole.number == line.number);
            let reply = if is_whole_reply { line.text.trim() } else { line.content() };
            match (format, replay.waiting) {
                (Format::Protocol, Some(piece)) if !reply.is_empty() => replay.play(piece, reply, line),
                _ if format.skips(line) => {}
                _ => match format.entry(line) {
                    Ok(Entry { content: Content::Closing, .. }) => replay.close(line)?,
                    Ok(entry) => match remark {
                        Some(error) => return Err(error),
                        None => replay.take(entry, format, line)?,
                    },
                    Err(error) if line.number > first && line.is_prose() => remark = remark.or(Some(error)),
                    Err(error) => return Err(error),
                },
            }
            if replay.record.fault.is_some() {
                return Ok(replay);
            }
        }
        replay.record.fault = replay.waiting.map(|piece| Fault::NoReply { piece, text: Vec::new() });
        Ok(replay)
    }

    fn close(&mut self, line: Line) -> Result<(), Error> {
        if self.waiting.is_some() {
            return Err(self.lacks_a_reply(line));
        }
        self.is_closed = true;
        self.last = line.number;
        Ok(())
    }

    fn take(&mut self, entry: Entry, format: &Format, line: Line) -> Result<(), Error> {
        self.ensure_in_play(line)?;
        for (name, value) in &entry.pairs {
            self.ensure_in_order(name, value, line)?;
        }
        let (piece, Reply { rotation, column }) = match (self.waiting, entry.content) {
            (None, Content::Move(piece, reply)) | (Some(piece), Content::Reply(reply)) => (piece, reply),
            (None, Content::Piece(piece)) => {
                self.waiting = Some(piece);
                self.last = line.number;
                return Ok(());
            }
            (None, _) => return Err(line.refuse("a piece before its rotation and column")),
            (Some(_), _) => return Err(self.lacks_a_reply(line)),
        };
        self.play(piece, &format!("{rotation} {column}"), line);
        match &self.record.fault {
            // Without names, it is likelier that the values are in another order than that the bot broke the rules.
            Some(Fault::BadReply { cause, .. }) if !format.has_names() => {
                Err(line.refuse(&format!("a legal move in the order piece, rotation, column ({cause})")))
            }
            _ => Ok(()),
        }
    }

    fn play(&mut self, piece: Piece, reply: &str, line: Line) {
        self.waiting = None;
        self.last = line.number;
        match parse_reply(piece, &reply.as_bytes()[..reply.len().min(LONGEST_REPLY)]) {
            Ok(placement) => self.record.push(placement),
            Err(fault) => self.record.fault = Some(fault),
        }
    }

    fn lacks_a_reply(&self, line: Line) -> Error {
        let expected = format!("a rotation and a column for the piece on line {}", self.last);
        if self.record.moves.is_empty() && line.words().len() == 1 {
            return line.reject(&format!("{expected}; this looks like a list of pieces, not a game"));
        }
        line.refuse(&expected)
    }

    fn ensure_in_play(&self, line: Line) -> Result<(), Error> {
        let game = &self.record.game;
        if self.is_closed {
            return Err(line.refuse("no more moves after the closing 0"));
        }
        if game.is_over() {
            let ending = if game.topped_out() { "topped out" } else { "ended" };
            return Err(line.refuse(&format!("no more moves, since the game {ending} in round {}", game.rounds())));
        }
        Ok(())
    }

    /// Checks that a counter goes up by one with each move, from 0 or 1, and that a game's number or seed does not
    /// change.
    fn ensure_in_order(&mut self, name: &str, value: &str, line: Line) -> Result<(), Error> {
        match Name::of(name) {
            Some(Name::Counter) => {
                let played = self.record.moves.len() as i64;
                let stated = whole_number(value);
                let start = if stated == Some(played) { 0 } else { 1 };
                let expected = played + *self.counters.entry(name.to_lowercase()).or_insert(start);
                if stated != Some(expected) {
                    return Err(line.refuse(&format!("{name} {expected}, since a game is read whole and in order")));
                }
            }
            Some(Name::Game) => {
                let first = self.games.entry(name.to_lowercase()).or_insert_with(|| value.to_string());
                if first != value {
                    let first = first.escape_debug();
                    return Err(line.refuse(&format!("{name} {first} again, since a file holds one game")));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn is_blank_or_note(text: &str) -> bool {
    text.trim().is_empty() || text.trim_start().starts_with('#')
}

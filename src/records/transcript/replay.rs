//! Plays a log's lines as a game.

use super::line::Line;
use super::pattern::Pattern;
use crate::problems::input::error::Error;
use crate::problems::tetris::judge::{parse_reply, Fault, Record, LONGEST_REPLY};
use crate::problems::tetris::piece::Piece;

/// A game, as far as its lines have been played.
pub struct Replay<'a> {
    pub pattern: Pattern<'a>,
    /// From the first round's line on.
    pub lines: &'a [Line<'a>],
    pub record: Record,
    /// The line of each reply, a bad one included.
    pub replies: Vec<&'a Line<'a>>,
    /// Whether the judge's closing 0 is there.
    pub is_closed: bool,
    /// The number of the last line that was part of the game.
    pub last: u64,
    /// The number of the last line that looks like a reply.
    pub last_reply: u64,
    /// The piece that waits for its reply.
    waiting: Option<Piece>,
}

/// The error for a line that is not written like `model`.
pub fn unlike(line: &Line, model: &Line) -> Error {
    line.reject(&format!("a round written like line {}; a comment starts with #", model.number))
}

impl<'a> Replay<'a> {
    pub fn new(pattern: Pattern<'a>, lines: &'a [Line<'a>]) -> Replay<'a> {
        let last_reply = lines.iter().rfind(|line| pattern.fits(line)).or(lines.first()).map_or(0, |line| line.number);
        Replay {
            pattern,
            lines,
            record: Record::default(),
            replies: Vec::new(),
            is_closed: false,
            last: 0,
            last_reply,
            waiting: None,
        }
    }

    /// Plays to the end of the lines, or to a bad reply. `is_signed` says that tumble wrote them.
    pub fn run(&mut self, is_signed: bool) -> Result<(), Error> {
        for (index, line) in self.lines.iter().enumerate() {
            match self.waiting {
                // Only here can a record hold a bad reply, and a comment would be the bot's own text.
                Some(piece) if is_signed && index + 1 == self.lines.len() => self.play(piece, line, line.text),
                Some(piece) if self.pattern.is_verbatim && !line.content().is_empty() => {
                    self.play(piece, line, line.content());
                }
                _ if line.fields.is_empty() && !line.is_prose() => {}
                Some(piece) => self.read_reply(piece, line)?,
                None => self.start_round(line)?,
            }
            if self.record.fault.is_some() {
                return Ok(());
            }
        }
        self.record.fault = self.waiting.map(|piece| Fault::NoReply { piece, text: Vec::new() });
        Ok(())
    }

    /// Reads the line after one that held only a piece.
    fn read_reply(&mut self, piece: Piece, line: &'a Line) -> Result<(), Error> {
        let replies_stand_alone = self.pattern.piece.is_none();
        if replies_stand_alone && self.pattern.fits(line) {
            return self.play_fields(piece, line);
        }
        if replies_stand_alone && line.is_prose() && line.number >= self.last_reply {
            self.play(piece, line, line.content());
            return Ok(());
        }
        Err(unlike(line, &self.lines[0]))
    }

    /// Reads a line where a round may start.
    fn start_round(&mut self, line: &'a Line) -> Result<(), Error> {
        let place = if self.pattern.fits(line) { self.pattern.piece } else { None };
        let number = match place {
            Some(place) => line.fields[place].piece_number(),
            None => line.lone_piece(),
        };
        let is_all_zeros = line.fields.iter().all(|field| field.integer().unwrap_or(0) == 0);
        if number == Some(0) && is_all_zeros && !self.is_closed {
            self.is_closed = true;
            self.last = line.number;
            return Ok(());
        }
        if self.is_remark(line) {
            return Ok(());
        }
        self.ensure_in_play(line)?;
        if line.number <= self.last_reply && line.labels() != self.lines[0].labels() {
            return Err(unlike(line, &self.lines[0]));
        }
        let Some(piece) = number.and_then(numbered_piece) else {
            return Err(line.reject("a round with a piece, from 1 to 7 or as its letter, or the closing 0"));
        };
        self.waiting = Some(piece);
        self.last = line.number;
        if place.is_some() && line.lone_piece().is_none() {
            self.play_fields(piece, line)?;
        }
        Ok(())
    }

    /// Remarks may only follow the moves.
    fn is_remark(&self, line: &Line) -> bool {
        if self.is_closed || self.record.game.is_over() {
            return line.is_prose() || self.pattern.has_other_words(line);
        }
        line.number > self.last_reply && (line.is_prose() || self.pattern.is_remark(line))
    }

    fn ensure_in_play(&self, line: &Line) -> Result<(), Error> {
        let game = &self.record.game;
        if self.is_closed {
            return Err(line.doubt("no more moves after the closing 0"));
        }
        if game.is_over() {
            let ending = if game.topped_out() { "topped out" } else { "ended" };
            return Err(line.doubt(&format!("0, since the game {ending} in round {}", game.rounds())));
        }
        Ok(())
    }

    fn play_fields(&mut self, piece: Piece, line: &'a Line) -> Result<(), Error> {
        let value = |place: usize, name: &str| {
            line.fields[place].integer().ok_or_else(|| line.reject(&format!("a whole number for the {name}")))
        };
        let rotation = value(self.pattern.rotation, "rotation")?;
        let column = value(self.pattern.column, "column")?;
        self.play(piece, line, &format!("{rotation} {column}"));
        Ok(())
    }

    fn play(&mut self, piece: Piece, line: &'a Line, reply: &str) {
        self.waiting = None;
        self.last = line.number;
        self.replies.push(line);
        let reply = reply.trim().as_bytes();
        match parse_reply(piece, &reply[..reply.len().min(LONGEST_REPLY)]) {
            Ok(placement) => self.record.push(placement),
            Err(fault) => self.record.fault = Some(fault),
        }
    }

    /// The line of the reply that ended the game, if one did.
    pub fn bad_reply(&self) -> Option<&'a Line<'a>> {
        self.replies.get(self.record.moves.len()).copied()
    }
}

pub fn numbered_piece(number: i64) -> Option<Piece> {
    Piece::from_number(number.try_into().ok()?)
}

/// The piece that got a bad reply, or none at all.
pub fn unplaced(record: &Record) -> Option<Piece> {
    match record.fault {
        Some(Fault::BadReply { piece, .. } | Fault::NoReply { piece, .. }) => Some(piece),
        _ => None,
    }
}

/// Every piece that was dealt.
pub fn dealt(record: &Record) -> Vec<Piece> {
    record.moves.iter().map(|placement| placement.piece()).chain(unplaced(record)).collect()
}

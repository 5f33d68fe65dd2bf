//! From the lines of a log to a game.

use super::line::{lines, reject, uncommented, Line, Role};
use super::notes::Notes;
use super::pattern::{first_reply, Pattern, NAME_THEM};
use crate::problems::input::error::{quote, Error, Place};
use crate::problems::input::reader::{Layout, Reader};
use crate::problems::tetris::game::ROUNDS;
use crate::problems::tetris::judge::{parse_reply, two_numbers, Fault, Record, LONGEST_REPLY};
use crate::problems::tetris::piece::Piece;
use crate::problems::tetris::protocol::read_pieces;
use crate::text::count;
use crate::typed::{move_name, piece_name, read_text};
use std::io::BufRead;

/// Room for a picture of the board in the comments of every round, many times over.
const LARGEST_MIB: u64 = 64;

/// A game read from a file.
#[derive(Default)]
pub struct Transcript {
    pub record: Record,
    pub notes: Notes,
    pub bad_line: Option<BadLine>,
    /// Whether the judge's closing 0 is there.
    pub closed: bool,
    /// How it was read, for its author to check, unless tumble wrote it.
    pub reading: Option<String>,
    /// Whether the file cannot be a list of pieces that was typed several to a line.
    is_no_list: bool,
}

/// Where a bad reply stands. Nothing after it is read.
#[derive(Clone, Copy)]
pub struct BadLine {
    pub number: u64,
    /// The later lines that are neither blank nor comments.
    pub unread: usize,
}

/// Reads a list of pieces, or every piece that was dealt in a game, and then says how it read the game.
pub fn read_deal(input: impl BufRead) -> Result<(Vec<Piece>, Option<String>), Error> {
    let text = read_text(input, LARGEST_MIB)?;
    let list_error = match read_pieces(Reader::new(text.as_bytes(), Layout::Typed)) {
        Ok(pieces) => return Ok((pieces, None)),
        Err(error) => error,
    };
    let mut game = Transcript::default();
    let read = game.fill(&text);
    if !game.is_no_list {
        return Err(list_error);
    }
    read?;
    match (game.pieces(), game.bad_line) {
        (pieces, _) if pieces.is_empty() => Err(ended(&text, "at least one piece")),
        (_, Some(BadLine { number, unread: 1.. })) => {
            let line = text.lines().nth(number as usize - 1).unwrap_or_default();
            Err(reject(number, line, "a legal reply, since more of the game follows"))
        }
        (pieces, _) => Ok((pieces, game.reading)),
    }
}

fn ended(text: &str, expected: &str) -> Error {
    let place = Place { line: text.lines().count() as u64 + 1, column: 1 };
    Error::Input { place, found: "the end of the input".into(), expected: expected.into() }
}

/// The number on a line that holds a piece and nothing else.
fn lone_piece(line: &Line) -> Option<i64> {
    let mut fields = line.fields.iter().filter(|field| !field.text.is_empty() && !field.is_fraction());
    let field = fields.next().filter(|field| field.role().is_none_or(|role| role == Role::Piece))?;
    field.piece_number().filter(|_| fields.next().is_none())
}

impl Transcript {
    pub fn read(input: impl BufRead) -> Result<Transcript, Error> {
        let mut game = Transcript::default();
        game.fill(&read_text(input, LARGEST_MIB)?)?;
        Ok(game)
    }

    /// The piece that got a bad reply, or none at all.
    pub fn unplaced(&self) -> Option<Piece> {
        match self.record.fault {
            Some(Fault::BadReply { piece, .. } | Fault::NoReply { piece, .. }) => Some(piece),
            _ => None,
        }
    }

    /// Every piece that was dealt.
    pub fn pieces(&self) -> Vec<Piece> {
        self.record.moves.iter().map(|placement| placement.piece()).chain(self.unplaced()).collect()
    }

    /// The rounds that the bot was offered. Only a top-out or a fault leaves some of them unplayed.
    pub fn length(&self) -> u32 {
        let dealt = self.record.game.rounds() + u32::from(self.unplaced().is_some());
        match self.record.game.topped_out() || self.unplaced().is_some() {
            true => self.notes.length().unwrap_or(ROUNDS).clamp(dealt, ROUNDS),
            false => dealt,
        }
    }

    fn fill(&mut self, text: &str) -> Result<(), Error> {
        let (notes, is_signed) = Notes::read(text)?;
        (self.notes, self.is_no_list) = (notes, is_signed);
        let lines = lines(text, is_signed)?;
        let valued: Vec<_> = (0..lines.len()).filter(|&index| !lines[index].fields.is_empty()).collect();
        let is_bare = |index: usize| two_numbers(uncommented(lines[index].text).as_bytes()).is_some();
        if is_signed && valued.first().is_none_or(|&first| uncommented(lines[first].text).trim().parse::<u8>().is_ok())
        {
            let start = valued.first().copied().unwrap_or(lines.len());
            return Replay::new(self, Pattern::protocol(), true).run(&lines[start..], true).map(drop);
        }

        // The bot's own output stays that, whatever it prints later.
        let first = match valued[..] {
            [piece, reply, ..] if lone_piece(&lines[piece]).is_some() && is_bare(reply) => Some(reply),
            _ => first_reply(&lines)?,
        };
        let Some(first) = first else {
            let hint = if valued.len() > 1 { "; this looks like a list of pieces, not a game" } else { "" };
            return Err(ended(text, &format!("a piece and its reply{hint}")));
        };
        let pattern = Pattern::of(text, &lines, first)?;
        self.is_no_list |= pattern.is_named;
        let start = match pattern.piece {
            Some(_) => first,
            None => valued.into_iter().rfind(|&index| index < first).unwrap_or(first),
        };
        if let Some(line) = lines[..start].iter().find(|line| !line.fields.is_empty() && !pattern.is_remark(line)) {
            return Err(line.reject(&like(&lines[start])));
        }
        let is_verbatim = is_bare(first) && (pattern.rotation, pattern.column) == (0, 1);
        let last = Replay::new(self, pattern, is_verbatim).run(&lines[start..], false)?;
        if self.pieces().is_empty() {
            return Err(ended(text, "a piece and its reply"));
        }
        self.reading = Some(self.account_of(&lines, start, first, last));
        Ok(())
    }

    /// Says how `lines` were read. The game starts at `start`, has its first reply at `first`, and ends on line `last`.
    fn account_of(&self, lines: &[Line], start: usize, first: usize, last: u64) -> String {
        let moves = count(self.record.moves.len(), "move", "moves");
        let mut text = format!("read {moves} from lines {} to {last}", lines[start].number);
        if let Some(&played) = self.record.moves.first() {
            let shown = |index: usize| quote(lines[index].text.trim().as_bytes());
            let source = if start == first { shown(first) } else { format!("{} and {}", shown(start), shown(first)) };
            text += &format!(", taking {source} as piece {}, {}", piece_name(played.piece()), move_name(played));
        }
        let outside = |line: &&Line| line.number < lines[start].number || line.number > last && self.bad_line.is_none();
        let skipped: Vec<_> = lines.iter().filter(outside).filter(|line| !line.fields.is_empty()).collect();
        if let Some(line) = skipped.first() {
            let lines = count(skipped.len(), "line", "lines");
            text += &format!(". Skipped {lines} with numbers but no move, from line {}", line.number);
        }
        text
    }
}

fn like(model: &Line) -> String {
    format!("a round written like line {}; a comment starts with #", model.number)
}

/// A game being played from its lines.
struct Replay<'a, 'b> {
    game: &'b mut Transcript,
    pattern: Pattern<'a>,
    /// Whether replies stand as the bot sent them, so that any other text in a reply's place is a bad reply.
    is_verbatim: bool,
    /// The piece that waits for its reply.
    dealt: Option<Piece>,
    /// The number of the last line that was part of the game.
    last: u64,
}

impl<'a, 'b> Replay<'a, 'b> {
    fn new(game: &'b mut Transcript, pattern: Pattern<'a>, is_verbatim: bool) -> Self {
        Replay { game, pattern, is_verbatim, dealt: None, last: 0 }
    }

    /// Plays from the first round's line, and returns the last one's number.
    fn run(mut self, lines: &[Line], is_signed: bool) -> Result<u64, Error> {
        let last_reply = lines.iter().rposition(|line| self.pattern.fits(line)).unwrap_or(0);
        let has_content = |line: &&Line| !uncommented(line.text).trim().is_empty();
        for (index, line) in lines.iter().enumerate() {
            let more_follow = index < last_reply;
            match self.dealt {
                // Only here can a record hold a bad reply, and a comment would be the bot's own text.
                Some(piece) if is_signed && index + 1 == lines.len() => self.play(piece, line, line.text),
                Some(piece) if self.is_verbatim && has_content(&line) => self.play(piece, line, uncommented(line.text)),
                _ if line.fields.is_empty() && !line.is_prose => {}
                Some(piece) if self.pattern.fits(line) && self.pattern.piece.is_none() => {
                    self.play_fields(piece, line)?
                }
                Some(piece) if line.is_prose && !more_follow && self.pattern.piece.is_none() => {
                    self.play(piece, line, uncommented(line.text));
                }
                Some(_) => return Err(line.reject(&like(&lines[0]))),
                None => self.start_round(line, &lines[0], index <= last_reply)?,
            }
            if self.game.record.fault.is_some() {
                // A judge would have stopped here, so it is more likely that the values come in another order.
                if more_follow && !self.is_verbatim && !self.pattern.is_named {
                    return Err(
                        line.reject(&format!("a legal piece, rotation and column, in that order; or {NAME_THEM}"))
                    );
                }
                let unread = lines[index + 1..].iter().filter(has_content).count();
                self.game.bad_line = Some(BadLine { number: line.number, unread });
                return Ok(self.last);
            }
        }
        self.game.record.fault = self.dealt.map(|piece| Fault::NoReply { piece, text: Vec::new() });
        Ok(self.last)
    }

    /// Reads a line where a round may start as it does in `model`.
    fn start_round(&mut self, line: &Line, model: &Line, is_among_moves: bool) -> Result<(), Error> {
        let (game, closed) = (self.game.record.game, self.game.closed);
        let whole_move = self.pattern.piece.filter(|_| self.pattern.fits(line));
        let number = whole_move.map_or_else(|| lone_piece(line), |place| line.fields[place].piece_number());
        if number == Some(0) && !closed && line.fields.iter().all(|field| field.integer().unwrap_or(0) == 0) {
            (self.game.closed, self.last) = (true, line.number);
            return Ok(());
        }
        let is_remark = match closed || game.is_over() {
            true => line.is_prose || self.pattern.has_other_words(line),
            false => !is_among_moves && (line.is_prose || self.pattern.is_remark(line)),
        };
        if is_remark {
            return Ok(());
        }
        if closed {
            return Err(line.reject("no more moves after the closing 0"));
        }
        if game.is_over() {
            let ending = if game.topped_out() { "topped out" } else { "ended" };
            return Err(line.reject(&format!("0, since the game {ending} in round {}", game.rounds())));
        }
        if is_among_moves && line.labels() != model.labels() {
            return Err(line.reject(&like(model)));
        }
        let round = i64::from(game.rounds()) + i64::from(model.round != Some(0));
        if line.round.is_some_and(|stated| stated != round) {
            return Err(line.reject(&format!("round {round}, since a game is read whole and in order")));
        }
        let piece = number.and_then(|number| Piece::from_number(number.try_into().ok()?));
        let piece =
            piece.ok_or_else(|| line.reject("a round with a piece, from 1 to 7 or as its letter, or the closing 0"))?;
        (self.dealt, self.last) = (Some(piece), line.number);
        match whole_move {
            Some(_) if lone_piece(line).is_none() => self.play_fields(piece, line),
            _ => Ok(()),
        }
    }

    fn play_fields(&mut self, piece: Piece, line: &Line) -> Result<(), Error> {
        let value = |place: usize, name: &str| {
            line.fields[place].integer().ok_or_else(|| line.reject(&format!("a whole number for the {name}")))
        };
        let (rotation, column) = (value(self.pattern.rotation, "rotation")?, value(self.pattern.column, "column")?);
        self.play(piece, line, &format!("{rotation} {column}"));
        Ok(())
    }

    fn play(&mut self, piece: Piece, line: &Line, reply: &str) {
        (self.dealt, self.last) = (None, line.number);
        let reply = reply.trim().as_bytes();
        match parse_reply(piece, &reply[..reply.len().min(LONGEST_REPLY)]) {
            Ok(placement) => {
                // A list typed as "1 2 3" would also read as moves, but it has no such numbers.
                self.game.is_no_list |= placement.rotation() == 0 || placement.column() > 7;
                self.game.record.push(placement);
            }
            Err(fault) => self.game.record.fault = Some(fault),
        }
    }
}

//! Implements the judge's side of the Tetris protocol: it sends pieces to a bot, and reads and
//! checks the replies.

use super::super::input::error::quote;
use super::game::Game;
use super::piece::{Piece, Placement};
use std::fmt;
use std::io::{self, BufRead, Write};

/// A reply that reaches this many bytes is rejected without waiting for the end of its line.
pub const LONGEST_REPLY: usize = 4096;

/// Connects the judge to a bot.
pub trait Bot {
    /// Sends a line to the bot. A failed write is ignored, so that the verdict depends only on the
    /// bot's output and not on when the bot closed its input.
    fn send(&mut self, line: &[u8]);
    /// Returns the bot's output. A read error means that the judge must stop waiting, for example
    /// because time ran out.
    fn output(&mut self) -> &mut dyn BufRead;
}

/// Talks over a pair of streams to a bot that another program has started.
pub struct Streams<R, W> {
    pub from_bot: R,
    pub to_bot: W,
}

impl<R: BufRead, W: Write> Bot for Streams<R, W> {
    fn send(&mut self, line: &[u8]) {
        let _ = self.to_bot.write_all(line).and_then(|()| self.to_bot.flush());
    }

    fn output(&mut self) -> &mut dyn BufRead {
        &mut self.from_bot
    }
}

/// Describes how a bot broke the protocol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The bot replied with `text`, which is not a legal move for `piece`.
    BadReply { piece: Piece, text: Vec<u8>, cause: String },
    /// The bot's output ended, or time ran out, before it replied to `piece`. `text` holds the
    /// unfinished line, if any.
    NoReply { piece: Piece, text: Vec<u8> },
    /// The bot wrote `text` after the game had ended.
    ExtraOutput { text: Vec<u8> },
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Fault::BadReply { piece, text, cause } => {
                write!(f, "piece {} got the reply {}: {}", piece.number(), quote(text), cause)
            }
            Fault::NoReply { piece, text } if text.is_empty() => {
                write!(f, "piece {} got no reply", piece.number())
            }
            Fault::NoReply { piece, text } => {
                write!(f, "piece {} got only {}, with no end of line", piece.number(), quote(text))
            }
            Fault::ExtraOutput { text } => {
                write!(f, "it wrote {} after the game had ended", quote(text))
            }
        }
    }
}

/// Records a game's moves, the state that they led to, and the fault that cut the game short, if
/// any.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub game: Game,
    pub moves: Vec<Placement>,
    pub fault: Option<Fault>,
}

impl Record {
    /// Plays a game in which `reply` chooses each move. Play stops when `pieces` run out, the game
    /// ends or `reply` fails.
    pub fn play(pieces: &[Piece], mut reply: impl FnMut(&Game, Piece) -> Result<Placement, Fault>) -> Record {
        let mut record = Record::default();
        for &piece in pieces {
            match reply(&record.game, piece) {
                Ok(placement) => record.push(placement),
                Err(fault) => record.fault = Some(fault),
            }
            if record.game.is_over() || record.fault.is_some() {
                break;
            }
        }
        record
    }

    /// Plays and records a move. Does nothing if the game is over.
    pub fn push(&mut self, placement: Placement) {
        if self.game.play(placement).is_ok() {
            self.moves.push(placement);
        }
    }

    /// Describes the fault and the round in which it happened, or returns `None` if there was no
    /// fault.
    pub fn complaint(&self) -> Option<String> {
        self.fault.as_ref().map(|fault| match fault {
            Fault::ExtraOutput { .. } => fault.to_string(),
            _ => format!("in round {}, {}", self.game.rounds() + 1, fault),
        })
    }
}

/// Plays one game against `bot`, and sends the closing 0.
pub fn referee(pieces: &[Piece], bot: &mut dyn Bot) -> Record {
    let record = Record::play(pieces, |_, piece| ask(bot, piece));
    bot.send(b"0\n");
    record
}

/// Sends one piece to `bot`, and reads its move.
pub fn ask(bot: &mut dyn Bot, piece: Piece) -> Result<Placement, Fault> {
    bot.send(&[b'0' + piece.number(), b'\n']);
    let mut text = Vec::new();
    match read_reply(bot.output(), &mut text) {
        Ok(whole) if whole || two_numbers(&text).is_some() => parse_reply(piece, &text),
        _ => Err(Fault::NoReply { piece, text }),
    }
}

/// Waits for the bot's output to end, and records a fault if the bot writes anything more. Does
/// nothing if the game already has a fault.
pub fn expect_silence(record: &mut Record, bot: &mut dyn Bot) {
    if record.fault.is_some() {
        return;
    }
    let rest = bot.output().fill_buf().unwrap_or(&[]);
    if let Some(line) = rest.split_inclusive(|&byte| byte == b'\n').next() {
        record.fault = Some(Fault::ExtraOutput { text: line.to_vec() });
    }
}

/// Parses a reply of the form `R C` as a move for `piece`.
pub fn parse_reply(piece: Piece, text: &[u8]) -> Result<Placement, Fault> {
    let bad = |cause: String| Fault::BadReply { piece, text: text.to_vec(), cause };
    let (rotation, column) = two_numbers(text).ok_or_else(|| bad("expected two integers, R and C".to_string()))?;
    Placement::new(piece, rotation, column).map_err(|illegal| bad(illegal.to_string()))
}

pub fn two_numbers(text: &[u8]) -> Option<(i64, i64)> {
    let mut words = std::str::from_utf8(text).ok()?.split_ascii_whitespace();
    let first = words.next()?.parse().ok()?;
    let second = words.next()?.parse().ok()?;
    if words.next().is_some() || text.len() >= LONGEST_REPLY {
        return None;
    }
    Some((first, second))
}

/// Reads a line into `text`, and stops early if the line cannot become a valid reply. Returns
/// `false` if the output ended first.
fn read_reply(output: &mut dyn BufRead, text: &mut Vec<u8>) -> io::Result<bool> {
    loop {
        let ready = output.fill_buf()?;
        if ready.is_empty() {
            return Ok(false);
        }
        let ready = &ready[..ready.len().min(LONGEST_REPLY - text.len())];
        let end = ready.iter().position(|&byte| byte == b'\n');
        let part = &ready[..end.unwrap_or(ready.len())];
        // Stop early only at a byte that `two_numbers` can never accept. Otherwise the verdict
        // could depend on how the line was split between reads.
        let hopeless = part.iter().any(|byte| !byte.is_ascii_whitespace() && !b"0123456789+-".contains(byte));
        text.extend_from_slice(part);
        let used = part.len() + usize::from(end.is_some());
        output.consume(used);
        if end.is_some() || hopeless || text.len() == LONGEST_REPLY {
            return Ok(true);
        }
    }
}

//! Recognises the format in which a log writes its moves, and reads a line in that format.

use super::header::{is_partial_header, restates_the_protocol, Header};
use super::line::{is_value, lines, whole_number, Line};
use super::name::{names_a_move_field, Name};
use crate::notation::piece_lettered;
use crate::problems::input::error::Error;
use crate::problems::tetris::judge::two_numbers;
use crate::problems::tetris::piece::Piece;
use serde_json::{Map, Value};

pub enum Format {
    /// A line such as `6` is followed by one such as `0 3`, just as the judge and the bot sent them.
    Protocol,
    /// The same values stand on one line or between punctuation, as in `6 -> 0 3`.
    Values,
    /// Each value follows its name, as in `piece 6 rot 0 col 3` or a JSON object.
    Pairs,
    Table(Header),
}

/// The meaning of one line.
pub struct Entry {
    pub content: Content,
    /// The line's names and values, for checking its counter and its game.
    pub pairs: Vec<(String, String)>,
}

pub enum Content {
    Move(Piece, Reply),
    /// The line has only a piece, whose reply is on the next line.
    Piece(Piece),
    Reply(Reply),
    /// The line is the 0 with which the judge ends a game.
    Closing,
}

pub struct Reply {
    pub rotation: i64,
    pub column: i64,
}

impl Format {
    /// Returns the format of a log, and the number of the line where its moves start. Returns `None` if the log has
    /// only titles and comments.
    pub fn find(text: &str) -> Result<Option<(Format, u64)>, Error> {
        let mut header: Option<Header> = None;
        // A comment that names the fields in the protocol's order is a header only if the first move fits under it.
        let mut comment: Option<Header> = None;
        for line in lines(text) {
            if let Some(found) = Header::of(line) {
                if restates_the_protocol(line) {
                    comment = Some(found);
                } else {
                    header = Some(found);
                }
                continue;
            }
            if named_pairs(line).is_some_and(|pairs| pairs.iter().any(|(name, _)| names_a_move_field(name))) {
                return Ok(Some((Format::Pairs, line.number)));
            }
            let is_empty = line.words().is_empty();
            let fits_under = |header: &mut Header| header.finds_a_move(line.text) || header.may_be_a_row(line);
            let table = header.take_if(|header| !is_empty || fits_under(header));
            if let Some(header) = table.or_else(|| comment.take_if(fits_under)) {
                return Ok(Some((Format::Table(header), line.number)));
            }
            if !is_empty && !line.is_prose() {
                return Ok(Some((Format::without_names(text, line)?, line.number)));
            }
        }
        Ok(None)
    }

    /// Does the work of `find` for a game that tumble recorded, which may have no moves or start with a bad reply.
    pub fn of_record(text: &str) -> (Format, u64) {
        let first = lines(text).find(|line| !line.words().is_empty() && !line.is_prose());
        (Format::Protocol, first.map_or(u64::MAX, |line| line.number))
    }

    fn without_names(text: &str, first: Line) -> Result<Format, Error> {
        let mut titles = lines(text).take_while(|line| line.number < first.number);
        let width = first.words().len();
        if let Some(title) = titles.find(|&title| is_partial_header(title, width)) {
            return Err(title.refuse("a header with the cells piece, rotation and column, or none"));
        }
        let second = lines(text).find(|line| line.number > first.number && !line.content().is_empty());
        let is_protocol = width == 1 && second.is_some_and(|line| two_numbers(line.content().as_bytes()).is_some());
        Ok(if is_protocol { Format::Protocol } else { Format::Values })
    }

    pub fn has_names(&self) -> bool {
        matches!(self, Format::Pairs | Format::Table(_))
    }

    /// Whether a line holds only blanks, punctuation or a comment.
    pub fn skips(&self, line: Line) -> bool {
        line.words().is_empty() && !matches!(self, Format::Table(header) if header.may_be_a_row(line))
    }

    pub fn entry(&self, line: Line) -> Result<Entry, Error> {
        let is_a_row = matches!(self, Format::Table(header) if header.finds_a_move(line.text));
        if line.words() == ["0"] && !is_a_row {
            return Ok(Entry { content: Content::Closing, pairs: Vec::new() });
        }
        let pairs = match self {
            Format::Protocol | Format::Values => {
                unnamed_pairs(line).ok_or_else(|| line.refuse("a piece, a rotation and a column, and nothing else"))?
            }
            Format::Pairs => named_pairs(line).ok_or_else(|| line.refuse("pairs of a name and a value"))?,
            Format::Table(_) if line.content().is_empty() => {
                return Err(line.reject(
                    "a row or a comment, but this could be either; put the first cell in quotes, or remove the line",
                ));
            }
            Format::Table(header) => {
                let expected = || format!("one cell under each heading of line {}", header.line);
                header.row(line.text).ok_or_else(|| line.refuse(&expected()))?
            }
        };
        let content = content(&pairs).map_err(|expected| line.refuse(&expected))?;
        Ok(Entry { content, pairs })
    }
}

/// Reads a line of bare values, and names them by the protocol's order.
fn unnamed_pairs(line: Line) -> Option<Vec<(String, String)>> {
    let values = line.words();
    let names: &[&str] = match values.len() {
        1 => &["piece"],
        2 => &["rotation", "column"],
        3 => &["piece", "rotation", "column"],
        _ => return None,
    };
    let pairs = names.iter().zip(&values).map(|(name, value)| (name.to_string(), value.to_string()));
    values.iter().all(|word| is_value(word)).then(|| pairs.collect())
}

/// Reads a line as a JSON object, or as names and values in turn. Returns `None` if it is neither.
fn named_pairs(line: Line) -> Option<Vec<(String, String)>> {
    if let Some(pairs) = json_pairs(line.text) {
        return Some(pairs);
    }
    let mut pairs = Vec::new();
    for pair in line.words().chunks(2) {
        let &[name, value] = pair else { return None };
        // A word is a value only after `=`. Otherwise the halves of a longer name, as in "my well col 11", would
        // pass for a pair.
        let is_word = !is_value(value) && value.starts_with(char::is_alphabetic);
        if !name.starts_with(char::is_alphabetic) || (is_word && line.between(name, value) != "=") {
            return None;
        }
        pairs.push((name.to_string(), value.to_string()));
    }
    Some(pairs)
}

fn json_pairs(text: &str) -> Option<Vec<(String, String)>> {
    let text = Some(text.trim_end_matches([' ', ','])).filter(|text| text.trim_start().starts_with('{'))?;
    let object: Map<String, Value> = serde_json::from_str(text).ok()?;
    let plain = |value: Value| value.as_str().map_or(value.to_string(), String::from);
    Some(object.into_iter().map(|(name, value)| (name, plain(value))).collect())
}

/// Finds the piece and the reply among a line's pairs. An error says what was expected instead.
fn content(pairs: &[(String, String)]) -> Result<Content, String> {
    let piece = only_value(pairs, Name::Piece, "piece")?;
    let rotation = only_value(pairs, Name::Rotation, "rotation")?;
    let column = only_value(pairs, Name::Column, "column")?;
    let reply = || -> Result<Reply, String> {
        let rotation = rotation.and_then(whole_number).ok_or("a whole number for the rotation")?;
        let column = column.and_then(whole_number).ok_or("a whole number for the column")?;
        Ok(Reply { rotation, column })
    };
    let has_reply = rotation.is_some() || column.is_some();
    Ok(match piece {
        None => Content::Reply(reply()?),
        Some(piece) if has_reply => Content::Move(read_piece(piece)?, reply()?),
        Some(piece) if whole_number(piece) == Some(0) => Content::Closing,
        Some(piece) => Content::Piece(read_piece(piece)?),
    })
}

fn only_value<'a>(pairs: &'a [(String, String)], wanted: Name, what: &str) -> Result<Option<&'a str>, String> {
    let mut found = pairs.iter().filter(|(name, _)| Name::of(name) == Some(wanted));
    match (found.next(), found.next()) {
        (Some((first, _)), Some((second, _))) => Err(format!("one {what}, not both {first:?} and {second:?}")),
        (only, _) => Ok(only.map(|(_, value)| value.as_str())),
    }
}

fn read_piece(word: &str) -> Result<Piece, &'static str> {
    let numbered = || Piece::from_number(whole_number(word)?.try_into().ok()?);
    piece_lettered(word).or_else(numbered).ok_or("a piece, from 1 to 7 or as its letter")
}

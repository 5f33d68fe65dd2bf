//! The values in a log's lines, each with the word that stands before it or above it in a header.

use crate::problems::input::error::{quote, Error, Place};
use crate::typed::piece_lettered;

/// Twenty for each round of a game. Comments and blank lines do not count.
const MOST_LINES: usize = 200_000;
/// No move takes this many, so the rest of a longer line need not be looked at.
const MOST_WORDS: usize = 64;

/// What a value is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Piece,
    Rotation,
    Column,
    Round,
    /// Something that the moves imply, or that is not about them.
    Aside,
}

pub const MOVE: [Role; 3] = [Role::Piece, Role::Rotation, Role::Column];

pub fn role_named(word: &str) -> Option<Role> {
    match word.to_ascii_lowercase().as_str() {
        "p" | "piece" | "tile" | "shape" => Some(Role::Piece),
        "r" | "rot" | "rotation" | "rotate" | "orientation" => Some(Role::Rotation),
        "c" | "col" | "column" | "x" => Some(Role::Column),
        "round" => Some(Role::Round),
        "turn" | "step" | "game" | "seed" | "score" | "points" | "lines" | "height" => Some(Role::Aside),
        _ => None,
    }
}

/// A number or a piece's letter.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Empty if it has none.
    pub label: &'a str,
    /// Empty for a cell that should hold a part of the move, and does not.
    pub text: &'a str,
}

impl Field<'_> {
    pub fn role(self) -> Option<Role> {
        role_named(self.label)
    }

    /// A whole number, perhaps as a spreadsheet or a numbered list writes it.
    pub fn integer(self) -> Option<i64> {
        let (whole, fraction) = self.text.split_once('.').unwrap_or((self.text, ""));
        whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
    }

    pub fn piece_number(self) -> Option<i64> {
        self.integer().or_else(|| Some(piece_lettered(self.text)?.number().into()))
    }

    /// Whether it is a letter that also stands in prose, as in "I play" and "0.2 s".
    pub fn may_be_word(self) -> bool {
        piece_lettered(self.text).is_some() && (self.text == "I" || self.text.chars().all(char::is_lowercase))
    }

    pub fn is_fraction(self) -> bool {
        is_number(self.text) && self.integer().is_none()
    }
}

fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok() && word.contains(|c: char| c.is_ascii_digit())
}

pub fn is_value(word: &str) -> bool {
    is_number(word) || piece_lettered(word).is_some()
}

pub fn words(text: &str) -> Vec<&str> {
    let separates = |c: char| !c.is_alphanumeric() && !"+-._'\u{2212}\u{2013}".contains(c);
    // A dash before a number is its sign, and one after it is the shaft of an arrow.
    let words = text.split(separates).map(|word| word.trim_end_matches('-').trim_matches('\''));
    words.filter(|word| word.contains(char::is_alphanumeric)).take(MOST_WORDS).collect()
}

pub fn uncommented(line: &str) -> &str {
    ["#", "//"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line))
}

/// The values in a text. `label` is that of a value which comes first.
fn fields<'a>(text: &'a str, mut label: &'a str) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    for word in words(text) {
        if is_value(word) {
            fields.push(Field { label: std::mem::take(&mut label), text: word });
        } else {
            label = word;
        }
    }
    fields
}

/// A line's cells. Without a delimiter, each word is one.
fn cells(line: &str, delimiter: Option<char>) -> Vec<&str> {
    let Some(delimiter) = delimiter else { return words(line) };
    let mut is_quoted = false;
    let ends_cell = |c: char| {
        is_quoted ^= c == '"';
        c == delimiter && !is_quoted
    };
    line.split(ends_cell).take(MOST_WORDS).collect()
}

/// The names of a table's columns.
struct Header<'a> {
    delimiter: Option<char>,
    labels: Vec<&'a str>,
}

impl<'a> Header<'a> {
    /// A line without numbers that names the parts of a move, starts with the piece, or has one word a cell.
    fn of(line: &'a str) -> Option<Header<'a>> {
        let words = words(line);
        if words.len() < 2 || words.iter().any(|word| is_number(word)) {
            return None;
        }
        let delimiter = ['\t', ';', '|', ','].into_iter().find(|&delimiter| line.contains(delimiter));
        let first_word = |cell| self::words(cell).first().copied().unwrap_or("");
        let labels: Vec<_> = cells(line, delimiter).into_iter().map(first_word).collect();
        let named = labels.iter().filter(|label| role_named(label).is_some_and(|role| MOVE.contains(&role))).count();
        let is_terse = delimiter.is_some() && labels.iter().filter(|label| !label.is_empty()).eq(&words);
        // A sentence may happen to have as many words as a row, and to mention the column and the rotation.
        let needed = if delimiter.is_none() && words.len() > 3 { 3 } else { 2 };
        (named >= needed || role_named(words[0]) == Some(Role::Piece) || is_terse)
            .then_some(Header { delimiter, labels })
    }

    /// None unless the line is a row of this table.
    fn row(&self, line: &'a str) -> Option<Vec<Field<'a>>> {
        let (cells, words) = (cells(line, self.delimiter), words(line));
        let values = words.iter().filter(|word| is_value(word)).count();
        let fits = cells.get(self.labels.len()..)?.iter().all(|cell| fields(cell, "").is_empty());
        if !fits || values < words.len().clamp(1, 2) {
            return None;
        }
        let mut row = Vec::new();
        for (cell, &label) in cells.into_iter().zip(&self.labels) {
            let found = fields(uncommented(cell), label);
            if found.is_empty() && role_named(label).is_some_and(|role| MOVE.contains(&role)) {
                row.push(Field { label, text: "" });
            }
            row.extend(found);
        }
        Some(row)
    }
}

pub struct Line<'a> {
    pub number: u64,
    /// With its comment, if it has one.
    pub text: &'a str,
    /// The values that may be part of a move.
    pub fields: Vec<Field<'a>>,
    /// The round that it says it is.
    pub round: Option<i64>,
    /// Whether it has words and no values at all.
    pub is_prose: bool,
}

impl<'a> Line<'a> {
    fn new(number: u64, text: &'a str, mut fields: Vec<Field<'a>>) -> Line<'a> {
        let is_prose = fields.is_empty() && !words(uncommented(text)).is_empty();
        let round = fields.iter().find(|field| field.role() == Some(Role::Round)).and_then(|field| field.integer());
        fields.retain(|field| field.role().is_none_or(|role| MOVE.contains(&role)));
        let mut named: Vec<_> = fields.iter().copied().filter(|field| field.role().is_some()).collect();
        named.sort_by_key(|field| field.role());
        // Whatever else is there, such a move is clear.
        let is_clear = named.iter().filter_map(|field| field.role()).eq(MOVE);
        Line { number, text, fields: if is_clear { named } else { fields }, round, is_prose }
    }

    /// What the lines of one kind have in common.
    pub fn labels(&self) -> Vec<&'a str> {
        self.fields.iter().map(|field| field.label).collect()
    }

    pub fn reject(&self, expected: &str) -> Error {
        reject(self.number, self.text, expected)
    }
}

pub fn reject(line: u64, text: &str, expected: &str) -> Error {
    let column = text.chars().take_while(|c| c.is_whitespace()).count() as u64 + 1;
    Error::Input { place: Place { line, column }, found: quote(text.trim().as_bytes()), expected: expected.into() }
}

/// The lines that are neither blank nor `#` comments. A header counts for the rows under it, unless `is_signed`.
pub fn lines(text: &str, is_signed: bool) -> Result<Vec<Line<'_>>, Error> {
    let (mut lines, mut header, mut has_begun) = (Vec::new(), None::<Header>, false);
    for (number, text) in (1..).zip(text.lines()) {
        let (content, comment) = (uncommented(text), text.trim_start().strip_prefix('#'));
        // A row may start with a spreadsheet's error, such as `#REF!`.
        let may_be_row = comment.is_none_or(|comment| comment.starts_with(char::is_alphabetic));
        let row = header
            .as_ref()
            .filter(|_| may_be_row)
            .and_then(|header| header.row(content).or_else(|| header.row(text).filter(|_| header.delimiter.is_some())));
        // NumPy writes its header as a comment.
        let may_be_header = !is_signed && row.is_none() && (comment.is_none() || header.is_none() && !has_begun);
        if let Some(found) = may_be_header.then(|| Header::of(text)).flatten() {
            header = Some(found);
        }
        if row.is_none() && (comment.is_some() || text.trim().is_empty()) {
            continue;
        }
        if lines.len() == MOST_LINES {
            return Err(reject(number, text, &format!("at most {MOST_LINES} lines that are not comments")));
        }
        let line = Line::new(number, text, row.unwrap_or_else(|| fields(content, "")));
        has_begun |= line.fields.len() > 1;
        lines.push(line);
    }
    Ok(lines)
}

//! A log's lines, each with its values, whether it names them itself or stands under a header.

use super::field::{fields, is_number, is_value, uncommented, words, Field, Label, Role, MOST_WORDS, MOVE};
use crate::problems::input::error::{quote, Error, Place};

/// Twenty for each round of a game. Comments and blank lines do not count.
const MOST_LINES: usize = 200_000;
/// What ends every doubt about a log.
const REMEDY: &str = "print just the piece, rotation and column of each move of one game, \
                      as in \"piece 6 rot 0 col 3\", or record the game with --record-dir";

pub struct Line<'a> {
    pub number: u64,
    /// With its comment, if it has one.
    pub text: &'a str,
    /// The values that may be part of a move.
    pub fields: Vec<Field<'a>>,
    /// The rest of its values.
    pub others: Vec<Field<'a>>,
}

impl<'a> Line<'a> {
    fn new(number: u64, text: &'a str, values: Vec<Field<'a>>) -> Line<'a> {
        let (mut named, others): (Vec<Field>, _) = values.iter().partition(|field| field.label.is_in_move());
        named.sort_by_key(|field| field.role());
        if named.iter().filter_map(|field| field.role()).eq(MOVE) {
            return Line { number, text, fields: named, others };
        }
        let (fields, others) = values.iter().partition(|field| field.role().is_none_or(Role::is_in_move));
        Line { number, text, fields, others }
    }

    /// What the lines of one kind have in common.
    pub fn labels(&self) -> Vec<&'a str> {
        self.fields.iter().map(|field| field.label.word).collect()
    }

    /// Its text, without a comment.
    pub fn content(&self) -> &'a str {
        uncommented(self.text).trim()
    }

    /// Whether it has words and no values at all.
    pub fn is_prose(&self) -> bool {
        self.fields.is_empty() && self.others.is_empty() && !words(self.content()).is_empty()
    }

    /// The number, if the line holds a piece and nothing else.
    pub fn lone_piece(&self) -> Option<i64> {
        let mut values = self.fields.iter().filter(|field| !field.text.is_empty() && !field.is_fraction());
        match (values.next(), values.next()) {
            (Some(field), None) if matches!(field.role(), None | Some(Role::Piece)) => field.piece_number(),
            _ => None,
        }
    }

    pub fn reject(&self, expected: &str) -> Error {
        reject(self.number, self.text, expected)
    }

    /// The error for a line that may be right, but that cannot be read with certainty.
    pub fn doubt(&self, expected: &str) -> Error {
        self.reject(&format!("{expected}; {REMEDY}"))
    }
}

pub fn reject(line: u64, text: &str, expected: &str) -> Error {
    let column = text.chars().take_while(|c| c.is_whitespace()).count() as u64 + 1;
    Error::Input { place: Place { line, column }, found: quote(text.trim().as_bytes()), expected: expected.into() }
}

/// The lines that are neither blank nor `#` comments. A header counts for the rows under it, unless `is_signed`.
pub fn lines(text: &str, is_signed: bool) -> Result<Vec<Line<'_>>, Error> {
    let mut lines = Vec::new();
    let mut header: Option<Header> = None;
    let mut has_begun = false;
    for (number, text) in (1..).zip(text.lines()) {
        let row = header.as_ref().and_then(|header| header.row(text));
        if row.is_none() {
            let is_comment = text.trim_start().starts_with('#');
            // NumPy writes its header as a comment.
            let may_be_header = !is_comment || (header.is_none() && !has_begun);
            if may_be_header && !is_signed {
                header = Header::of(text).or(header);
            }
            if is_comment || text.trim().is_empty() {
                continue;
            }
        }
        if lines.len() == MOST_LINES {
            return Err(reject(number, text, &format!("at most {MOST_LINES} lines that are not comments")));
        }
        let values = row.unwrap_or_else(|| fields(uncommented(text), Label::default()));
        let line = Line::new(number, text, values);
        has_begun |= line.fields.len() > 1;
        lines.push(line);
    }
    Ok(lines)
}

/// The names of a table's columns.
struct Header<'a> {
    delimiter: Option<char>,
    labels: Vec<Label<'a>>,
}

impl<'a> Header<'a> {
    /// A line without numbers that names the parts of a move, starts with the piece, or has one word a cell.
    fn of(line: &'a str) -> Option<Header<'a>> {
        let words = words(line);
        if words.len() < 2 || words.iter().any(|word| is_number(word)) {
            return None;
        }
        let delimiter = ['\t', ';', '|', ','].into_iter().find(|&delimiter| line.contains(delimiter));
        let labels: Vec<_> = cells(line, delimiter).into_iter().map(Label::of_heading).collect();

        // A sentence may happen to have as many words as a row, and to mention the column and the rotation.
        let needed = if delimiter.is_none() && words.len() > 3 { 3 } else { 2 };
        let names_a_move = labels.iter().filter(|label| label.is_in_move()).count() >= needed;
        let starts_with_piece = Role::named(words[0]) == Some(Role::Piece);
        let is_terse = delimiter.is_some() && labels.iter().all(|label| !label.is_in_phrase);
        if names_a_move || starts_with_piece || is_terse {
            return Some(Header { delimiter, labels });
        }
        None
    }

    /// None unless the line is a row of this table.
    fn row(&self, line: &'a str) -> Option<Vec<Field<'a>>> {
        // A `#` in a cell may start a spreadsheet's error, such as `#REF!`, and not a comment.
        if line.trim_start().strip_prefix('#').is_some_and(|rest| !rest.starts_with(char::is_alphabetic)) {
            return None;
        }
        match self.values(uncommented(line)) {
            None if self.delimiter.is_some() => self.values(line),
            row => row,
        }
    }

    /// None unless `text` has a cell under each heading, and enough values not to be prose.
    fn values(&self, text: &'a str) -> Option<Vec<Field<'a>>> {
        let words = words(text);
        if words.iter().filter(|word| is_value(word)).count() < words.len().clamp(1, 2) {
            return None;
        }
        let cells = cells(text, self.delimiter);
        let beyond = cells.get(self.labels.len()..)?;
        if beyond.iter().any(|cell| !fields(cell, Label::default()).is_empty()) {
            return None;
        }
        let mut row = Vec::new();
        for (cell, &label) in cells.into_iter().zip(&self.labels) {
            let found = fields(uncommented(cell), label);
            if found.is_empty() && label.is_in_move() {
                row.push(Field { label, text: "" });
            }
            row.extend(found);
        }
        Some(row)
    }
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

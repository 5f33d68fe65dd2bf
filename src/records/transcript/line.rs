//! Splits a log into lines, and a line into words and values.

use super::name::names_a_move_field;
use crate::notation::piece_lettered;
use crate::problems::input::error::{quote, Error, Place};
use crate::problems::tetris::piece::{Piece, Placement, COLUMNS};
use std::iter;

pub const HINT: &str = "print one line for each move of one game, as in \"piece 6 rot 0 col 3\", \
                          and start any other line with #";

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: u64,
    /// The whole line, including any comment.
    pub text: &'a str,
}

/// Returns the lines of a text that are not blank, with their numbers.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut rest = text;
    let mut number = 0;
    iter::from_fn(move || {
        // A run of blank lines is skipped in one step, which is many times quicker than splitting it into lines.
        let first_visible = rest.bytes().position(|byte| !byte.is_ascii_whitespace())?;
        let (blank_lines, from_line) = rest.split_at(rest[..first_visible].rfind('\n').map_or(0, |end| end + 1));
        number += 1 + blank_lines.bytes().filter(|&byte| byte == b'\n').count() as u64;
        let (text, after) = from_line.split_once('\n').unwrap_or((from_line, ""));
        rest = after;
        Some(Line { number, text })
    })
}

impl<'a> Line<'a> {
    /// Returns the line's text without its comment.
    pub fn content(self) -> &'a str {
        uncommented(self.text).trim()
    }

    pub fn words(self) -> Vec<&'a str> {
        words(self.content())
    }

    /// Returns the text between two of the line's [words](Line::words).
    pub fn between(self, first: &str, second: &str) -> &'a str {
        let offset = |word: &str| word.as_ptr().addr() - self.text.as_ptr().addr();
        &self.text[offset(first) + first.len()..offset(second)]
    }

    /// Whether the line can be a title or a remark. The test is strict, because a damaged move that passed it would be
    /// skipped.
    pub fn is_prose(self) -> bool {
        let words = self.words();
        let fits_a_move = |word: &str| whole_number(word).is_some_and(|number| (0..COLUMNS as i64).contains(&number));
        let is_mostly_a_move = 2 * words.iter().filter(|word| fits_a_move(word)).count() > words.len();
        let gives_a_field = words.windows(2).any(|pair| names_a_move_field(pair[0]) && is_value(pair[1]));
        let holds_a_move = words.windows(3).any(|three| move_in(three).is_some());
        !words.iter().all(|word| is_value(word)) && !is_mostly_a_move && !gives_a_field && !holds_a_move
    }

    pub fn reject(self, expected: &str) -> Error {
        let column = self.text.chars().take_while(|c| c.is_whitespace()).count() as u64 + 1;
        let place = Place { line: self.number, column };
        Error::Input { place, found: quote(self.text.trim().as_bytes()), expected: expected.into() }
    }

    /// Like `reject`, but also tells the author of a log what to print instead.
    pub fn refuse(self, expected: &str) -> Error {
        self.reject(&format!("{expected}; {HINT}"))
    }
}

/// Returns the legal move that three words make, if any. The piece's number may be joined to earlier text that was
/// printed without a line feed.
fn move_in(words: &[&str]) -> Option<Placement> {
    let number = words[0].trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok();
    let piece = piece_lettered(words[0]).or_else(|| Piece::from_number(number?))?;
    Placement::new(piece, whole_number(words[1])?, whole_number(words[2])?).ok()
}

pub fn uncommented(text: &str) -> &str {
    let starts = ["#", "//"].into_iter().filter_map(|mark| text.find(mark));
    &text[..starts.min().unwrap_or(text.len())]
}

/// Returns the words and values in a text. Other punctuation only separates them.
pub fn words(text: &str) -> Vec<&str> {
    // A dash before a number is its sign, and one after it is part of an arrow such as `->`.
    let separates = |c: char| !c.is_alphanumeric() && !"+-._\u{2212}\u{2013}".contains(c);
    let words = text.split(separates).map(|word| word.trim_end_matches(['-', '.']));
    words.filter(|word| word.contains(char::is_alphanumeric)).collect()
}

/// Parses a whole number, also in the form `3.0` that spreadsheets and NumPy write.
pub fn whole_number(word: &str) -> Option<i64> {
    let number: f64 = word.parse().ok()?;
    (number.fract() == 0.0).then_some(number as i64)
}

pub fn is_number(word: &str) -> bool {
    word.parse().is_ok_and(f64::is_finite)
}

/// Whether a word is a number or a piece's letter.
pub fn is_value(word: &str) -> bool {
    is_number(word) || piece_lettered(word).is_some()
}

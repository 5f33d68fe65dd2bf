//! The values in a log's text, and the words that name them.

use crate::notation::piece_lettered;

/// No move takes this many, so the rest of a longer line need not be looked at.
pub const MOST_WORDS: usize = 64;

/// What a value is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Piece,
    Rotation,
    Column,
    /// The number of the round.
    Counter,
    /// Which game this is.
    Game,
    /// Something that the moves imply.
    Aside,
}

pub const MOVE: [Role; 3] = [Role::Piece, Role::Rotation, Role::Column];

impl Role {
    pub fn named(word: &str) -> Option<Role> {
        match word.to_ascii_lowercase().as_str() {
            "p" | "piece" | "tile" | "shape" => Some(Role::Piece),
            "r" | "rot" | "rotation" | "rotate" | "orientation" => Some(Role::Rotation),
            "c" | "col" | "column" | "x" => Some(Role::Column),
            "round" | "turn" | "step" => Some(Role::Counter),
            "game" | "seed" => Some(Role::Game),
            "score" | "points" | "lines" | "height" => Some(Role::Aside),
            _ => None,
        }
    }

    pub fn is_in_move(self) -> bool {
        MOVE.contains(&self)
    }
}

/// The last word before a value, or the first of the heading above it.
#[derive(Clone, Copy, Default)]
pub struct Label<'a> {
    /// Empty if there is none.
    pub word: &'a str,
    /// Whether other words stand with it, as in "well col" and "column height".
    pub is_in_phrase: bool,
}

impl<'a> Label<'a> {
    pub fn of_heading(heading: &'a str) -> Label<'a> {
        let words = words(heading);
        Label { word: words.first().unwrap_or(&""), is_in_phrase: words.len() > 1 }
    }

    pub fn role(self) -> Option<Role> {
        Role::named(self.word)
    }

    pub fn is_in_move(self) -> bool {
        self.role().is_some_and(Role::is_in_move)
    }
}

/// A number or a piece's letter.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub label: Label<'a>,
    /// Empty for a cell that should hold a part of the move, and does not.
    pub text: &'a str,
}

impl Field<'_> {
    pub fn role(self) -> Option<Role> {
        self.label.role()
    }

    /// A whole number, perhaps as a spreadsheet or a numbered list writes it.
    pub fn integer(self) -> Option<i64> {
        let (whole, fraction) = self.text.split_once('.').unwrap_or((self.text, ""));
        if fraction.bytes().any(|digit| digit != b'0') {
            return None;
        }
        whole.parse().ok()
    }

    pub fn piece_number(self) -> Option<i64> {
        match piece_lettered(self.text) {
            Some(piece) => Some(piece.number().into()),
            None => self.integer(),
        }
    }

    pub fn is_letter(self) -> bool {
        piece_lettered(self.text).is_some()
    }

    /// Whether it is a letter that also stands in prose, as in "I play" and "0.2 s".
    pub fn may_be_word(self) -> bool {
        self.is_letter() && (self.text == "I" || self.text.chars().all(char::is_lowercase))
    }

    pub fn is_fraction(self) -> bool {
        is_number(self.text) && self.integer().is_none()
    }
}

pub fn is_number(word: &str) -> bool {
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
    let starts = ["#", "//"].into_iter().filter_map(|mark| line.find(mark));
    &line[..starts.min().unwrap_or(line.len())]
}

/// The values in a text. `label` is that of a value which comes first.
pub fn fields<'a>(text: &'a str, mut label: Label<'a>) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    for word in words(text) {
        if is_value(word) {
            fields.push(Field { label, text: word });
            label = Label::default();
        } else {
            label = Label { word, is_in_phrase: !label.word.is_empty() };
        }
    }
    fields
}

//! Lines and numbers, in constant memory.

use super::chars::Chars;
use super::error::{quote, Error, Place};
use std::io::BufRead;
use std::ops::RangeInclusive;

/// How closely a text must follow the statement's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// To the byte and within the statement's limits, as a problem setter requires.
    Exact,
    /// With any spacing, line ends and blank lines, but one item a line and nothing after the end.
    Typed,
    /// Any layout, and anything after the end: for judges' data, which we have never seen.
    Trusted,
}

/// No number needs more characters, so an endless word is refused at once.
const LONGEST_WORD: usize = 64;

pub struct Reader<R> {
    chars: Chars<R>,
    layout: Layout,
    /// The next character, once it has been read; then `Some(None)` is the end of the input.
    ahead: Option<Option<char>>,
    after_return: bool,
    place: Place,
    /// The last word read, and where it began.
    word: String,
    word_place: Place,
}

fn ends_line(c: char) -> bool {
    c == '\n' || c == '\r'
}

/// The byte-order mark and the zero-width space, which editors hide.
fn is_invisible(c: char) -> bool {
    c == '\u{feff}' || c == '\u{200b}'
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

impl<R: BufRead> Reader<R> {
    pub fn new(source: R, layout: Layout) -> Reader<R> {
        let place = Place { line: 1, column: 1 };
        let chars = Chars::new(source);
        Reader { chars, layout, ahead: None, after_return: false, place, word: String::new(), word_place: place }
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Where the next character stands.
    pub fn place(&self) -> Place {
        self.place
    }

    /// Moves to the first word of the next line that has one. False at the end of the input.
    pub fn next_line(&mut self) -> Result<bool, Error> {
        while self.layout != Layout::Exact && self.take_if(is_blank)?.is_some() {}
        Ok(self.peek()?.is_some())
    }

    /// Moves over the gap between two words of a line, where the format has `spaces` spaces.
    pub fn gap(&mut self, spaces: usize) -> Result<(), Error> {
        let layout = self.layout;
        if layout != Layout::Exact {
            while self.take_if(|c| is_blank(c) && (layout == Layout::Trusted || !ends_line(c)))?.is_some() {}
        } else if spaces > 0 && self.take_if(|c| c == ' ')?.is_none() {
            return Err(self.unexpected("one space"));
        }
        Ok(())
    }

    /// Reads a whole number. `what` names it in an error.
    pub fn number(&mut self, range: RangeInclusive<u64>, what: &str) -> Result<u64, Error> {
        self.read_word()?;
        let digit = |n: u64, byte: u8| n.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into());
        let padded = self.word.len() > 1 && self.word.starts_with('0');
        let well_formed = (1..LONGEST_WORD).contains(&self.word.len()) && !(padded && self.layout == Layout::Exact);
        match self.word.bytes().try_fold(0, digit) {
            Some(number) if well_formed && range.contains(&number) => Ok(number),
            _ => Err(self.reject(&format!("{} from {} to {}", what, range.start(), range.end()))),
        }
    }

    /// A shortcut after `next_line`: takes a line of exactly two digits and one space, if `parse`
    /// accepts them. Otherwise it takes nothing, and the line must be read the long way.
    #[inline]
    pub fn two_digits<T>(&mut self, parse: impl FnOnce(u8, u8) -> Option<T>) -> Option<T> {
        let first = self.ahead.flatten()?.to_digit(10)? as u8;
        let parsed = match *self.chars.ready() {
            [b' ', second @ b'0'..=b'9', b'\n', ..] => parse(first, second - b'0')?,
            _ => return None,
        };
        self.chars.skip(3);
        self.ahead = None;
        self.after_return = false;
        self.place = Place { line: self.place.line + 1, column: 1 };
        Some(parsed)
    }

    /// Checks that nothing else is on the line, and reads no further than its end.
    pub fn end_line(&mut self) -> Result<(), Error> {
        let ended = match self.layout {
            Layout::Trusted => true,
            Layout::Exact => self.take_if(|c| c == '\n')?.is_some(),
            Layout::Typed => {
                self.gap(0)?;
                self.peek()?.map_or(true, ends_line)
            }
        };
        match self.layout {
            _ if ended => Ok(()),
            Layout::Exact => Err(self.unexpected("a line feed")),
            _ => Err(self.unexpected("the end of the line")),
        }
    }

    /// Checks that nothing follows `last`, the final item.
    pub fn end_input(&mut self, last: &str) -> Result<(), Error> {
        if self.layout != Layout::Trusted && self.next_line()? {
            return Err(self.unexpected(&format!("nothing after {}", last)));
        }
        Ok(())
    }

    /// Reads the next character if it is `wanted`.
    #[inline]
    pub fn take_if(&mut self, wanted: impl Fn(char) -> bool) -> Result<Option<char>, Error> {
        let taken = self.peek()?.filter(|&c| wanted(c));
        if let Some(c) = taken {
            if !ends_line(c) {
                self.place.column += u64::from(!is_invisible(c));
            } else if c == '\r' || !self.after_return {
                self.place = Place { line: self.place.line + 1, column: 1 };
            }
            self.after_return = c == '\r';
            self.ahead = None;
        }
        Ok(taken)
    }

    /// Reads up to `most` characters of the line.
    pub fn rest_of_line(&mut self, most: usize) -> Result<String, Error> {
        self.word_place = self.place;
        self.word.clear();
        for _ in 0..most {
            match self.take_if(|c| !ends_line(c))? {
                Some(c) => self.word.push(if is_blank(c) { ' ' } else { c }),
                None => break,
            }
        }
        Ok(self.word.trim().to_string())
    }

    /// The error for a text that goes on with something other than `expected`.
    pub fn unexpected(&mut self, expected: &str) -> Error {
        match self.read_word() {
            Ok(()) => self.reject(expected),
            Err(error) => error,
        }
    }

    /// The error for the word just read, which is not `expected`.
    pub fn reject(&self, expected: &str) -> Error {
        let found = match self.ahead.flatten() {
            _ if !self.word.is_empty() => quote(self.word.as_bytes()),
            None => "the end of the input".to_string(),
            Some('\n') => "the end of the line".to_string(),
            Some('\r') if self.layout != Layout::Exact => "the end of the line".to_string(),
            Some('\r') => "a carriage return".to_string(),
            Some('\u{feff}') => "a byte-order mark".to_string(),
            Some(' ') => "a space".to_string(),
            Some(c) => format!("the blank U+{:04X}", u32::from(c)),
        };
        Error::Input { place: self.word_place, found, expected: expected.to_string() }
    }

    fn read_word(&mut self) -> Result<(), Error> {
        self.word_place = self.place;
        self.word.clear();
        // A judge's file may run straight on, for instance into DOS's end-of-file character.
        let trusted = self.layout == Layout::Trusted;
        while self.word.len() < LONGEST_WORD {
            match self.take_if(|c| c.is_ascii_digit() || !trusted && !is_blank(c))? {
                Some(c) => self.word.push(c),
                None => break,
            }
        }
        Ok(())
    }

    #[inline]
    fn peek(&mut self) -> Result<Option<char>, Error> {
        if self.ahead.is_none() {
            self.ahead = Some(self.chars.next_char()?);
        }
        Ok(self.ahead.flatten())
    }
}

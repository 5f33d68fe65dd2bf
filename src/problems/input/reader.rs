//! Lines and numbers, from bytes, in constant memory. It never waits for a byte that it does not need.

use super::error::{quote, Error, Place};
use super::symbol::Symbol;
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

/// No number needs more bytes, so an endless word is refused at once.
const LONGEST_WORD: usize = 64;

/// What comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lookahead {
    /// It is still in the source.
    Unread,
    Taken(Symbol),
    /// A terminal would wait again if it were asked twice.
    End,
}

pub struct Reader<R> {
    source: R,
    layout: Layout,
    lookahead: Lookahead,
    after_return: bool,
    place: Place,
    /// The last word read, and where it began.
    word: Vec<u8>,
    word_place: Place,
    /// What stood there instead, if that word is empty.
    instead: Option<Symbol>,
}

impl<R: BufRead> Reader<R> {
    pub fn new(source: R, layout: Layout) -> Reader<R> {
        let place = Place { line: 1, column: 1 };
        let lookahead = Lookahead::Unread;
        Reader {
            source,
            layout,
            lookahead,
            after_return: false,
            place,
            word: Vec::new(),
            word_place: place,
            instead: None,
        }
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Moves to the first word of the next line that has one. False at the end of the input.
    pub fn next_line(&mut self) -> Result<bool, Error> {
        self.skip_blanks(true)?;
        Ok(self.peek()?.is_some())
    }

    /// Moves over the gap between two words of a line, where the format has `spaces` spaces.
    pub fn gap(&mut self, spaces: usize) -> Result<(), Error> {
        if self.layout == Layout::Exact && spaces > 0 && !self.take(b' ')? {
            return Err(self.unexpected("one space"));
        }
        self.skip_blanks(self.layout == Layout::Trusted)
    }

    /// Reads a whole number. `what` names it in an error.
    pub fn number(&mut self, range: RangeInclusive<u64>, what: &str) -> Result<u64, Error> {
        self.read_word()?;
        let digit = |n: u64, &byte: &u8| n.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into());
        let padded = matches!(*self.word, [b'0', _, ..]);
        let well_formed = (1..LONGEST_WORD).contains(&self.word.len()) && !(padded && self.layout == Layout::Exact);
        match self.word.iter().try_fold(0, digit) {
            Some(number) if well_formed && range.contains(&number) => Ok(number),
            _ => Err(self.reject(&format!("{} from {} to {}", what, range.start(), range.end()))),
        }
    }

    /// A shortcut after `next_line`: takes up to `most` lines of exactly two digits and one space,
    /// while they are in the source's buffer and `accept` takes them. Returns how many it took.
    /// `accept` also sees other bytes in place of digits, as numbers above 9, and must refuse them.
    pub fn digit_pairs(&mut self, most: u64, mut accept: impl FnMut(u8, u8) -> bool) -> Result<u64, Error> {
        if self.lookahead != Lookahead::Unread {
            return Ok(0);
        }
        let ready = self.source.fill_buf()?;
        let mut rest = ready;
        let mut lines = 0;
        while lines < most {
            let (first, second, after) = match rest {
                [first, b' ', second, b'\n', after @ ..] => (first, second, after),
                [first, b' ', second, b'\r', b'\n', after @ ..] if self.layout != Layout::Exact => {
                    (first, second, after)
                }
                _ => break,
            };
            if !accept(first.wrapping_sub(b'0'), second.wrapping_sub(b'0')) {
                break;
            }
            rest = after;
            lines += 1;
        }
        if lines > 0 {
            let used = ready.len() - rest.len();
            self.source.consume(used);
            self.after_return = false;
            self.place = Place { line: self.place.line + lines, column: 1 };
        }
        Ok(lines)
    }

    /// Checks that nothing else is on the line, and reads no further than its end.
    pub fn end_line(&mut self) -> Result<(), Error> {
        let ended = match self.layout {
            Layout::Trusted => true,
            Layout::Exact => self.take(b'\n')?,
            Layout::Typed => {
                self.skip_blanks(false)?;
                self.peek()?.map_or(true, Symbol::ends_line)
            }
        };
        if ended {
            return Ok(());
        }
        Err(self.unexpected(if self.layout == Layout::Exact { "a line feed" } else { "the end of the line" }))
    }

    /// Checks that nothing follows `last`, the final item.
    pub fn end_input(&mut self, last: &str) -> Result<(), Error> {
        if self.layout != Layout::Trusted && self.next_line()? {
            return Err(self.unexpected(&format!("nothing after {}", last)));
        }
        Ok(())
    }

    /// Moves over `byte`, which is ASCII, if it comes next.
    pub fn take(&mut self, byte: u8) -> Result<bool, Error> {
        Ok(self.advance_if(|next| next.first() == byte)?.is_some())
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
        let found = match (&*self.word, self.instead.as_ref().map(Symbol::bytes)) {
            ([0xff, 0xfe, ..] | [0xfe, 0xff, ..], _) | ([], Some([0xef, 0xbb, 0xbf])) => {
                "a byte-order mark".to_string()
            }
            ([_, ..], _) => quote(&self.word),
            (_, None) => "the end of the input".to_string(),
            (_, Some(b"\r")) if self.layout == Layout::Exact => "a carriage return".to_string(),
            (_, Some(b"\r" | b"\n")) => "the end of the line".to_string(),
            (_, Some(b" ")) => "a space".to_string(),
            (_, Some(other)) => quote(other),
        };
        Error::Input { place: self.word_place, found, expected: expected.to_string() }
    }

    fn skip_blanks(&mut self, across_lines: bool) -> Result<(), Error> {
        let layout = self.layout;
        let is_gap = |next: Symbol| match layout {
            Layout::Exact => false,
            Layout::Typed => next.is_blank() && (across_lines || !next.ends_line()),
            // With no decoder in front of it, this is what UTF-16 and its mark put between digits.
            Layout::Trusted => next.is_blank() || matches!(next.first(), 0 | 0xfe | 0xff),
        };
        while self.advance_if(is_gap)?.is_some() {}
        Ok(())
    }

    fn read_word(&mut self) -> Result<(), Error> {
        self.word_place = self.place;
        self.word.clear();
        self.instead = self.peek()?;
        // A judge's file may run straight on, for instance into DOS's end-of-file character.
        let trusted = self.layout == Layout::Trusted;
        let belongs = |next: Symbol| if trusted { matches!(next.first(), 0 | b'0'..=b'9') } else { !next.is_blank() };
        while self.word.len() < LONGEST_WORD {
            match self.advance_if(belongs)? {
                Some(symbol) if trusted && symbol.first() == 0 => {}
                Some(symbol) => self.word.extend(symbol.bytes()),
                None => break,
            }
        }
        Ok(())
    }

    #[inline]
    fn advance_if(&mut self, wanted: impl Fn(Symbol) -> bool) -> Result<Option<Symbol>, Error> {
        let taken = self.peek()?.filter(|&next| wanted(next));
        if let Some(symbol) = taken {
            if !symbol.ends_line() {
                self.place.column += u64::from(!symbol.is_invisible());
            } else if symbol.first() == b'\r' || !self.after_return {
                self.place = Place { line: self.place.line + 1, column: 1 };
            }
            self.after_return = symbol.first() == b'\r';
            if self.lookahead == Lookahead::Unread {
                self.source.consume(1);
            }
            self.lookahead = Lookahead::Unread;
        }
        Ok(taken)
    }

    #[inline]
    fn peek(&mut self) -> Result<Option<Symbol>, Error> {
        if self.lookahead == Lookahead::Unread {
            self.lookahead = match self.source.fill_buf()?.first() {
                Some(&byte) if byte.is_ascii() => return Ok(Some(Symbol::ascii(byte))),
                Some(&byte) => Lookahead::Taken(Symbol::take(byte, &mut self.source)?),
                None => Lookahead::End,
            };
        }
        Ok(if let Lookahead::Taken(symbol) = self.lookahead { Some(symbol) } else { None })
    }
}

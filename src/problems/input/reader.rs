//! Reads lines and numbers from a stream of bytes, in constant memory. The reader never waits for a
//! byte that it does not need, so it also suits an interactive protocol.

use super::error::{quote, Error, Place};
use super::symbol::Symbol;
use std::io::BufRead;
use std::ops::RangeInclusive;

/// Says how closely a text must follow the statement's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// The text must match the format byte for byte, as a problem setter requires of test data.
    Exact,
    /// The text may have any spacing, line ends and blank lines, as when a person types it. Each
    /// item must still be on its own line, and nothing may follow the last.
    Typed,
    /// The text may have any white space between its numbers, and anything after the last.
    /// Submissions use this, because we have never seen the online judges' data.
    Trusted,
}

/// A word of this many bytes cannot be a valid number. Reading stops there, so an endless word is
/// rejected at once.
const LONGEST_WORD: usize = 64;

/// Records what the reader has already taken from its source in order to peek at the next symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lookahead {
    /// Nothing has been taken, and the next symbol is still in the source.
    Unread,
    /// This non-ASCII symbol had to be taken from the source to be seen whole.
    Taken(Symbol),
    /// The source has ended. This is remembered because a terminal that is read again would wait
    /// for more input.
    End,
}

/// Reads the words of a text, and tracks their line and column for error messages.
pub struct Reader<R> {
    source: R,
    layout: Layout,
    lookahead: Lookahead,
    after_return: bool,
    place: Place,
    /// Holds the last word read, which began at `word_place`.
    word: Vec<u8>,
    word_place: Place,
    /// Holds the symbol that was found where a word was expected, for the error message when `word`
    /// is empty.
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

    /// Skips white space and blank lines, as far as the layout allows. Returns `false` at the end
    /// of the input.
    pub fn next_line(&mut self) -> Result<bool, Error> {
        self.skip_blanks(true)?;
        Ok(self.peek()?.is_some())
    }

    /// Skips the gap between two words of a line. `spaces` is the number of spaces, 0 or 1, that
    /// the exact format has there.
    pub fn gap(&mut self, spaces: usize) -> Result<(), Error> {
        if self.layout == Layout::Exact && spaces > 0 && !self.take(b' ')? {
            return Err(self.unexpected("one space"));
        }
        self.skip_blanks(self.layout == Layout::Trusted)
    }

    /// Reads a whole number that must be in `range`. `what` describes the number in the error
    /// message.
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

    /// Reads up to `most` lines that each hold two digits with one space between them, and returns
    /// how many it read. This is a fast path for use after `next_line`.
    ///
    /// Reading stops at the end of the source's buffer, at a line of any other form, or when
    /// `accept` rejects a pair. A byte that is not a digit reaches `accept` as a number above 9,
    /// which `accept` must reject.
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

    /// Checks that nothing else is on the current line, without reading past the line's end.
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

    /// Checks that the input ends here. `last` describes the final item in the error message.
    pub fn end_input(&mut self, last: &str) -> Result<(), Error> {
        if self.layout != Layout::Trusted && self.next_line()? {
            return Err(self.unexpected(&format!("nothing after {}", last)));
        }
        Ok(())
    }

    /// Consumes the ASCII character `byte` if it comes next, and returns whether it did.
    pub fn take(&mut self, byte: u8) -> Result<bool, Error> {
        Ok(self.advance_if(|next| next.first() == byte)?.is_some())
    }

    /// Reads the next word, and returns an error that says it was found in place of `expected`.
    pub fn unexpected(&mut self, expected: &str) -> Error {
        match self.read_word() {
            Ok(()) => self.reject(expected),
            Err(error) => error,
        }
    }

    /// Returns an error that says the word just read was found in place of `expected`.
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
            // A submission does not decode its input. Skipping zero bytes and the bytes of a
            // byte-order mark lets it read UTF-16 as well.
            Layout::Trusted => next.is_blank() || matches!(next.first(), 0 | 0xfe | 0xff),
        };
        while self.advance_if(is_gap)?.is_some() {}
        Ok(())
    }

    fn read_word(&mut self) -> Result<(), Error> {
        self.word_place = self.place;
        self.word.clear();
        self.instead = self.peek()?;
        // In trusted input a word ends at the first byte that is not a digit, because a judge's
        // file may have junk right after a number, such as DOS's end-of-file character.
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

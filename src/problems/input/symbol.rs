//! Splits input into characters without requiring it to be valid UTF-8.

use std::io::{self, BufRead};

/// Holds one character of the input, as a single byte or the bytes of one UTF-8 sequence. The input
/// formats are ASCII, so a longer sequence only needs to be classed as blank or not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Symbol {
    bytes: [u8; 4],
    length: u8,
}

impl Symbol {
    pub fn ascii(byte: u8) -> Symbol {
        Symbol { bytes: [byte, 0, 0, 0], length: 1 }
    }

    /// Consumes one symbol from `source`, whose next byte must be `first`.
    #[cold]
    pub fn take(first: u8, source: &mut impl BufRead) -> io::Result<Symbol> {
        let mut symbol = Symbol::ascii(first);
        source.consume(1);
        while u32::from(symbol.length) < first.leading_ones().min(4) {
            match source.fill_buf()?.first() {
                Some(&byte @ 0x80..=0xbf) => symbol.bytes[usize::from(symbol.length)] = byte,
                _ => break,
            }
            symbol.length += 1;
            source.consume(1);
        }
        Ok(symbol)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }

    pub fn first(self) -> u8 {
        self.bytes[0]
    }

    pub fn ends_line(self) -> bool {
        matches!(self.first(), b'\n' | b'\r')
    }

    /// Returns whether this is a byte-order mark or a zero-width space, which editors do not show.
    pub fn is_invisible(self) -> bool {
        matches!(self.bytes(), [0xef, 0xbb, 0xbf] | [0xe2, 0x80, 0x8b])
    }

    /// Returns whether the symbol separates words. That includes Unicode white space, which text
    /// pasted from a web page often has, the invisible symbols, and the two extra blanks of
    /// Latin-1.
    pub fn is_blank(self) -> bool {
        match *self.bytes() {
            [byte] => matches!(byte, b' ' | b'\t'..=b'\r' | 0x85 | 0xa0),
            _ => self.is_invisible() || std::str::from_utf8(self.bytes()).map_or(false, |text| text.trim().is_empty()),
        }
    }
}

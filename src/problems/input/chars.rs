//! Bytes to characters: UTF-8, or UTF-16 with a byte-order mark.

use std::io::{self, BufRead};

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Unknown,
    Utf8,
    Utf16 { big_endian: bool },
}

/// Decodes one character at a time, and never waits for a byte that it does not need.
pub struct Chars<R> {
    source: R,
    encoding: Encoding,
}

impl<R: BufRead> Chars<R> {
    pub fn new(source: R) -> Chars<R> {
        Chars { source, encoding: Encoding::Unknown }
    }

    /// The next character. A byte-order mark is returned too, and what is malformed is U+FFFD.
    #[inline]
    pub fn next_char(&mut self) -> io::Result<Option<char>> {
        match self.byte()? {
            Some(byte) if byte < 0x80 && self.encoding == Encoding::Utf8 => Ok(Some(byte.into())),
            Some(byte) => Ok(Some(std::char::from_u32(self.decode(byte)?).unwrap_or('\u{fffd}'))),
            None => Ok(None),
        }
    }

    /// The bytes that are ready, if they are UTF-8. A failure is left for `next_char` to meet.
    #[inline]
    pub fn ready(&mut self) -> &[u8] {
        let is_utf8 = self.encoding == Encoding::Utf8;
        self.source.fill_buf().ok().filter(|_| is_utf8).unwrap_or(&[])
    }

    /// Passes over bytes that `ready` has shown.
    #[inline]
    pub fn skip(&mut self, bytes: usize) {
        self.source.consume(bytes);
    }

    #[inline]
    fn byte(&mut self) -> io::Result<Option<u8>> {
        let byte = self.source.fill_buf()?.first().copied();
        self.source.consume(byte.is_some().into());
        Ok(byte)
    }

    #[cold]
    fn decode(&mut self, first: u8) -> io::Result<u32> {
        const MALFORMED: u32 = 0xfffd;
        if self.encoding == Encoding::Unknown {
            self.encoding = Encoding::Utf8;
            if first >= 0xfe && self.source.fill_buf()?.first() == Some(&(first ^ 1)) {
                self.encoding = Encoding::Utf16 { big_endian: first == 0xfe };
            }
        }
        if let Encoding::Utf16 { big_endian } = self.encoding {
            let unit = |second| if big_endian { [second, first] } else { [first, second] };
            return Ok(self.byte()?.map_or(MALFORMED, |second| u16::from_le_bytes(unit(second)).into()));
        }
        let length = first.leading_ones() as usize;
        if !(2..=4).contains(&length) {
            // ASCII, or a stray byte such as the no-break space of Windows-1252.
            return Ok(first.into());
        }
        let mut bytes = vec![first];
        while bytes.len() < length && self.source.fill_buf()?.first().map(|byte| byte >> 6) == Some(2) {
            bytes.extend(self.byte()?);
        }
        Ok(String::from_utf8_lossy(&bytes).chars().next().map_or(MALFORMED, u32::from))
    }
}

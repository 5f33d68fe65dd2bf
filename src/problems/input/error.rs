//! What can go wrong while solving.

use std::error;
use std::fmt;
use std::io;

/// A place in a text. Both numbers count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line.
    pub line: u64,
    /// The column.
    pub column: u64,
}

/// Why an input could not be answered.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The text is not in the problem's format.
    Input {
        /// Where it goes wrong.
        place: Place,
        /// What stands there.
        found: String,
        /// What should.
        expected: String,
    },
    /// Reading or writing failed.
    Io(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::Io(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Input { place, found, expected } => {
                write!(f, "line {}, column {}: found {}, expected {}", place.line, place.column, found, expected)
            }
            Error::Io(error) => fmt::Display::fmt(error, f),
        }
    }
}

impl error::Error for Error {}

/// Someone's text in quotes, shortened, with nothing in it that a terminal would act on or hide.
pub fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 60;
    let escaped: String = match std::str::from_utf8(text) {
        Ok(text) => text.chars().take(SHOWN).flat_map(char::escape_debug).collect(),
        Err(_) => text.iter().take(SHOWN).flat_map(|&byte| std::ascii::escape_default(byte)).map(char::from).collect(),
    };
    let cut = String::from_utf8_lossy(text).chars().nth(SHOWN).is_some();
    format!("\"{}\"{}", escaped, if cut { "..." } else { "" })
}

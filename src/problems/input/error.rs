//! Defines the errors that can occur while an input is read and solved.

use std::error;
use std::fmt;
use std::io;

/// Identifies a position in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Lines count from 1.
    pub line: u64,
    /// Columns count characters, from 1.
    pub column: u64,
}

/// Explains why an input could not be solved.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The text is not in the problem's format.
    Input {
        /// Locates the error in the text.
        place: Place,
        /// Describes what the text has at that place.
        found: String,
        /// Describes what the format requires there.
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

/// Quotes untrusted text for an error message. Long text is shortened, and characters that a
/// terminal would act on or hide are escaped.
pub fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 60;
    let escaped: String = match std::str::from_utf8(text) {
        Ok(text) => text.chars().take(SHOWN).flat_map(char::escape_debug).collect(),
        Err(_) => text.iter().take(SHOWN).flat_map(|&byte| std::ascii::escape_default(byte)).map(char::from).collect(),
    };
    let cut = String::from_utf8_lossy(text).chars().nth(SHOWN).is_some();
    format!("\"{}\"{}", escaped, if cut { "..." } else { "" })
}

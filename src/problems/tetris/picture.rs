//! Parses a board from a drawing made of text.

use super::board::{Board, USABLE_ROWS};
use super::piece::COLUMNS;
use std::error::Error;
use std::fmt;

const EMPTY_CELLS: [char; 3] = ['.', '_', '0'];
/// These characters are ignored because editors do not show them: the byte-order mark, the
/// zero-width space, and the variation selector that follows many emoji.
const INVISIBLE: [char; 3] = ['\u{feff}', '\u{200b}', '\u{fe0f}'];

impl Board {
    /// Parses a board from lines of text, with the top row first and the bottom row last.
    ///
    /// A row is twelve cells, with or without spaces between them. `.`, `_` and `0` are empty
    /// cells, and any other visible character is a filled cell. Blank lines are skipped, and empty
    /// rows at the top may be left out.
    ///
    /// # Errors
    ///
    /// Fails if a row does not have twelve cells, or if no game could continue from the board: a
    /// row is full, an empty row lies under a filled one, or the stack is higher than
    /// [`USABLE_ROWS`].
    pub fn from_rows(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Board, BadBoard> {
        let mut columns = [0u32; COLUMNS];
        let mut height = 0;
        let mut top_line = 0;
        for (line, row) in (1..).zip(rows) {
            let bad = |cause| BadBoard { line, cause };
            let cells = match read_row(row.as_ref()).map_err(bad)? {
                Some(cells) if cells == [true; COLUMNS] => return Err(bad(Cause::FullRow)),
                Some(cells) if cells.contains(&true) => cells,
                Some(_) if height > 0 => return Err(bad(Cause::EmptyRow)),
                _ => continue,
            };
            if height == 0 {
                top_line = line;
            }
            height += 1;
            if height > USABLE_ROWS {
                return Err(BadBoard { line: top_line, cause: Cause::ToppedOut });
            }
            for (column, &filled) in columns.iter_mut().zip(&cells) {
                *column = *column << 1 | u32::from(filled);
            }
        }
        Ok(Board::from_columns(columns))
    }
}

/// Returns which cells of a row are filled, or `None` for a blank line.
fn read_row(row: &str) -> Result<Option<[bool; COLUMNS]>, Cause> {
    let mut cells = [false; COLUMNS];
    let mut width = 0;
    for (column, c) in (1..).zip(row.chars()).filter(|(_, c)| !c.is_whitespace() && !INVISIBLE.contains(c)) {
        if c.is_control() {
            return Err(Cause::Control { column, found: c });
        }
        if let Some(cell) = cells.get_mut(width) {
            *cell = !EMPTY_CELLS.contains(&c);
        }
        width += 1;
    }
    match width {
        0 => Ok(None),
        COLUMNS => Ok(Some(cells)),
        _ => Err(Cause::Width(width)),
    }
}

/// Explains why some lines of text are not a valid [`Board`]. Its message gives the line and the
/// cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadBoard {
    line: usize,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Cause {
    Width(usize),
    Control { column: usize, found: char },
    FullRow,
    EmptyRow,
    ToppedOut,
}

impl BadBoard {
    /// Returns the number of the faulty line, counting from 1 in the order that the lines were
    /// given.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl fmt::Display for BadBoard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}", self.line)?;
        match self.cause {
            Cause::Width(1) => write!(f, ": found 1 cell, expected {}", COLUMNS),
            Cause::Width(width) => write!(f, ": found {} cells, expected {}", width, COLUMNS),
            Cause::Control { column, found } => write!(f, ", column {}: found {:?}, expected a cell", column, found),
            Cause::FullRow => {
                f.write_str(": this row is full, so it would have vanished; an empty cell is . or _ or 0")
            }
            Cause::EmptyRow => f.write_str(": this row is empty, but one above it is not; the top row comes first"),
            Cause::ToppedOut => {
                write!(f, ": this row is more than {} above the floor, so the game is over", USABLE_ROWS)
            }
        }
    }
}

impl Error for BadBoard {}

//! The header of a table, and the rows under it.

use super::line::{is_number, uncommented, words, Line};
use super::name::{names_a_move_field, Name, MOVE};

const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];

/// A line that names the piece, the rotation and the column, each in a cell of its own. It may be a comment.
pub struct Header {
    pub line: u64,
    /// Without one, spaces part the cells.
    delimiter: Option<char>,
    headings: Vec<String>,
}

impl Header {
    pub fn of(line: Line) -> Option<Header> {
        if restates_the_protocol(line) {
            return None;
        }
        candidates(line).into_iter().find(|header| {
            let has = |name: Name| header.headings.iter().any(|heading| Name::of(heading) == Some(name));
            MOVE.into_iter().all(has) && !header.headings.iter().any(|heading| is_number(heading))
        })
    }

    /// Each cell that is not empty, after its heading. None if the cells do not line up with the headings.
    pub fn row(&self, line: Line) -> Option<Vec<(String, String)>> {
        let cells = cells(line.text, self.delimiter);
        let lines_up = match self.delimiter {
            Some(_) => cells.iter().skip(self.headings.len()).all(String::is_empty),
            None => cells.len() == self.headings.len(),
        };
        let pairs = self.headings.iter().cloned().zip(cells);
        lines_up.then(|| pairs.filter(|(_, cell)| !cell.is_empty()).collect())
    }

    /// Whether a line starts with a spreadsheet's error, such as `#REF!`, and not with a comment.
    pub fn is_error_row(&self, line: Line) -> bool {
        let rest = line.text.trim_start().strip_prefix('#').unwrap_or_default();
        rest.starts_with(char::is_uppercase) && self.delimiter.is_some_and(|delimiter| rest.contains(delimiter))
    }
}

/// Whether a line that is no [`Header`] seems meant as one, for rows of `width` values.
pub fn is_partial_header(line: Line, width: usize) -> bool {
    let words = words(line.text);
    let is_as_wide = words.len() == width || candidates(line).iter().any(|header| header.headings.len() == width);
    let has_names = words.iter().any(|word| names_a_move_field(word)) && !words.iter().any(|word| is_number(word));
    is_as_wide && has_names && !restates_the_protocol(line)
}

/// A comment such as `# format: piece, rotation, column` gives the order that values have anyway.
fn restates_the_protocol(line: Line) -> bool {
    let names = words(line.text.rsplit(':').next().unwrap_or_default()).into_iter().map(Name::of);
    line.content().is_empty() && names.eq(MOVE.map(Some))
}

/// The line split by each delimiter that it has, or else by spaces.
fn candidates(line: Line) -> Vec<Header> {
    let text = line.text.trim_start_matches([' ', '#', '/']);
    let split = |delimiter| Header { line: line.number, delimiter, headings: cells(text, delimiter) };
    let mut delimiters: Vec<_> = DELIMITERS.into_iter().filter(|&mark| text.trim().contains(mark)).map(Some).collect();
    if delimiters.is_empty() {
        delimiters.push(None);
    }
    delimiters.into_iter().map(split).collect()
}

/// The words of each cell, without its quotes and other marks.
fn cells(text: &str, delimiter: Option<char>) -> Vec<String> {
    let bare = |cell: &str| words(uncommented(cell)).join(" ");
    let Some(delimiter) = delimiter else { return uncommented(text).split_whitespace().map(bare).collect() };
    let mut is_quoted = false;
    let ends_cell = |c: char| {
        is_quoted ^= c == '"';
        c == delimiter && !is_quoted
    };
    text.split(ends_cell).map(bare).collect()
}

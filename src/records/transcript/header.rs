//! The header of a table, and the rows under it.

use super::line::{is_number, is_value, uncommented, words, Line};
use super::name::{names_a_move_field, Name, MOVE};

const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];

/// A line that names the piece, the rotation and the column, each in a cell of its own. It may be a comment.
pub struct Header {
    /// The number of its line.
    pub line: u64,
    /// The character between cells, or `None` if they are separated by spaces.
    delimiter: Option<char>,
    /// The number of cells.
    width: usize,
    /// The headings that are known [`Name`]s, each after the index of its cell. Other columns are ignored.
    known: Vec<(usize, String)>,
}

impl Header {
    /// Reads a line as a header, if it is one.
    pub fn of(line: Line) -> Option<Header> {
        let (delimiter, headings) = ways_to_split(line).into_iter().find(|(_, headings)| {
            let has = |name: Name| headings.iter().any(|heading| Name::of(heading) == Some(name));
            MOVE.into_iter().all(has) && !headings.iter().any(|heading| is_number(heading))
        })?;
        let width = headings.len();
        let known = headings.into_iter().enumerate().filter(|(_, heading)| Name::of(heading).is_some()).collect();
        Some(Header { line: line.number, delimiter, width, known })
    }

    /// Returns a row's known headings with their values, leaving out empty cells. Returns `None` if the cells do not
    /// line up with the headings.
    pub fn row(&self, text: &str) -> Option<Vec<(String, String)>> {
        let cells = cells(text, self.delimiter);
        let lines_up = match self.delimiter {
            Some(_) => cells.iter().skip(self.width).all(String::is_empty),
            None => cells.len() == self.width,
        };
        let present = self.known.iter().take_while(|(index, _)| *index < cells.len());
        let pairs = present.map(|(index, heading)| (heading.clone(), cells[*index].clone()));
        lines_up.then(|| pairs.filter(|(_, cell)| !cell.is_empty()).collect())
    }

    /// Whether a line has a value under each of the piece, the rotation and the column.
    pub fn finds_a_move(&self, text: &str) -> bool {
        let pairs = self.row(text).unwrap_or_default();
        let has = |name: Name| pairs.iter().any(|(heading, cell)| Name::of(heading) == Some(name) && is_value(cell));
        MOVE.into_iter().all(has)
    }

    /// Whether a line that looks like a comment may be a row whose first cell starts with a comment's mark. That cell
    /// could be a label such as `#12`, or a spreadsheet's error such as `#REF!`.
    pub fn may_be_a_row(&self, line: Line) -> bool {
        let after_mark = line.text.trim_start().strip_prefix('#').unwrap_or_default();
        let has_cells = self.delimiter.is_some_and(|delimiter| after_mark.contains(delimiter));
        let starts_with_an_error = has_cells && after_mark.starts_with(char::is_uppercase);
        // An asterisk keeps the mark's place in its cell, but starts no comment.
        starts_with_an_error || self.finds_a_move(&line.text.replace(['#', '/'], "*"))
    }
}

/// Whether a line that is not a [`Header`] seems meant as one, for rows of `width` values.
pub fn is_partial_header(line: Line, width: usize) -> bool {
    let words = words(line.text);
    let has_names = words.iter().any(|word| names_a_move_field(word)) && !words.iter().any(|word| is_number(word));
    let is_as_wide = || words.len() == width || ways_to_split(line).iter().any(|(_, cells)| cells.len() == width);
    has_names && is_as_wide() && !restates_the_protocol(line)
}

/// Whether a line is a comment that gives the order that values have anyway, as `# format: piece, rotation, column`
/// and `# piece rotation column (0-based)` do.
pub fn restates_the_protocol(line: Line) -> bool {
    let text = without_parentheses(line.text);
    let list = text.rsplit(':').next().unwrap_or_default();
    let mut names: Vec<_> = words(list).into_iter().map(Name::of).collect();
    // Further words are a remark, unless they could be the rest of a cell, as in `piece,rotation,column height`.
    if !list.contains(DELIMITERS) {
        names.truncate(MOVE.len());
    }
    // In `#,piece,rot,col` the mark is the heading of a column of row numbers.
    let mark_is_a_cell = line.text.trim_start().strip_prefix('#').is_some_and(|rest| rest.starts_with([',', ';', '|']));
    line.content().is_empty() && !mark_is_a_cell && names == MOVE.map(Some)
}

/// Removes each pair of parentheses with what it holds, unless that is a list of names.
fn without_parentheses(text: &str) -> String {
    let mut parts = text.split('(');
    let mut kept = parts.next().unwrap_or_default().to_string();
    for part in parts {
        kept.push(' ');
        kept += match part.split_once(')') {
            Some((inside, after)) if !words(inside).first().is_some_and(|word| names_a_move_field(word)) => after,
            _ => part,
        };
    }
    kept
}

/// Splits a line into cells by each delimiter that it has, or by spaces if it has none.
fn ways_to_split(line: Line) -> Vec<(Option<char>, Vec<String>)> {
    let text = line.text.trim_start_matches([' ', '#', '/']);
    let mut delimiters: Vec<_> = DELIMITERS.into_iter().filter(|&mark| text.trim().contains(mark)).map(Some).collect();
    if delimiters.is_empty() {
        delimiters.push(None);
    }
    delimiters.into_iter().map(|delimiter| (delimiter, cells(text, delimiter))).collect()
}

/// Splits a text into cells, and keeps only the words of each, without quotes or other punctuation.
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

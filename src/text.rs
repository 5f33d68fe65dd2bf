//! Formats numbers, tables and shell commands for the reports, and makes the output of other
//! programs safe to print.

use anstyle::{AnsiColor, Style};
use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use unicode_width::UnicodeWidthStr;

pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Formats a number with `decimals` decimal places and with commas between the thousands.
pub fn figure(number: impl Into<f64>, decimals: usize) -> String {
    let number = number.into();
    let mut text = format!("{:.decimals$}", number.abs());
    let whole = text.find('.').unwrap_or(text.len());
    for at in (1..whole).rev().filter(|at| (whole - at) % 3 == 0) {
        text.insert(at, ',');
    }
    let negative = number < 0.0 && text.bytes().any(|digit| digit > b'0');
    format!("{}{text}", if negative { "-" } else { "" })
}

/// Formats a number with the right form of a noun, as in `1 game` and `2 games`.
pub fn count(number: impl TryInto<u64>, one: &str, many: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {}", figure(number as f64, 0), if number == 1 { one } else { many })
}

/// Formats an amount of memory, as in `3.2 MiB`.
pub fn memory_text(mib: f64) -> String {
    format!("{mib:.1} MiB")
}

/// Joins names with commas. After the first twenty, it only says how many more there are.
pub fn list(names: impl IntoIterator<Item = String>) -> String {
    let mut names = names.into_iter();
    let named = names.by_ref().take(20).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => named,
        more => format!("{named}, and {more} more"),
    }
}

/// Cuts a line to 100 characters so that it fits in a table, and marks a cut with `...`.
pub fn shortened(line: &str) -> String {
    cut(line, 100)
}

fn cut(line: &str, letters: usize) -> String {
    match line.char_indices().nth(letters) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_string(),
    }
}

/// Returns whether `c` is a control character, or a non-ASCII character that shows as nothing or as
/// a plain space.
pub fn is_invisible(c: char) -> bool {
    // `escape_debug` escapes exactly the unprintable characters. It also escapes a combining accent
    // at the start of a string, so a letter goes first.
    c.is_control() || (!c.is_ascii() && format!("a{c}").escape_debug().count() > 2)
}

/// Converts bytes to text, writing each byte that is not valid UTF-8 as an escape such as `\xe9`.
pub fn escape_non_utf8(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

/// Converts a path to text, escaping any bytes that are not valid UTF-8.
pub fn path_text(path: &Path) -> String {
    escape_non_utf8(path.as_os_str().as_encoded_bytes())
}

/// Returns `text` with its invisible characters escaped, so that it is safe to print on a terminal.
pub fn printable(text: &str) -> String {
    let shown = |c: char| if is_invisible(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(shown).collect()
}

/// Describes the first character in `text` that is neither visible ASCII nor ASCII white space, if
/// there is one. Such a character can make an answer wrong although it looks right.
pub fn odd_character(text: &[u8]) -> Option<String> {
    let name = |c: char| match c {
        '\u{feff}' => "a byte-order mark",
        '\0' => "a NUL byte",
        '\u{1b}' => "an escape character, as in colour codes",
        '\u{a0}' | '\u{202f}' => "a no-break space",
        '\u{200b}'..='\u{200d}' | '\u{2060}' => "a zero-width character",
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "a dash that is not the ASCII minus",
        _ if c.is_whitespace() => "a blank that judges do not skip",
        _ if is_invisible(c) => "an invisible character",
        _ => "a character that is not ASCII",
    };
    for chunk in text.utf8_chunks() {
        if let Some(odd) = chunk.valid().chars().find(|c| !c.is_ascii_graphic() && !c.is_ascii_whitespace()) {
            return Some(format!("{} (U+{:04X})", name(odd), u32::from(odd)));
        }
        if let Some(byte) = chunk.invalid().first() {
            return Some(format!("a byte that is not UTF-8 (\\x{byte:02x})"));
        }
    }
    None
}

/// Quotes `word`, if necessary, so that a shell reads it as one word.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or(Cow::Borrowed("''"))
}

/// Quotes `word` for a shell command that the user will copy and paste. Unlike [`shell_word`], this
/// accepts any bytes, and the result is safe to print.
pub fn typed_word(word: impl AsRef<OsStr>) -> String {
    let bytes = word.as_ref().as_encoded_bytes();
    // Trailing line feeds are quoted separately, because `$(...)` would drop them.
    let body = &bytes[..bytes.iter().rposition(|&byte| byte != b'\n').map_or(0, |last| last + 1)];
    let escape = |&byte: &u8| {
        let is_plain = byte.is_ascii_alphanumeric() || b" ./_=".contains(&byte);
        if is_plain {
            char::from(byte).to_string()
        } else {
            format!("\\{byte:03o}")
        }
    };
    let typed = match std::str::from_utf8(body) {
        Ok(text) if !text.contains(is_invisible) => shell_word(text).into_owned(),
        _ => format!("\"$(printf '{}')\"", String::from_iter(body.iter().map(escape))),
    };
    typed + &"$'\\n'".repeat(bytes.len() - body.len())
}

/// Returns `path` with `./` in front if it starts with `-` or `@`, which a tool could take for an
/// option.
pub fn plain_path(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes().first() {
        Some(b'-' | b'@') => Path::new(".").join(path),
        _ => path.to_path_buf(),
    }
}

/// Quotes a path for a shell command that the user will paste, so that it is not taken for an option.
pub fn typed_path(path: &Path) -> String {
    typed_word(plain_path(path))
}

/// Returns the first of `name`, `name-2`, `name-3` and so on that `is_free` accepts.
pub fn fresh_name(name: &str, is_free: impl FnMut(&String) -> bool) -> String {
    let numbered = (2..u64::MAX).map(|number| format!("{name}-{number}"));
    [name.to_string()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

/// Formats `rows` as an indented table. `alignment` has a character for each column: `>` aligns it
/// to the right, and `<` to the left. A column whose cells are all empty is omitted.
pub fn table(alignment: &str, rows: &[Vec<String>]) -> String {
    let width = |cell: &String| anstream::adapter::strip_str(cell).to_string().width();
    let widest = |column| rows.iter().filter_map(|row| row.get(column)).map(width).max().unwrap_or(0);
    let columns: Vec<_> = alignment.chars().enumerate().map(|(column, side)| (side, widest(column))).collect();
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (cell, &(side, widest)) in row.iter().zip(&columns).filter(|(_, column)| column.1 > 0) {
            let gap = " ".repeat(widest - width(cell));
            line += &if side == '>' { format!("  {gap}{cell}") } else { format!("  {cell}{gap}") };
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

/// Returns the first `most` lines of `text`, indented and safe to print.
pub fn head(text: &[u8], most: usize) -> String {
    excerpt(&lines(text), |at| at < most)
}

/// Returns whether a line of a program's stderr looks like a crash message from a language's
/// runtime.
pub fn tells_of_a_crash(line: &str) -> bool {
    const NATIVE: [&str; 4] = ["Sanitizer", "runtime error:", "terminate called", "Assertion `"];
    const OTHER: [&str; 4] = ["panicked at", "panic:", "Exception in thread", "Error: "];
    NATIVE.iter().chain(&OTHER).any(|words| line.contains(words))
}

/// Returns the first `first` and the last `last` lines of a log, indented and safe to print. Up to
/// three lines between them are kept too, if they look like crash messages.
pub fn both_ends(text: &[u8], first: usize, last: usize) -> String {
    let lines: Vec<_> = lines(text).iter().map(|line| line.replace('\t', "    ")).collect();
    let crashes: Vec<_> = (first..lines.len()).filter(|&at| tells_of_a_crash(&lines[at])).take(3).collect();
    excerpt(&lines, |at| at < first || at + last >= lines.len() || crashes.contains(&at))
}

fn lines(text: &[u8]) -> Vec<String> {
    escape_non_utf8(text).lines().map(String::from).collect()
}

fn excerpt(lines: &[String], is_shown: impl Fn(usize) -> bool) -> String {
    const WIDEST: usize = 200;
    if lines.is_empty() {
        return "    (nothing)\n".into();
    }
    let mut text = String::new();
    for (at, line) in lines.iter().enumerate() {
        if is_shown(at) {
            text += &format!("    {}\n", printable(&cut(line, WIDEST)));
        } else if at == 0 || is_shown(at - 1) {
            text += "    ...\n";
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_commas_and_no_negative_zero() {
        let shown = [figure(7142, 0), figure(-1234567.25, 2), figure(999.96, 1), figure(-0.01, 1)];
        assert_eq!(shown, ["7,142", "-1,234,567.25", "1,000.0", "0.0"]);
    }

    #[test]
    fn excerpts_are_short_and_inert() {
        let log = b"a\nb\npanic: c\nd\ne\n\x1b[2J\xff\n";
        assert_eq!(both_ends(log, 1, 1), "    a\n    ...\n    panic: c\n    ...\n    \\u{1b}[2J\\xff\n");
        assert_eq!(head("é".repeat(300).as_bytes(), 2), format!("    {}...\n", "é".repeat(200)));
    }

    #[test]
    fn only_what_cannot_be_seen_is_escaped() {
        assert_eq!(printable("\u{feff}1\u{a0}2\u{202e}"), r"\u{feff}1\u{a0}2\u{202e}");
        assert_eq!(printable("e\u{301} 'हिंदी' 猫\\"), "e\u{301} 'हिंदी' 猫\\");
    }
}

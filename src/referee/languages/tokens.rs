//! Separates the code of a source in C, Java or a similar language from its comments and literals.

/// How each kind of comment begins and ends.
const COMMENTS: [(&str, &str); 2] = [("//", "\n"), ("/*", "*/")];
const TEXT_BLOCK: &str = "\"\"\"";

/// Returns whether a character can be part of an identifier.
pub fn in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Returns the source with a line feed in the place of each comment and literal.
pub fn code(source: &str) -> String {
    let mut code = String::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        if let Some(after) = after_comment(rest).or_else(|| after_literal(rest)) {
            code.push('\n');
            rest = after;
        } else {
            code.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    code
}

/// Splits what [`code`] returns into names and single signs.
pub fn tokens(code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = code.trim_start();
    while let Some(first) = rest.chars().next() {
        let name_length = rest.find(|c| !in_name(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(name_length.max(first.len_utf8()));
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

fn after_comment(text: &str) -> Option<&str> {
    let (open, close) = COMMENTS.iter().find(|(open, _)| text.starts_with(open))?;
    Some(text[open.len()..].split_once(close).map_or("", |(_, after)| after))
}

/// Returns what follows the literal that `text` starts with, if it starts with one. Every literal but a text block ends
/// with its line, so the apostrophe in C++'s `1'000` cannot hide the rest of the file.
fn after_literal(text: &str) -> Option<&str> {
    let quote = [TEXT_BLOCK, "\"", "'"].into_iter().find(|quote| text.starts_with(quote))?;
    let mut letters = text[quote.len()..].chars();
    loop {
        if let Some(after) = letters.as_str().strip_prefix(quote) {
            return Some(after);
        }
        match letters.next() {
            Some('\\') => _ = letters.next(),
            Some('\n') if quote != TEXT_BLOCK => return Some(letters.as_str()),
            Some(_) => {}
            None => return Some(""),
        }
    }
}

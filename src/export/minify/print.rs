//! Tokens as text, with no space to spare.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use std::collections::BTreeMap;

/// Each line costs two bytes with CRLF, but editors and forms choke on far longer ones.
pub const LINE_WIDTH: usize = 1000;

/// The text of `tokens`, with each of the `names` replaced.
pub fn print(tokens: TokenStream, names: &BTreeMap<String, String>) -> String {
    let mut printer = Printer { names, text: String::new(), line_start: 0 };
    printer.print(tokens);
    printer.text + "\n"
}

struct Printer<'a> {
    names: &'a BTreeMap<String, String>,
    text: String,
    line_start: usize,
}

impl Printer<'_> {
    fn print(&mut self, tokens: TokenStream) {
        let mut joined = false;
        for token in tokens {
            match &token {
                TokenTree::Group(group) => {
                    let [open, close] = match group.delimiter() {
                        Delimiter::Parenthesis => ["(", ")"],
                        Delimiter::Brace => ["{", "}"],
                        Delimiter::Bracket => ["[", "]"],
                        Delimiter::None => ["", ""],
                    };
                    self.text += open;
                    self.print(group.stream());
                    // In parentheses a last comma may make a tuple.
                    if close != ")" && self.text.ends_with(',') {
                        self.text.pop();
                    }
                    self.text += close;
                }
                TokenTree::Ident(name) => {
                    let name = name.to_string();
                    self.push(&self.names.get(&name).cloned().unwrap_or(name), joined);
                }
                other => self.push(&other.to_string(), joined),
            }
            joined = matches!(token, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint);
        }
    }

    /// Adds a token, after a space only where two tokens would otherwise read as one.
    fn push(&mut self, token: &str, joined: bool) {
        let is_word = |c: char| c.is_alphanumeric() || "_\"'".contains(c);
        let last = self.text.chars().last().unwrap_or(' ');
        let next = token.chars().next().unwrap_or(' ');
        let fuses = is_word(last) && is_word(next)
            || ["::", "<-", "&&", "||", "==", ">=", "/*", ".."].contains(&&*format!("{last}{next}"));
        if !joined && self.text.len() - self.line_start > LINE_WIDTH {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if !joined && fuses {
            self.text.push(' ');
        }
        self.text += token;
    }
}

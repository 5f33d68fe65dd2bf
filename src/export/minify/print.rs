//! Prints tokens as source text with as little white space as possible.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use std::collections::BTreeMap;

/// A line is broken once it is longer than this many bytes. Each break can cost two bytes, but
/// editors and web forms cope badly with much longer lines.
pub const LINE_WIDTH: usize = 1000;

/// Returns the text of `tokens`, with each identifier that is a key of `names` replaced by its
/// value.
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
                    // A trailing comma is dropped, except in parentheses, where it may mark a tuple
                    // of one element.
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

    /// Appends a token, with a space before it only if it would otherwise merge with the previous
    /// one. `joined` means that the token continues an operator such as `+=`, which must not be
    /// split.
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

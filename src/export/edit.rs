//! Replaces placeholders in the source files and statements that tumble exports.

use anyhow::{ensure, Result};

/// Returns `text` with `old` replaced by `new`.
///
/// It is an error unless `old` occurs exactly once. Otherwise a change to a template could silently
/// leave the placeholder in the exported file.
pub fn edit(text: &str, old: &str, new: &str) -> Result<String> {
    let found = text.matches(old).count();
    ensure!(found == 1, "this is a bug in tumble: an export must replace {old:?} once, but found it {found} times");
    Ok(text.replacen(old, new, 1))
}

#[cfg(test)]
mod tests {
    use super::edit;

    #[test]
    fn an_edit_applies_exactly_once_or_fails() {
        assert_eq!(edit("a b c", "b", "b b").unwrap(), "a b b c");
        for (text, count) in [("a c", "0 times"), ("b b", "2 times")] {
            assert!(edit(text, "b", "x").unwrap_err().to_string().contains(count));
        }
    }
}

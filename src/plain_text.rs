//! Reads text that was typed, pasted or saved by any tool, and normalises its blanks and line endings.

use std::io::{self, Read};

/// Reads a whole text of at most `largest_mib` MiB. In the result, every blank is a space or a tab, and every line
/// ending is a line feed.
pub fn read_text(input: impl Read, largest_mib: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    if input.take((largest_mib << 20) + 1).read_to_end(&mut bytes)? as u64 > largest_mib << 20 {
        return Err(io::Error::other(format!("it is larger than the limit of {largest_mib} MiB")));
    }
    let plain = |c: char| match c {
        '\r' | '\n' => '\n',
        '\t' => c,
        // Among numbers, a byte that is not UTF-8 is most likely the no-break space of an older encoding.
        '\u{feff}' | '\u{200b}' | char::REPLACEMENT_CHARACTER => ' ',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").chars().map(plain).collect())
}

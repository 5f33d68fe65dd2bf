//! Keeps what a program writes on stderr.

use crate::text::tells_of_a_crash;
use std::collections::VecDeque;

/// A program's stderr. Past 1 MiB, only its beginning and its end are kept.
#[derive(Clone, Default)]
pub struct StderrLog {
    first: Vec<u8>,
    last: VecDeque<u8>,
    dropped: u64,
    /// The paths of temporary folders, which are cut from the text. They differ from run to run, and would mean nothing
    /// to the reader.
    hidden: Vec<String>,
}

impl StderrLog {
    /// Makes an empty log that cuts the `hidden` paths from its text.
    #[cfg(unix)]
    pub fn hiding(hidden: Vec<String>) -> StderrLog {
        StderrLog { hidden, ..StderrLog::default() }
    }

    #[cfg(any(unix, test))]
    pub fn push(&mut self, bytes: &[u8]) {
        const FIRST_BYTES: usize = 1 << 16;
        const LAST_BYTES: usize = (1 << 20) - FIRST_BYTES;
        let room = FIRST_BYTES - self.first.len();
        let (first, rest) = bytes.split_at(bytes.len().min(room));
        self.first.extend(first);
        self.last.extend(rest);
        let excess = self.last.len().saturating_sub(LAST_BYTES);
        self.last.drain(..excess);
        self.dropped += excess as u64;
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut whole = self.first.clone();
        if self.dropped > 0 {
            whole.extend(format!("\n[{} bytes were dropped here]\n", self.dropped).bytes());
        }
        whole.extend(&self.last);

        let mut shown = Vec::new();
        for chunk in whole.utf8_chunks() {
            let mut text = chunk.valid().to_string();
            for folder in &self.hidden {
                text = text.replace(folder, "");
            }
            shown.extend(text.bytes());
            shown.extend(chunk.invalid());
        }
        shown
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.to_bytes()).into_owned()
    }

    /// Finds the line in which the language's runtime says why the program crashed.
    pub fn crash(&self) -> Option<String> {
        let text = self.text();
        let lines: Vec<&str> = text.lines().collect();
        // Python gives the cause below the last traceback, whose own lines are indented.
        if let Some(at) = lines.iter().rposition(|line| line.starts_with("Traceback (")) {
            if let Some(cause) = lines[at + 1..].iter().find(|line| !line.starts_with(' ')) {
                return Some(cause.to_string());
            }
        }
        let at = lines.iter().position(|line| tells_of_a_crash(line))?;
        // Rust and C++ give the cause on the line after the one that tells of the crash.
        Some(match (lines[at].split_once("panicked at "), lines.get(at + 1)) {
            (Some((_, place)), Some(cause)) => format!("panicked at {place} {cause}"),
            (None, Some(cause)) if cause.trim_start().starts_with("what():") => cause.trim().to_string(),
            _ => lines[at].to_string(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runtimes_cause_of_a_crash_is_found() {
        for (log, cause) in [
            ("Error: mine\nTraceback (most recent call last):\n  File \"a\"\nStopIteration\n", Some("StopIteration")),
            ("\nthread 'main' (77) panicked at a.rs:1:2:\nno move\n", Some("panicked at a.rs:1:2: no move")),
            ("terminate called after throwing an instance of 'E'\n  what():  no move\n", Some("what():  no move")),
            ("thinking\npanic: no move\n\ngoroutine 1\n", Some("panic: no move")),
            ("thinking\n", None),
        ] {
            let mut stderr = StderrLog::default();
            stderr.push(log.as_bytes());
            assert_eq!(stderr.crash().as_deref(), cause);
        }
    }
}

//! The comments that describe a recorded game. Any other is the author's own business.

use super::line::lines;
use crate::problems::input::error::Error;
use crate::text::printable;

const SIGNATURE: &str = "tumble-game";
const VERSION: &str = "1";
const LONGEST_NOTE: usize = 500;
/// The deal's note ends with a count and this, if a short game was not played out.
pub const LENGTH: &str = " rounds";

#[derive(Clone, Default)]
pub struct Notes {
    pub bot: Option<String>,
    pub deal: Option<String>,
    pub verdict: Option<String>,
}

impl Notes {
    /// The notes in a file, and whether it says that tumble wrote it.
    pub fn read(text: &str) -> Result<(Notes, bool), Error> {
        let mut notes = Notes::default();
        let mut is_record = false;
        for line in lines(text) {
            let Some(comment) = line.text.trim().strip_prefix('#').map(str::trim) else { continue };
            let (key, value) = comment.split_once(char::is_whitespace).unwrap_or((comment, ""));
            let note = match key {
                SIGNATURE if value.split_whitespace().next() == Some(VERSION) => {
                    is_record = true;
                    continue;
                }
                SIGNATURE => {
                    let expected = format!("{SIGNATURE} {VERSION}, the only version that this release reads");
                    return Err(line.reject(&expected));
                }
                "bot:" => &mut notes.bot,
                "deal:" => &mut notes.deal,
                "verdict:" => &mut notes.verdict,
                _ => continue,
            };
            note.get_or_insert_with(|| printable(&String::from_iter(value.trim().chars().take(LONGEST_NOTE))));
        }
        Ok((notes, is_record))
    }

    /// Each note after its name.
    pub fn lines(&self) -> Vec<String> {
        let notes = [("bot", &self.bot), ("deal", &self.deal), ("verdict", &self.verdict)];
        notes.into_iter().filter_map(|(name, note)| Some(format!("{name}: {}", note.as_ref()?))).collect()
    }

    /// The first lines of a record.
    pub fn heading(&self) -> String {
        let notes = self.lines().into_iter().map(|note| format!("# {note}\n"));
        format!("# {SIGNATURE} {VERSION}\n{}", String::from_iter(notes))
    }

    /// The rounds that were to be dealt, if the deal says so.
    pub fn length(&self) -> Option<u32> {
        self.deal.as_ref()?.strip_suffix(LENGTH)?.rsplit(' ').next()?.parse().ok()
    }
}

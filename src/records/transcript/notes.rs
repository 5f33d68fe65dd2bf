//! The comments that name a recorded game's bot, deal and verdict. All other comments are ignored.

use super::line::lines;
use crate::problems::input::error::Error;
use crate::text::printable;

const SIGNATURE: &str = "tumble-game";
const VERSION: &str = "1";
const LONGEST_NOTE: usize = 500;
/// If a short game was not played to its end, the deal's note ends with its length and this suffix.
pub const LENGTH: &str = " rounds";

#[derive(Clone, Default)]
pub struct Notes {
    pub bot: Option<String>,
    pub deal: Option<String>,
    pub verdict: Option<String>,
}

impl Notes {
    /// Returns the notes in a file, and whether it has the signature of a game that tumble recorded.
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

    /// Returns each note as a line of the form `name: text`.
    pub fn lines(&self) -> Vec<String> {
        let notes = [("bot", &self.bot), ("deal", &self.deal), ("verdict", &self.verdict)];
        notes.into_iter().filter_map(|(name, note)| Some(format!("{name}: {}", note.as_ref()?))).collect()
    }

    /// Returns the first lines of a record: the signature and the notes.
    pub fn heading(&self) -> String {
        let notes = self.lines().into_iter().map(|note| format!("# {note}\n"));
        format!("# {SIGNATURE} {VERSION}\n{}", String::from_iter(notes))
    }

    /// Returns the number of rounds that were to be dealt, if the deal's note gives it.
    pub fn length(&self) -> Option<u32> {
        self.deal.as_ref()?.strip_suffix(LENGTH)?.rsplit(' ').next()?.parse().ok()
    }
}

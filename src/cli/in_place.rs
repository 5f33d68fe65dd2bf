//! Tells the user how to run a program in place, after it has failed in a copy or could not be given one.

use super::options::programs::NamedBot;
use super::options::sandbox::NoSandbox;
use super::retype::Typed;
use crate::referee::entrant::Entrant;
use crate::referee::find::selection::{Selection, Unchosen};
use crate::report::program::{from_its_start, typed_mains};
use crate::text::typed_word;
use std::path::Path;

/// A refusal offers at most this many programs.
const MOST_CANDIDATES: usize = 10;
/// The options and operands that say who is judged, or that apply only to copies.
const WHO_IS_JUDGED: [&str; 10] =
    ["programs", "program", "command", "bot", "main", "player", "weights", "until_decided", "no_sandbox", "allow_read"];

/// Returns the command for each of these entrants that ran in a copy, under a heading.
pub fn after_failures<'e, P: 'e>(failed: impl IntoIterator<Item = &'e Entrant<P>>) -> String {
    let mut commands = String::new();
    let mut has_zipped = false;
    for entrant in failed {
        let origin = entrant.origin.as_ref().filter(|origin| origin.is_in_a_copy);
        match origin.and_then(|origin| origin.selection()) {
            Some(selection) if selection.is_in_a_zip() => has_zipped = true,
            Some(selection) => commands += &command(&selection, Some(&entrant.name)),
            None => {}
        }
    }
    let mut text = String::new();
    if has_zipped {
        text +=
            "A program in a zip runs only in a copy. To run it in place, unpack the zip and choose it with --main.\n";
    }
    if !commands.is_empty() {
        text += "A copy has nothing from outside its folder. To run a failed program in place, with all your rights:\n";
    }
    text + &commands
}

/// Returns the commands that would work where a folder was refused.
pub fn ways_forward(Unchosen { cause, candidates, label }: &Unchosen) -> String {
    let mut text = String::new();
    for selection in candidates.iter().filter(|selection| !selection.is_in_a_zip()).take(MOST_CANDIDATES) {
        text += &command(selection, label.as_ref());
    }
    if !text.is_empty() {
        text.insert_str(0, "To run one program in place, with all your rights:\n");
    }
    if cause.is::<NoSandbox>() {
        let command = Typed::command().without(&["allow_read"]).line("--no-sandbox");
        text += &format!("To run them all in copies, with no sandbox:\n  {command}\n");
    }
    text
}

/// Returns an indented line with the user's command, changed to run one program alone and in place. It starts where it
/// would in a copy, so that it finds the same files. `name` is what reports call it, which may be its name in `--bot`.
fn command(selection: &Selection, name: Option<&String>) -> String {
    let typed = Typed::command().without(&WHO_IS_JUDGED);
    let bot = typed.values::<NamedBot>("bot").into_iter().find(|bot| Some(&bot.name) == name);
    let line = from_its_start(&selection.folder, &selection.start, |folder: &Path, has_moved| {
        let target = match bot {
            Some(bot) => format!("--bot={}", typed_word(bot.typed_with(folder, has_moved))),
            None => typed_word(folder),
        };
        let typed = if has_moved { typed.with_absolute_paths() } else { typed };
        typed.line(&(typed_mains(&selection.mains) + &target))
    });
    format!("  {line}\n")
}

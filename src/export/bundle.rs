//! One Rust file from a `main` and the library's source files that it needs, unchanged.

use super::edit::edit;
use super::Problem;
use std::collections::BTreeMap;

/// The path of each file in a folder of `src`, with its text.
macro_rules! sources {
    ($folder:literal: $($name:literal)*) => {
        &[$((concat!($folder, "/", $name), include_str!(concat!("../", $folder, "/", $name, ".rs")))),*]
    };
}
pub(super) use sources;

pub type Sources = &'static [(&'static str, &'static str)];

pub const INPUT: Sources = sources!("problems/input": "error" "reader" "symbol");
const DICE: Sources = sources!("problems/dice": "die" "pose" "pile" "format");
const SCHEDULE: Sources = sources!("problems/schedule": "week" "debt" "format");
pub const TETRIS_RULES: Sources = sources!("problems/tetris": "piece" "board" "game");
pub const TETRIS_PROTOCOL: Sources = sources!("problems/tetris": "protocol");

/// `main` with a problem's rules and formats.
pub fn program(problem: Problem, main: &str) -> String {
    let (sources, format): (&[Sources], _) = match problem {
        Problem::Tetris => (&[INPUT, TETRIS_RULES, TETRIS_PROTOCOL], "tetris::protocol"),
        Problem::Dice => (&[INPUT, DICE], "dice::format"),
        Problem::Schedule => (&[INPUT, SCHEDULE], "schedule::format"),
    };
    bundle(&edit(main, "dice::format", format).expect("each shared program is written for Dice"), sources)
}

/// `main`, and then `sources` as nested modules.
pub fn bundle(main: &str, sources: &[Sources]) -> String {
    let text = format!("#![allow(dead_code)]\n\n{main}{}", modules(sources.concat()));
    // A checkout on Windows may have changed the line ends.
    text.replace('\r', "")
}

fn modules(files: Vec<(&str, &str)>) -> String {
    let mut children = BTreeMap::<_, Vec<_>>::new();
    let mut own = String::new();
    for (path, text) in files {
        match path.split_once('/').unwrap_or((path, "")) {
            ("", _) => own += text,
            (name, rest) => children.entry(name).or_default().push((rest, text)),
        }
    }
    for (name, files) in children {
        own += &format!("\npub mod {name} {{\n{}}}\n", modules(files));
    }
    own
}

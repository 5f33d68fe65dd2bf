//! Bundles a `main` function and the library source files that it needs into one Rust file. The
//! library's files are copied unchanged, as nested modules.

use super::edit::edit;
use super::Problem;
use std::collections::BTreeMap;

/// Embeds the named files of a folder of `src`, as [`Sources`].
macro_rules! sources {
    ($folder:literal: $($name:literal)*) => {
        &[$((concat!($folder, "/", $name), include_str!(concat!("../", $folder, "/", $name, ".rs")))),*]
    };
}
pub(super) use sources;

/// Lists source files as pairs of a module path, such as `problems/dice/die`, and the file's text.
pub type Sources = &'static [(&'static str, &'static str)];

pub const INPUT: Sources = sources!("problems/input": "error" "reader" "symbol");
const DICE: Sources = sources!("problems/dice": "die" "pose" "pile" "format");
const SCHEDULE: Sources = sources!("problems/schedule": "week" "debt" "format");
pub const TETRIS_RULES: Sources = sources!("problems/tetris": "piece" "board" "game");
pub const TETRIS_PROTOCOL: Sources = sources!("problems/tetris": "protocol");

/// Bundles `main` with the rules and the input format of `problem`. `main` must import from
/// `dice::format`, and that path is replaced by the problem's own module.
pub fn program(problem: Problem, main: &str) -> String {
    let (sources, format): (&[Sources], _) = match problem {
        Problem::Tetris => (&[INPUT, TETRIS_RULES, TETRIS_PROTOCOL], "tetris::protocol"),
        Problem::Dice => (&[INPUT, DICE], "dice::format"),
        Problem::Schedule => (&[INPUT, SCHEDULE], "schedule::format"),
    };
    bundle(&edit(main, "dice::format", format).expect("each shared program is written for Dice"), sources)
}

/// Returns one source file that holds `main`, followed by `sources` as nested modules.
pub fn bundle(main: &str, sources: &[Sources]) -> String {
    let text = format!("#![allow(dead_code)]\n\n{main}{}", modules(sources.concat()));
    // A Git checkout on Windows may have added carriage returns to the embedded files.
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

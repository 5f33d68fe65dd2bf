//! Single files to paste into an online judge.

use super::bundle::{bundle, program, sources, Sources, TETRIS_RULES};
use super::edit::edit;
use super::minify::{minify, LINE_WIDTH};
use super::Problem;
use crate::player::builtin_player::BuiltinPlayer;
use crate::player::pack::pack;
use crate::player::weights::Weights;
use crate::text::figure;
use anyhow::{bail, ensure, Result};

/// The part of the player that is submitted.
const TETRIS_PLAYER: Sources = sources!("player/core": "generator" "inputs" "learned" "math" "network" "outlook"
    "policy" "position" "search" "table" "unpack" "vector");

/// SPOJ's default limit on a source file.
const MOST_BYTES: usize = 50_000;
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The solution to Dice or to Schedule.
pub fn exact(problem: Problem) -> String {
    let header = format!("// Written by `tumble {} submission`, version {VERSION}. MIT licence.\n", problem.name());
    header + &program(problem, include_str!("programs/solution.rs"))
}

/// A learned player with its network, if that fits.
pub fn tetris(player: &BuiltinPlayer) -> Result<String> {
    let (Some(budget), Some(file)) = (player.builtin.budget(), player.weights_file()) else {
        bail!("{} has no network to submit", player.name);
    };
    let Some(text) = pack(&Weights::decode(file)?) else {
        bail!(
            "this network of {} bytes is not of the small kind that a submission of {} bytes can hold; \
             copy it into one with `trainer DIR --mini --teacher FILE`",
            figure(file.len() as f64, 0),
            figure(MOST_BYTES as f64, 0)
        );
    };
    let lines: Vec<_> = text.as_bytes().chunks(LINE_WIDTH).map(String::from_utf8_lossy).collect();

    let main = include_str!("programs/tetris_solution.rs");
    let main = edit(main, "Budget { price: 1.0, allowance: 0, breadth: 0.0 }", &format!("{budget:?}"))?;
    let code = minify(&bundle(&main, &[TETRIS_RULES, TETRIS_PLAYER]))?;
    let code = edit(&code, "\"the weights\"", &format!("r\"\n{}\"", lines.join("\n")))?;
    let name = player.builtin.name();
    let source =
        format!("// Written by `tumble tetris submission --player {name}`, version {VERSION}. MIT licence.\n{code}");

    // A judge's form may send each line end as two bytes.
    let size = source.len() + source.lines().count();
    ensure!(
        size <= MOST_BYTES,
        "this network makes a submission of {} bytes, and the limit is {}; a network is rounded to size at the end of \
         its training, so let that run finish, or round this one with `trainer DIR --from FILE --teacher FILE --millions 20`",
        figure(size as f64, 0),
        figure(MOST_BYTES as f64, 0)
    );
    Ok(source)
}

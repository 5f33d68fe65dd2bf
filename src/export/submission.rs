//! Single files to paste into an online judge.

use super::bundle::{bundle, program, sources, Sources, TETRIS_RULES};
use super::edit::edit;
use super::minify::{minify, LINE_WIDTH};
use super::Problem;
use crate::player::pack::pack;
use crate::player::roster::{Builtin, MINI_WEIGHTS};
use crate::player::weights::Weights;
use anyhow::{Context, Result};

/// The part of the player that is submitted.
const TETRIS_PLAYER: Sources = sources!("player/core": "generator" "inputs" "learned" "math" "network" "outlook" "packed"
    "policy" "position" "search" "table" "vector");

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The solution to Dice or to Schedule.
pub fn exact(problem: Problem) -> String {
    let header = format!("// Written by `tumble {} submission`, version {VERSION}. MIT licence.\n", problem.name());
    header + &program(problem, include_str!("programs/solution.rs"))
}

/// A `mini` player with its weights.
pub fn tetris(player: Builtin) -> Result<String> {
    let budget = player.budget().filter(|_| player.is_mini()).context("only the mini players fit in a submission")?;
    let weights = pack(&Weights::decode(MINI_WEIGHTS)?).context("only a generated network fits in a submission")?;
    let lines: Vec<_> = weights.as_bytes().chunks(LINE_WIDTH).map(String::from_utf8_lossy).collect();

    let main = include_str!("programs/tetris_solution.rs");
    let main = edit(main, "Budget { price: 1.0, allowance: 0, breadth: 0.0 }", &format!("{budget:?}"))?;
    let code = minify(&bundle(&main, &[TETRIS_RULES, TETRIS_PLAYER]))?;
    let header = format!(
        "// Written by `tumble tetris submission --player {}`, version {VERSION}. MIT licence.\n",
        player.name()
    );
    Ok(header + &edit(&code, "\"the weights\"", &format!("r\"\n{}\"", lines.join("\n")))?)
}

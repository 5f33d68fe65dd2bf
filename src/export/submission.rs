//! Builds our solutions as single source files that can be pasted into an online judge.

use super::bundle::{bundle, program, sources, Sources, TETRIS_RULES};
use super::edit::edit;
use super::minify::{minify, LINE_WIDTH};
use super::Problem;
use crate::player::builtin_player::BuiltinPlayer;
use crate::player::pack::pack;
use crate::player::weights::Weights;
use crate::text::figure;
use anyhow::{bail, ensure, Result};

/// Lists the source files of the player that go into the Tetris submission.
const TETRIS_PLAYER: Sources = sources!("player/core": "generator" "inputs" "learned" "math" "network" "outlook"
    "policy" "position" "search" "table" "unpack" "vector");

/// A submission may have at most this many bytes, which is SPOJ's default limit.
const MOST_BYTES: usize = 50_000;
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Returns the source of the submission for Dice or Schedule.
pub fn exact(problem: Problem) -> String {
    let header = format!("// Written by `tumble {} submission`, version {VERSION}. MIT licence.\n", problem.name());
    header + &program(problem, include_str!("programs/solution.rs"))
}

/// Returns the minified source of a Tetris submission that plays as `player`. Fails if the player
/// has no network, or if the network does not fit the size limit.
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
    let main = edit(main, "Budget::plain(1.0, 0, 0.0)", &format!("{budget:?}"))?;
    let code = minify(&bundle(&main, &[TETRIS_RULES, TETRIS_PLAYER]))?;
    let code = edit(&code, "\"the weights\"", &format!("r\"\n{}\"", lines.join("\n")))?;
    let name = player.builtin.name();
    let source =
        format!("// Written by `tumble tetris submission --player {name}`, version {VERSION}. MIT licence.\n{code}");

    // A judge's web form may send each line end as CRLF, so each line counts one byte more.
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

//! Tests that files written by earlier releases still open. The sample files must never be
//! regenerated.

use crate::support::{data, feed};
use tumble::tetris::Deal;
use tumble::unstable::player::core::network::Network;
use tumble::unstable::player::core::policy::Surface;
use tumble::unstable::player::core::position::Position;

#[test]
fn a_format_1_game_opens() {
    feed("tumble tetris explain", data("format-1/game.txt")).exits(0).says(&["Score 28 in 60 rounds", "bot: fast"]);
}

#[test]
fn format_1_results_open() {
    insta::assert_snapshot!(feed("tumble tetris compare -", data("format-1/results.jsonl")).ok());
}

/// Plays a game by the network's values, and returns their sum and the final column heights. These
/// change if any weight changes its meaning, so they also pin the input tables and the policy's
/// tables.
fn signature(file: &[u8]) -> String {
    let network = Network::from_bytes(file).unwrap();
    let mut position = Position::default();
    let mut total = 0.0;
    for piece in Deal::Uniform.pieces(0).take(300) {
        let steps = network
            .policy
            .shortlist(&Surface::of(&position.board), piece, 2.0)
            .map(|placement| position.step(placement));
        let valued = steps.filter(|step| !step.topped_out).map(|step| (network.value(&step.position), step.position));
        let (value, next) = valued.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        position = next;
        total += f64::from(value);
    }
    format!("{total:.4} {:?}", position.board.heights())
}

/// The expected values come from the release that wrote these files.
#[test]
fn format_1_weights_mean_the_same() {
    for (file, given) in [
        (&include_bytes!("../data/format-1/mini.net")[..], "633.1584 [0, 2, 4, 3, 3, 5, 4, 4, 3, 4, 4, 0]"),
        (include_bytes!("../data/format-1/full.net"), "649.3032 [5, 4, 4, 3, 3, 3, 0, 0, 1, 1, 0, 0]"),
        (include_bytes!("../data/format-1/shipped-mini.net"), "894.5785 [9, 6, 6, 7, 8, 7, 6, 6, 6, 6, 5, 0]"),
        (include_bytes!("../data/format-1/shipped-full.net"), "747.6270 [7, 5, 5, 5, 6, 5, 5, 5, 6, 5, 6, 0]"),
    ] {
        assert_eq!(signature(file), given);
    }
}

#[test]
fn format_2_weights_mean_the_same() {
    let samples = [
        &include_bytes!("../data/format-2/generated.net")[..],
        include_bytes!("../data/format-2/stored.net"),
        include_bytes!("../data/format-2/shipped-mini.net"),
    ];
    insta::assert_snapshot!(samples.map(signature).join("\n"));
}

#[test]
fn weights_for_each_stage_of_a_game_mean_the_same() {
    let network = Network::from_bytes(include_bytes!("../data/format-2/staged.net")).unwrap();
    let stages = [0, 1, 2, 3].map(|stage| Position { stage, ..Position::default() });
    assert_eq!(stages.map(|position| network.top_out(&position)), [5_100.0, 2_550.0, 1_275.0, 425.0]);
    insta::assert_snapshot!(format!("{:.4?}", stages.map(|position| network.value(&position))));
}

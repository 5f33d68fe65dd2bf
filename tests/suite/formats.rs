//! Files written by earlier releases still open. These samples are never regenerated.

use crate::support::{data, feed};
use tumble::tetris::Deal;
use tumble::unstable::player::features::Features;
use tumble::unstable::player::network::Network;
use tumble::unstable::player::policy::Surface;
use tumble::unstable::player::position::Position;

#[test]
fn a_format_1_game_opens() {
    feed("tumble tetris explain", data("format-1/game.txt")).exits(0).says(&["Score 28 in 60 rounds", "bot: fast"]);
}

#[test]
fn format_1_results_open() {
    insta::assert_snapshot!(feed("tumble tetris compare -", data("format-1/results.jsonl")).ok());
}

/// The values pin what each weight means, and so the inputs and the policy's tables too.
#[test]
fn format_1_weights_mean_the_same() {
    let samples = [&include_bytes!("../data/format-1/mini.net")[..], include_bytes!("../data/format-1/full.net")];
    let signatures = samples.map(|file| {
        let (network, mut position, mut total) = (Network::from_bytes(file).unwrap(), Position::default(), 0.0);
        for piece in Deal::Uniform.pieces(0).take(300) {
            let steps =
                network.shortlist(&Surface::of(&position.board), piece, 8).map(|placement| position.step(placement));
            let valued = steps
                .filter(|step| !step.topped_out)
                .map(|step| (network.value(&step.position, &mut Features::default()), step.position));
            let (value, next) = valued.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            (position, total) = (next, total + f64::from(value));
        }
        format!("{total:.4} {:?}", position.board.heights())
    });
    insta::assert_snapshot!(signatures.join("\n"));
}

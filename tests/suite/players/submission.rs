//! Tests the Tetris submission by compiling it and playing games against it.

use super::weights::random_tensors;
use crate::support::{compile, feed, run, Desk};
use tumble::unstable::player::weights::Weights;

/// Compiles `source` with CRLF line ends, as a web form would send it.
fn build(name: &str, source: &str) -> String {
    let with_crlf = source.replace('\n', "\r\n");
    assert!(with_crlf.is_ascii() && with_crlf.len() <= 50_000, "{} bytes", with_crlf.len());
    compile(name, &with_crlf)
}

fn submission(player: &str) -> String {
    build(player, &run(&format!("tumble tetris submission --player {player}")).ok())
}

#[test]
fn each_submission_makes_its_players_moves() {
    let pieces = run("tumble tetris gen --rounds 500").ok();
    for player in ["mini-fast", "mini", "mini-max"] {
        let built_in = feed(&format!("tumble tetris solve --player {player}"), &pieces).ok();
        assert_eq!(feed(&submission(player), &pieces).ok(), built_in);
    }
    run("tumble tetris submission --player strong").exits(2);
}

#[test]
fn a_users_network_is_submitted_and_makes_its_own_moves() {
    let desk = Desk::new();
    desk.write("own.net", include_bytes!("../../data/format-2/staged.net"));
    let program = build("own-network", &desk.run("tumble tetris submission --weights own.net").ok());
    let pieces = run("tumble tetris gen --rounds 40").ok();
    let moves = feed(&program, &pieces).ok();
    assert_eq!(moves, desk.feed("tumble tetris solve --player mini --weights own.net", &pieces).ok());
    assert_ne!(moves, feed("tumble tetris solve --player mini", &pieces).ok());
}

#[test]
fn a_network_that_cannot_be_submitted_is_refused_with_its_size_and_the_remedy() {
    let desk = Desk::new();
    let submit = |file: &[u8]| {
        desk.write("own.net", file);
        let ran = desk.run("tumble tetris submission --weights own.net").exits(2).notes(&["own.net"]);
        assert_eq!(ran.out, "");
        ran
    };
    submit(include_bytes!("../../data/format-1/shipped-full.net")).notes(&["824,998 bytes", "--mini --teacher"]);
    let unrounded = Weights::new(random_tensors(512, 32_767)).unwrap().encode();
    submit(&unrounded).notes(&["makes a submission of", "the limit is 50,000", "--from FILE"]);
    submit(b"weights").notes(&["not a weights file"]);
}

#[test]
#[cfg(unix)]
fn the_submission_satisfies_the_referee_and_plays_overtime() {
    let program = submission("mini-fast");
    let score = |bot: &str| {
        run(&format!("tumble tetris judge --games 1 --json {bot}")).exits(0).json_lines()[0]["score"].clone()
    };
    assert_eq!(score(&format!("-- {program}")), score("--player mini-fast"));
    for pieces in ["1\n".repeat(10_050), "4\n5\n5\n4\n4\n".repeat(2_010)] {
        assert_eq!(feed(&program, pieces).ok().lines().count(), 10_050);
    }
}

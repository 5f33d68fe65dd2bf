//! Tests both sides of the Tetris protocol: `solve` is the bot, and `interact` is the judge.

use crate::support::{feed, run, Desk, Ran};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

#[test]
fn solve_replies_before_the_next_piece_comes() {
    let desk = Desk::new();
    let mut child = desk.command("tumble tetris solve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut to_bot = child.stdin.take().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for line in ["1\n", "7\r", "4\r\n"] {
        to_bot.write_all(line.as_bytes()).unwrap();
        assert_eq!(replies.next().unwrap().unwrap().split(' ').count(), 2);
    }
    // The bot must exit at the 0, although its input stays open.
    to_bot.write_all(b"0\n").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
#[cfg(unix)]
fn solve_reads_nothing_after_the_zero() {
    use std::io::Read;
    let desk = Desk::new();
    desk.write("in.txt", "1\n0\nleft for the next reader");
    let mut file = std::fs::File::open(desk.path().join("in.txt")).unwrap();
    let output = desk.command("tumble tetris solve").stdin(file.try_clone().unwrap()).output().unwrap();
    let mut rest = String::new();
    file.read_to_string(&mut rest).unwrap();
    assert_eq!((output.status.code(), &*rest), (Some(0), "left for the next reader"));
}

#[test]
fn solve_refuses_a_piece_after_the_game() {
    let ran = feed("tumble tetris solve --player dellacherie", "7\n".repeat(10_001)).exits(2);
    assert_eq!(ran.notes(&["line 10001", "the game ended in round 10000"]).out.lines().count(), 10_000);
}

#[test]
fn interact_scores_the_replies_of_solve_as_play_does() {
    let desk = Desk::new();
    desk.write("pieces.txt", run("tumble tetris gen --seed 5 --rounds 300").ok());
    let replies = desk.feed("tumble tetris solve --player fast", desk.read("pieces.txt")).ok();
    let judged = desk.feed("tumble tetris interact --time-limit 300 --pieces pieces.txt", replies).exits(0);
    assert_eq!(judged.out, desk.read("pieces.txt") + "0\n");
    let score = judged.err.strip_prefix("Score = ").unwrap().trim_end();
    desk.run("tumble tetris play --player fast --pieces pieces.txt")
        .exits(0)
        .prints(&[&format!("Score {score} in 300 rounds")]);
}

#[test]
fn interact_accepts_a_top_out_and_rejects_a_fault() {
    feed("tumble tetris interact --time-limit 300", "0 0\n".repeat(100)).exits(0).notes(&["Score = 0"]);
    feed("tumble tetris interact --time-limit 300", "0 0\n0 11\n").exits(1).notes(&["WA: in round 2", "sticks out"]);
    feed("tumble tetris interact --time-limit 300", "0 0\n").exits(1).notes(&["RTE: in round 2", "no reply"]);
}

#[test]
fn interact_does_not_read_pieces_from_the_bot() {
    feed("tumble tetris interact --pieces -", "1\n").exits(2).notes(&["standard input carries the bot's replies"]);
}

/// This imitates `oj`, which keeps the pipe open after the bot has crashed.
#[test]
fn interact_gives_up_on_a_silent_bot() {
    let desk = Desk::new();
    let start = |line| desk.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    for child in ["tumble tetris interact --time-limit 0.1", "tumble tetris interact"].map(start) {
        let mut child = child.unwrap();
        let _held_open = child.stdin.take();
        Ran::from(child.wait_with_output().unwrap()).exits(1).notes(&["TLE: in round 1", "crashed", "\nScore = 0\n"]);
    }
}

#[test]
#[cfg(unix)]
fn interact_hands_on_the_callers_variables_for_tuning() {
    let desk = Desk::new();
    desk.write("pieces.txt", "1\n");
    let tested = desk.shell("export COLUMN=5; tumble tetris interact --pieces pieces.txt -- sh -c 'echo 0 $COLUMN'");
    tested.exits(0).prints(&["\n0 5\n"]);
}

#[test]
#[cfg(unix)]
fn interact_starts_a_bot_as_atcoders_testers_do() {
    use crate::support::{quoted, TUMBLE};
    let desk = Desk::new();
    let pieces = run("tumble tetris gen --seed 5 --rounds 300").ok();
    desk.write("pieces.txt", &pieces);
    let solve = format!("printf 'Score = 9999' >&2; exec {} tetris solve --player dellacherie", quoted(TUMBLE));
    for (options, input) in [("", &*pieces), ("--pieces -", &pieces), ("--pieces pieces.txt", "")] {
        let tested =
            desk.feed(&format!("tumble tetris interact {options} -- sh -c {}", quoted(&solve)), input).exits(0);
        let score = tested.err.strip_prefix("Score = 9999\nScore = ").unwrap().trim_end();
        let summary = format!("Score {score} in 300 rounds");
        desk.run("tumble tetris play --player dellacherie --pieces pieces.txt").exits(0).prints(&[&summary]);
        feed("tumble tetris explain", tested.out).exits(0).prints(&[&summary]);
    }
    let crashed = run("tumble tetris interact --seed 0 -- sh -c 'exit 3'").exits(1);
    crashed.notes(&["RTE: in round 1", "\nScore = 0\n"]).prints(&["seed 0"]);
    run("tumble tetris interact --seed 1 --time-limit 0.1 -- sleep 1000").exits(1).notes(&["TLE: "]);
    run("tumble tetris interact -- true").exits(2).notes(&["give the pieces on standard input"]);
    run("tumble tetris interact --seed 1 -- ./missing").exits(2).notes(&["cannot start ./missing"]);
}

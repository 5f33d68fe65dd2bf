//! Submissions and packages, compiled and run.

use crate::support::{compile, data, feed, run, Desk};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

fn submission(name: &str, command: &str) -> String {
    let source = run(command).ok();
    // Also when a form sends every line end as CRLF.
    assert!(source.is_ascii() && source.len() + source.lines().count() <= 50_000, "{} bytes", source.len());
    compile(name, &source)
}

fn files(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut pending, mut files) = (vec![directory.to_path_buf()], BTreeMap::new());
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => drop(files.insert(path.strip_prefix(directory).unwrap().into(), fs::read(&path).unwrap())),
        }
    }
    files
}

#[test]
fn the_dice_submission_answers_and_ignores_what_follows() {
    let program = submission("dice", "tumble dice submission");
    for input in
        [data("dice.in"), data("dice.in").replace('\n', " ") + "junk", data("dice.in").trim_end().to_string() + "\x1a"]
    {
        assert_eq!(feed(&program, input).ok(), data("dice.ans"));
    }
}

#[test]
fn the_schedule_submission_answers_and_ignores_what_follows() {
    let program = submission("schedule", "tumble schedule submission");
    for seed in 0..20 {
        let input = run(&format!("tumble schedule gen --seed {seed}")).ok();
        assert_eq!(feed(&program, input.clone() + "junk").ok(), feed("tumble schedule solve", input).ok());
    }
}

#[test]
fn each_tetris_submission_makes_its_players_moves() {
    let pieces = run("tumble tetris gen --rounds 500").ok();
    for player in ["mini-fast", "mini", "mini-max"] {
        let program = submission(player, &format!("tumble tetris submission --player {player}"));
        assert_eq!(feed(&program, &pieces).ok(), feed(&format!("tumble tetris solve --player {player}"), &pieces).ok());
    }
    run("tumble tetris submission --player strong").exits(2);
}

#[test]
#[cfg(unix)]
fn the_tetris_submission_satisfies_the_referee_and_plays_overtime() {
    let program = submission("mini-fast", "tumble tetris submission --player mini-fast");
    let score = |bot: &str| {
        run(&format!("tumble tetris judge --games 1 --json {bot}")).exits(0).json_lines()[0]["score"].clone()
    };
    assert_eq!(score(&format!("-- {program}")), score("--player mini-fast"));
    for pieces in ["1\n".repeat(10_050), "4\n5\n5\n4\n4\n".repeat(2_010)] {
        assert_eq!(feed(&program, pieces).ok().lines().count(), 10_050);
    }
}

#[test]
fn a_packages_secret_data_follows_its_printed_seed() {
    for problem in ["dice", "schedule", "tetris"] {
        let desk = Desk::new();
        let told = desk.run(&format!("tumble {problem} package a")).ok();
        let seed = told.split("--seed ").nth(1).unwrap().split('.').next().unwrap();
        desk.run(&format!("tumble {problem} package b --seed {seed}")).exits(0);
        desk.run(&format!("tumble {problem} package c")).exits(0);
        let [a, b, c] = ["a", "b", "c"].map(|name| files(&desk.path().join(name)));
        assert!(a == b && a != c, "{problem}");
        desk.run(&format!("tumble {problem} package a")).exits(2).says(&["is not empty"]);
        assert!(files(&desk.path().join("a")) == a);
    }
}

#[test]
fn the_packages_interactor_scores_and_rejects() {
    let desk = Desk::new();
    desk.run("tumble tetris package p --games 1").exits(0);
    let interactor = compile("interactor", &desk.read("p/output_validators/interactor/interactor.rs"));
    desk.write("in", "1\n1\n1\n");
    let judge = |replies: &str| desk.feed(&format!("{interactor} in ans ."), replies);
    assert_eq!(judge("0 0\n0 4\n0 8\n").exits(42).out, "1\n1\n1\n0\n");
    assert_eq!(desk.read("score.txt"), "1\n");
    for (replies, cause) in [("0 9\n", "sticks out"), ("0 0\n", "no reply"), ("0 0\n0 4\n0 8\nbye\n", "after the game")]
    {
        judge(replies).exits(43);
        assert!(desk.read("judgemessage.txt").contains(cause));
    }
}

//! `judge` for Dice and Schedule. Here, against solutions with the usual mistakes.

mod files;
mod folders;
mod headers;
mod languages;
mod linking;
mod machines;
mod programs;
mod verdicts;

use crate::solutions::flawed;
use crate::support::{compile, feed, quoted, run, Desk, TUMBLE};
use serde_json::Value;

/// The failure, after checking that its input is valid, minimal and really answered wrongly.
#[track_caller]
fn caught(problem: &str, mistake: &str) -> Value {
    let program = format!("{} {mistake}", flawed(problem));
    let ran = run(&format!("tumble {problem} judge --json --cases 10 --shrink-time 200 --time-limit 60 -- {program}"));
    let report = ran.exits(1).json_lines().remove(0);
    assert!(report["verdict"] == "WA" && report["failure"]["minimal"] == true, "{mistake}: {report}");
    assert_eq!(report["failure"]["mistake"], mistake);
    let input = report["failure"]["input"].as_str().unwrap();
    feed(&format!("tumble {problem} validate"), input).exits(0);
    assert_ne!(feed(&program, input).ok(), feed(&format!("tumble {problem} solve"), input).ok());
    report["failure"].clone()
}

#[test]
fn right_solutions_are_accepted() {
    for problem in ["dice", "schedule"] {
        let ran = run(&format!("tumble {problem} judge --time-limit 60 -- {}", flawed(problem))).exits(0);
        assert_eq!(ran.prints(&["AC on "]).err, "");
    }
}

#[test]
fn each_dice_mistake_is_caught_with_a_few_dice() {
    for (mistake, most_dice) in [
        ("only-the-largest-face", 3),
        ("smallest-face-first", 2),
        ("needs-a-drop-of-two", 2),
        ("loses-the-front", 6),
        ("keeps-the-old-pile", 2),
        ("narrow-pile", 20),
        ("low-pile", 45),
    ] {
        let failure = caught("dice", mistake);
        let dice = failure["input"].as_str().unwrap().matches(' ').count();
        assert!(dice <= most_dice, "{mistake} took {dice} dice");
    }
}

#[test]
fn each_schedule_mistake_is_caught_and_other_readings_are_named() {
    for (mistake, largest_k) in [
        ("never-if-the-week-nets-zero", 1),
        ("five-for-k", 1),
        ("checks-before-the-night", 1),
        ("weeks-from-zero", 1),
        ("days-from-zero", 1),
        ("no-ten-hour-cap", 12),
        ("gives-up-early", 1000),
        ("banks-sleep", 2),
        ("debt-must-exceed-k", 2),
        ("only-weekends-repay", 12),
    ] {
        let failure = caught("schedule", mistake);
        let k: u64 = failure["input"].as_str().unwrap().lines().next().unwrap().parse().unwrap();
        assert!(k <= largest_k, "{mistake}: {failure}");
    }
    let ran = run(&format!("tumble schedule judge --cases 0 --time-limit 60 -- {} banks-sleep", flawed("schedule")));
    ran.exits(1).prints(&["another reading of the statement: sleep can be banked", "our only evidence"]);
}

#[test]
fn a_saved_input_fails_until_the_bug_is_fixed() {
    let desk = Desk::new();
    let program = flawed("dice");
    let report = desk
        .run(&format!("tumble dice judge --cases 0 --time-limit 60 --save bug.txt -- {program} only-the-largest-face"))
        .exits(1);
    report.prints(&["WA on the case", "Expected output:", "Its output:", "rolls"]);
    desk.run(&format!("tumble dice judge --time-limit 60 --input bug.txt -- {program} only-the-largest-face")).exits(1);
    desk.run(&format!("tumble dice judge --time-limit 60 --input bug.txt -- {program}"))
        .exits(0)
        .prints(&["AC on 1 case;"]);
    desk.run(&format!("tumble dice judge --time-limit 60 --input bug.txt --save bug.txt -- {program}")).exits(2);
}

#[test]
fn other_spacing_is_accepted_with_a_warning() {
    let script = quoted(&format!("{} dice solve | sed 's/$/ /'", quoted(TUMBLE)));
    let ran = run(&format!("tumble dice judge --cases 0 --time-limit 60 -- sh -c {script}"));
    ran.exits(0).notes(&["the tokens match but the bytes do not"]);
}

#[test]
fn a_program_that_misbehaves_still_gets_its_report() {
    let bot = compile("mock_bot", include_str!("../programs/mock_bot.rs"));
    let judge = |options: &str| run(&format!("tumble schedule judge --jobs 1 --shrink-time 0.01 {options}")).exits(1);
    judge(&format!("--time-limit 0.2 -- {bot} hangs")).prints(&["TLE on the case sample", "until it was stopped"]);
    judge(&format!("--time-limit 60 --memory-limit 100 -- {bot} hoards")).prints(&["MLE on the case sample"]);
    let crash = judge(&format!("--time-limit 60 -- {bot} crashes")).prints(&[
        "RTE on the case sample",
        "SIGABRT",
        "last words",
    ]);
    assert!(!crash.out.contains("Answer:"), "a crash needs no explanation");
    judge(&format!("--time-limit 60 -- {bot} floods 1")).prints(&["WA on the case sample", "far too long"]);
    run("tumble dice judge -- ./no-such-program").exits(2).notes(&["cannot start"]);
}

#[test]
fn state_that_is_left_over_between_datasets_is_named_in_any_form() {
    const ALONE: &str = "It passes each of these datasets alone";
    let desk = Desk::new();
    desk.script("adds", "$tumble dice solve | awk '{ $1 += NR - 1; print }'");
    let judge = |program: &str| desk.run(&format!("tumble dice judge --cases 0 --time-limit 60 {program}")).exits(1);
    judge("adds").prints(&[ALONE, "are reset"]);
    assert!(!judge(&format!("-- {} needs-a-drop-of-two", flawed("dice"))).out.contains(ALONE));
}

//! Several bots, short games, folders of pieces, and luck.

use super::bot;
use crate::kernel::{OUR_TOOLS, SANDBOX};
use crate::support::{data, feed, run, Desk};
use serde_json::{json, Value};

fn column(games: &[Value], field: &str) -> Value {
    games.iter().map(|game| game[field].clone()).collect()
}

#[test]
fn rivals_play_the_same_seeds_and_a_broken_one_stops_no_other() {
    let desk = Desk::new();
    desk.write("bots/broken.c", "int main(void) { return nothing; }");
    desk.script("bots/copy", "exec $tumble tetris solve --player dellacherie");
    desk.script("bots/quits", "read piece");
    let options = "--games 2 --rounds 90 --json --record-dir games --player dellacherie";
    let ran = desk.run(&format!("tumble tetris judge {} {options} bots", *OUR_TOOLS));
    let ran =
        ran.exits(1).notes(&["CE for bots/broken.c", "RTE for bots/quits on seed 0", "the same score in every game"]);
    let games = ran.json_lines();
    assert_eq!(column(&games, "seed"), json!([0, 0, 0, 0, 1, 1, 1, 1]));
    assert_eq!(column(&games[..4], "verdict"), json!(["AC", "CE", "AC", "RTE"]));
    assert_eq!(column(&games[..4], "rounds"), json!([90, 0, 90, 0]));
    assert!(desk.read("games/bots-copy/seed-1.txt").contains("bot: bots/copy"));
    assert!(desk.read("games/dellacherie/seed-1.txt").contains("bot: dellacherie"));
    let report = &feed("tumble tetris compare --json", &ran.out).exits(0).json_lines()[0];
    let bots = column(report["runs"].as_array().unwrap(), "bot");
    assert_eq!(bots, json!(["dellacherie", "bots/broken.c", "bots/copy", "bots/quits"]));
}

#[test]
fn the_others_are_compared_with_the_first_bot_named_however_it_is_named() {
    for (bots, first) in [
        ("/bin/true --bot b=false --player dellacherie", "/bin/true"),
        ("--bot b=false --player dellacherie /bin/true", "b"),
        ("--player dellacherie /bin/true --bot b=false", "dellacherie"),
    ] {
        let ran = run(&format!("tumble tetris judge --games 1 --rounds 3 {bots}"));
        ran.exits(1).prints(&[&format!("Each bot's difference from {first}, the first one named")]);
    }
}

#[test]
fn fast_is_shown_to_beat_dellacherie_within_sixty_games() {
    let ran =
        run("tumble tetris judge --until-decided --games 60 --rounds 1000 --json --player dellacherie --player fast");
    let ran = ran.exits(0).notes(&["fast is better than dellacherie"]);
    let winner = |lines: &[&str]| {
        feed("tumble tetris compare --json", lines.join("\n")).exits(0).json_lines()[0]["pairs"][0]["winner"].clone()
    };
    let lines: Vec<_> = ran.out.lines().collect();
    assert_eq!([winner(&lines), winner(&lines[..lines.len() - 2])], [json!("fast"), Value::Null]);
    let games = ran.json_lines();
    assert!(games[0]["weights"].is_null() && games[1]["weights"].as_str().unwrap().len() == 16);
    assert_eq!(games[1]["release"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn named_bots_have_their_own_arguments() {
    let desk = Desk::new();
    let source = r#"#include <stdio.h>
        int main(int count, char **words) {
            for (int piece; scanf("%d", &piece) == 1 && piece; fflush(stdout)) puts(words[1]);
        }"#;
    desk.write("my bot.c", source);
    let bots = r#"--bot "legal='my bot.c' '0 0'" --bot "wide='my bot.c' '0 11'" --bot 'quits=sh -c true'"#;
    let ran = desk.run(&format!("tumble tetris judge --games 1 --json --record-dir games {bots}")).exits(1);
    assert_eq!(column(&ran.json_lines(), "bot"), json!(["legal", "wide", "quits"]));
    assert_eq!(column(&ran.json_lines(), "verdict"), json!(["AC", "WA", "RTE"]));
    assert!(desk.read("games/legal/seed-0.txt").contains("bot: legal"));
    let repeat = ran.err.lines().skip_while(|line| *line != "To repeat it:").nth(1).unwrap();
    desk.run(repeat).exits(1).prints(&["WA on seed 0", "wide: 1 game"]);
    for (bots, complaint) in [
        ("--bot a=true --bot a=false", "a is named twice"),
        ("--bot fast=true --player fast", "fast is named twice"),
        ("--bot './bot --depth=3'", "expected NAME=COMMAND"),
        ("--bot a=", "expected NAME=COMMAND"),
        ("--bot a=missing.py", "cannot read missing.py"),
    ] {
        desk.run(&format!("tumble tetris judge {bots}")).exits(2).notes(&[complaint]);
    }
}

#[test]
fn a_folder_with_one_program_will_do_for_a_bot() {
    let desk = Desk::new();
    desk.write("o.txt", "7\n".repeat(6));
    desk.write("mine/bot.py", "from moves import reply\nwhile input() != '0':\n    reply()\n");
    desk.write("mine/moves.py", "def reply():\n    print(0, 0, flush=True)\n");
    let commands = ["play --pieces o.txt mine", "judge --pieces o.txt --bot a='mine --deep'"];
    for command in commands {
        desk.run(&format!("tumble tetris {command} {}", *SANDBOX)).exits(0);
    }
    desk.write("mine/tune.py", "print('tuned')\n");
    for command in commands {
        desk.run(&format!("tumble tetris {command} {}", *SANDBOX))
            .exits(2)
            .notes(&["mine/bot.py, mine/tune.py", "--main"]);
        desk.run(&format!("tumble tetris {command} --main bot.py")).exits(0);
    }
    desk.run(&format!("tumble tetris judge {} --pieces o.txt mine", *SANDBOX)).exits(1).prints(&["o.txt", " mine\n"]);
}

#[test]
fn a_bot_that_cannot_be_built_here_takes_no_part_in_a_match() {
    let desk = Desk::new();
    desk.write("a.rare", "");
    desk.write("rare.toml", "[rare]\nextensions = ['rare']\nrun = 'no-such-tool {source}'\n");
    let games = |bots: &str, code| {
        let line = format!("tumble tetris judge --until-decided --rounds 90 --json --languages rare.toml {bots}");
        desk.run(&line).exits(code).json_lines().len()
    };
    assert_eq!(games("--player dellacherie a.rare", 2), 0);
    assert_eq!(games("--player dellacherie /bin/false a.rare", 2), games("--player dellacherie /bin/false", 1));
}

#[test]
fn a_match_that_cannot_be_decided_ends() {
    let judge = |bots: &str| run(&format!("tumble tetris judge --until-decided --rounds 3 --json {bots}"));
    let even = judge(&format!("--games 4 --player dellacherie -- {}", bot())).exits(0).notes(&["No winner"]);
    assert_eq!(even.json_lines().len(), 8);
    assert_eq!(judge("/bin/true /bin/false").exits(1).notes(&["both failed every game"]).json_lines().len(), 20);
    judge("--player fast").exits(2).notes(&["needs two bots"]);
}

#[test]
fn pieces_come_from_lists_records_and_folders_of_them() {
    let desk = Desk::new();
    let record = data("format-1/game.txt");
    desk.write("deals/game.txt", &record);
    desk.write("deals/game.log", "its stderr");
    desk.write("deals/list.txt", "1\n2\n3\n");
    desk.write("deals/same.txt", "1\n2\n3\n0\n");
    let judge =
        |options: &str| desk.run(&format!("tumble tetris judge --json --player dellacherie --pieces {options}"));
    let games = judge("deals --record-dir games").exits(0).notes(&["Skipped deals/same.txt"]).json_lines();
    assert_eq!(column(&games, "rounds"), json!([60, 3]));
    assert_eq!(column(&judge("games").exits(0).json_lines(), "pieces_hash"), column(&games, "pieces_hash"));
    judge("deals --record-dir deals").exits(2).notes(&["name another file"]);
    assert_eq!(desk.read("deals/game.txt"), record);
    for (text, place) in [("1\n2\n9\n", "line 3"), ("1\n2 3\n4\n5\n", "line 2"), ("1 2 3 4 5 6 7\n", "line 1")] {
        desk.write("slip.txt", text);
        judge("slip.txt").exits(2).notes(&["slip.txt", place]);
    }
}

/// The mean luck, in standard errors.
fn bias(options: &str) -> f64 {
    let games =
        run(&format!("tumble tetris judge --luck --json {options}")).exits(0).notes(&["without luck"]).json_lines();
    let luck: Vec<_> = games.iter().map(|game| game["luck"].as_f64().unwrap()).collect();
    luck.iter().sum::<f64>() / luck.iter().map(|luck| luck * luck).sum::<f64>().sqrt()
}

#[test]
fn luck_averages_zero_even_for_a_bot_that_fails_on_one_piece() {
    assert!(bias("--games 60 --rounds 100 --player dellacherie").abs() < 4.0);
    // Left out, the last piece would bias the sum, since it is always an S.
    let desk = Desk::new();
    desk.script("picky", "while read piece && [ $piece != 4 ]; do [ $piece = 0 ] && exit; echo 0 0; done");
    let games = desk.run("tumble tetris judge --luck --json --games 60 --rounds 1 picky").exits(1).json_lines();
    let lucks = games.iter().map(|game| game["luck"].as_f64().unwrap());
    let failed = games.iter().find(|game| game["verdict"] == "RTE").unwrap();
    assert_ne!(failed["luck"], 0.0);
    let pieces = (0..60).map(|seed| tumble::tetris::Deal::Uniform.pieces(seed).next().unwrap().number());
    let by_piece: std::collections::BTreeMap<_, _> = pieces.zip(lucks).collect();
    assert!(by_piece.len() == 7 && by_piece.values().sum::<f64>().abs() < 0.01, "{by_piece:?}");
}

#[test]
fn luck_is_refused_where_it_would_be_biased() {
    for options in ["--deal bag", "--pieces -"] {
        feed(&format!("tumble tetris judge --luck --player fast {options}"), "1\n").exits(2).notes(&["uniform pieces"]);
    }
}

//! Tests that the C interactor of the Tetris package agrees with the library's referee.

use crate::support::{play, Desk};
use std::fs;
use std::io::Write;
use std::process::Stdio;
use tumble::tetris::{Builtin, Deal, Game, Piece, Placement};
use tumble::unstable::Random;

/// Returns a test directory that holds the interactor, compiled as DOMjudge compiles it.
fn desk(options: &str) -> Desk {
    let desk = Desk::new();
    desk.run(&format!("tumble tetris package p --games 1 {options}")).exits(0);
    desk.run("cc -Wall -Wextra -Werror -O2 -std=gnu11 p/output_validators/interactor/interactor.c -o run").exits(0);
    desk.write("ans", "");
    desk
}

/// Checks that the interactor and the referee agree on `replies`. Returns the score, or `None` if
/// both reject the replies.
#[track_caller]
fn agreed(desk: &Desk, pieces: &[Piece], replies: impl AsRef<[u8]>) -> Option<u64> {
    let replies = replies.as_ref();
    desk.write("in", String::from_iter(pieces.iter().map(|piece| format!("{}\n", piece.number()))));
    desk.write("replies", replies);
    let result = desk.run("tumble tetris judge --json --pieces in -- cat replies").json_lines().remove(0);
    let score = if result["verdict"] == "AC" { result["score"].as_u64() } else { None };

    let _ = fs::remove_file(desk.path().join("score.txt"));
    let copy = desk.feed("./run in ans ./", replies);
    let written = fs::read_to_string(desk.path().join("score.txt")).ok().map(|text| text.trim().parse().unwrap());
    let code = if score.is_some() { 42 } else { 43 };
    assert_eq!((copy.code, written), (Some(code), score), "{}", replies.escape_ascii());
    if score.is_some() {
        let rounds = result["rounds"].as_u64().unwrap() as usize;
        assert_eq!(copy.out, desk.read("in")[..2 * rounds].to_string() + "0\n");
    }
    score
}

fn lines(moves: &[Placement]) -> String {
    moves.iter().map(|placement| format!("{placement}\n")).collect()
}

#[test]
fn it_scores_right_bots_as_the_referee_does() {
    let desk = desk("");
    let pieces: Vec<_> = Deal::Uniform.pieces(0).take(10_000).collect();
    let (game, moves) = play(&mut *Builtin::Fast.player(), pieces.iter().copied());
    assert!(game.tetrises() > 0 && game.bonuses() > 0 && game.burned() > 0);
    assert_eq!(agreed(&desk, &pieces, lines(&moves)), Some(game.score().into()));

    // A good player that often makes a random move, in any legal rotation, clears rows among holes
    // until it tops out.
    for seed in 0..40 {
        let mut game = Game::new();
        let mut random = Random::new(seed);
        let mut moves = Vec::new();
        let pieces: Vec<_> = Deal::Uniform.pieces(seed).take(10_000).collect();
        while !game.is_over() {
            let piece = pieces[moves.len()];
            let slip = Placement::new(piece, random.below(4) as i64, random.below(48) as i64);
            moves.push(slip.unwrap_or_else(|_| Builtin::Dellacherie.player().choose(&game, piece)));
            game.play(moves[moves.len() - 1]).unwrap();
        }
        assert!(game.topped_out());
        assert_eq!(agreed(&desk, &pieces, lines(&moves)), Some(game.score().into()));
    }
}

#[test]
fn it_takes_the_same_moves_as_the_referee() {
    let desk = desk("");
    for piece in Piece::ALL {
        for rotation in 0..4 {
            let last = (0..12).rfind(|&column| Placement::new(piece, rotation, column).is_ok()).unwrap();
            assert_eq!(agreed(&desk, &[piece], format!("{rotation} {last}\n")), Some(0));
            assert_eq!(agreed(&desk, &[piece], format!("{rotation} {}\n", last + 1)), None);
        }
    }
}

#[test]
fn it_judges_odd_replies_as_the_referee_does() {
    let desk = desk("");
    let padded = |length: usize| format!("{:>length$}\n", "0 8");
    let judge = |last: &[u8]| agreed(&desk, &[Piece::I; 3], [b"0 0\n0 4\n", last].concat());
    for right in ["0 8\n", "0 8", "0 8\r\n", " \t2  8 \x0c\n", "+0 +08\n", "-0 8\n", &padded(4095)] {
        assert_eq!(judge(right.as_bytes()), Some(1));
    }
    let misspelt = ["", "\n", "0", "0\n8\n", "\n0 8\n", "0 8 0\n", "0,8\n", "0 8.0\n", "0 0x8\n", "0+8\n", "+ 8\n"];
    let hidden = ["0 8\0\n", "0\x0b8\n", "0\u{a0}8\n", "\u{feff}0 8\n", &padded(4096)];
    let illegal = ["4 8\n", "-1 8\n", "0 -1\n", "0 9\n", "4294967296 8\n", "0 18446744073709551624\n"];
    let talkative = ["0 8\nbye\n", "0 8\n\n", "0 8\n0 0\n"];
    for wrong in [&misspelt[..], &hidden, &illegal, &talkative].concat() {
        assert_eq!(judge(wrong.as_bytes()), None);
        assert!(!desk.read("judgemessage.txt").trim().is_empty());
    }
}

#[test]
fn it_holds_a_bot_to_the_pass_mark_in_whole_games() {
    let desk = desk("--pass-mark 2");
    // Every three pieces clear a row, and then a tower of six pieces ends the game.
    let judge = |rows: usize| desk.feed("./run in ans .", "0 0\n0 4\n0 8\n".repeat(rows) + &"1 0\n".repeat(6));
    desk.write("in", "1\n".repeat(10_000));
    judge(2).exits(42);
    judge(1).exits(43);
    assert_eq!(desk.read("judgemessage.txt"), "it scored 1, below the pass mark of 2\n");
    desk.write("in", "1\n".repeat(9_999));
    judge(1).exits(42);
    assert!(!desk.path().join("score.txt").exists());
}

#[test]
fn it_never_blames_a_bot_for_bad_data() {
    let desk = desk("");
    desk.run("./run missing ans .").exits(1);
    for pieces in ["", "1\n8\n", "1\nI\n"] {
        desk.write("in", pieces);
        desk.run("./run in ans .").exits(1).says(&["pieces in in"]);
    }
}

/// The bot and the interactor are joined by pipes, as on a contest system. Stopping a bot that
/// never exits is that system's job, so the interactor must not reject such a bot.
#[test]
fn it_lets_a_bot_end_as_the_referee_does() {
    let desk = desk("");
    desk.write("in", "1\n1\n1\n");
    let replies = r#"while read piece && [ "$piece" != 0 ]; do echo 0 0; done"#;
    let to_the_end = "while read rest; do :; done";
    for (ending, verdict, code) in [
        ("exit", "AC", 42),
        (to_the_end, "AC", 42),
        ("echo bye", "WA", 43),
        (&format!("{to_the_end}; echo bye"), "WA", 43),
        ("exec sleep 1000", "TLE", 42),
    ] {
        desk.write("bot.sh", format!("{replies}\n{ending}\n"));
        let judged = desk.run("tumble tetris judge --json --time-limit 2 --pieces in -- sh bot.sh").json_lines();
        assert_eq!(judged[0]["verdict"], verdict, "{ending}");

        let mut bot = desk.command("sh bot.sh").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let to_bot = bot.stdin.take().unwrap();
        let from_bot = bot.stdout.take().unwrap();
        let mut interactor = desk.command("./run in ans .").stdin(from_bot).stdout(to_bot).spawn().unwrap();
        assert_eq!(interactor.wait().unwrap().code(), Some(code), "{ending}");
        if verdict == "TLE" {
            bot.kill().unwrap();
        }
        assert_eq!(bot.wait().unwrap().success(), verdict != "TLE", "{ending}");
    }
}

#[test]
fn it_outlives_a_bot_that_has_closed_its_input() {
    let desk = desk("");
    desk.write("in", "1\n1\n");
    let mut child = desk.command("./run in ans .").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"0 0\n").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(43));
}

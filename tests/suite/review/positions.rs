//! Tests the commands that take any position: `tetris best`, the library's adviser, and the ways to start `tetris
//! play`.

use super::{log, moves_by, number, tetris_ready};
use crate::support::{feed, play, run, seeded, Desk};
use proptest::prelude::*;
use std::collections::HashSet;
use tumble::tetris::{Adviser, Board, Builtin, Deal, Game, Piece, Placement, COLUMNS, ROUNDS};

const READY: &str = "###########.\n";

fn picture(board: &Board) -> Vec<String> {
    let cell = |x, y| if board.is_filled(x, y) { '#' } else { '.' };
    (0..24).rev().map(|y| (0..COLUMNS).map(|x| cell(x, y)).collect()).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_board_in_play_reads_back_from_its_picture(moves in prop::collection::vec((0..7usize, 0..42usize), 0..60)) {
        let mut game = Game::new();
        for (piece, choice) in moves {
            let placements: Vec<_> = Piece::ALL[piece].placements().collect();
            game.play(placements[choice % placements.len()]).unwrap();
            let read = Board::from_rows(picture(game.board()));
            if game.topped_out() {
                prop_assert_eq!(read.unwrap_err().line(), 25 - game.board().height());
                break;
            }
            prop_assert_eq!(read, Ok(*game.board()));
        }
    }
}

#[test]
fn every_distinct_move_is_ranked_and_the_first_is_the_players() {
    let (game, _) = play(&mut *Builtin::Dellacherie.player(), Deal::Uniform.pieces(2).take(50));
    for piece in Piece::ALL {
        let moves = Adviser::new().rank(&game, piece);
        let ranked: HashSet<_> = moves.iter().map(|ranked| ranked.placement).collect();
        assert_eq!((moves.len(), ranked), (piece.placements().count(), piece.placements().collect()));
        assert_eq!((moves[0].placement, moves[0].loses), (Builtin::Fast.player().choose(&game, piece), 0.0));
        assert!(moves.is_sorted_by(|a, b| a.loses <= b.loses) && moves[moves.len() - 1].loses > 0.5);
    }
    assert!(Adviser::new().rank(&Game::resumed(Board::default(), ROUNDS, false), Piece::I).is_empty());
}

#[test]
fn a_top_out_loses_what_was_left_to_win() {
    let board = Board::from_rows([READY; 17]).unwrap();
    let fatal = Placement::new(Piece::I, 1, 0).unwrap();
    for (played, believable) in [(0, 6_000.0..7_142.0), (9_000, 550.0..750.0), (9_990, 8.0..41.0)] {
        let moves = Adviser::new().rank(&Game::resumed(board, played, false), Piece::I);
        let loses = moves.iter().find(|ranked| ranked.placement == fatal).unwrap().loses;
        assert!(believable.contains(&loses), "{loses} after {played} rounds");
    }
}

#[test]
fn an_adviser_takes_weights() {
    let adviser = Adviser::with_weights(include_bytes!("../../data/format-1/shipped-mini.net")).unwrap();
    let game = Game::resumed(Board::from_rows([READY; 4]).unwrap(), 11, false);
    assert_ne!(adviser.rank(&game, Piece::T), Adviser::new().rank(&game, Piece::T));
    assert_eq!(adviser.rank(&game, Piece::T)[0].placement, adviser.player().choose(&game, Piece::T));
    assert!(Adviser::with_weights(b"no network").is_err());
}

#[test]
fn a_board_reads_the_same_however_it_is_drawn() {
    let best = |options: &str, board: &str| feed(&format!("tumble tetris best {options}"), board).ok();
    let expected = best("--piece 1 --json", &READY.repeat(16));
    let moves = &serde_json::from_str::<serde_json::Value>(&expected).unwrap()["moves"];
    assert_eq!(moves[0], serde_json::json!({ "rotation": 1, "column": 11, "loses": 0.0 }));
    assert!(moves.as_array().unwrap().len() == 21 && number(&moves[1]["loses"]) > 0.0);

    let ready = tetris_ready("0 0").replace("1\n0 0\n", "");
    let own: String = feed("tumble tetris explain", ready).ok().split_inclusive('\n').take(24).collect();
    let spelled = ["1 1 1 1 1 1 1 1 1 1 1 0\r\n", "\n  XXXXXXXXXXX_\t\r", &("\u{2588}".repeat(11) + ".\n")];
    for board in spelled.map(|row| row.repeat(16)).into_iter().chain([own]) {
        assert_eq!(best("--piece i --json", &board), expected, "{board}");
    }
    assert!(best("--piece I", &READY.repeat(16)).contains("###########@    "));
    assert!(best("--piece I --after-tetris", &READY.repeat(4)).contains("passes up a bonus"));
}

#[cfg(unix)]
#[test]
fn a_round_prints_the_command_that_ranks_its_moves() {
    let desk = Desk::new();
    desk.write("game.txt", tetris_ready("1 11\n1\n0 0\n6\n9 9").replace("9 9\n0\n", "9 9\n"));
    let after_a_tetris = format!("--piece I --round 46 --after-tetris <<E\n{}E", READY.repeat(12));
    let before_a_fault = format!("--piece T --round 47 <<E\n####........\n{}E", READY.repeat(12));
    for (round, by_hand) in [(1, "--piece I <<E\n............\nE"), (46, &after_a_tetris), (47, &before_a_fault)] {
        let shown = desk.run(&format!("tumble tetris explain game.txt --round {round}")).ok();
        let ranked = desk.shell(shown.lines().last().unwrap()).ok();
        assert_eq!(ranked, desk.shell(&format!("tumble tetris best {by_hand}")).ok());
    }
}

#[test]
fn a_board_that_cannot_occur_is_refused_with_its_place() {
    for (board, cause) in [
        ("", "line 1: found nothing"),
        ("............\n\n#..........\n", "line 3: found 11 cells, expected 12"),
        ("#............\n", "line 1: found 13 cells"),
        ("#...........\n############\n", "line 2: this row is full"),
        ("#...........\n............\n", "line 2: this row is empty"),
        ("#..\u{1b}........\n", "line 1, column 4"),
        (&format!("............\n{}", READY.repeat(21)), "line 2: this row is more than 20 above the floor"),
        (&" ".repeat(2 << 20), "limit of 1 MiB"),
    ] {
        feed("tumble tetris best --piece T", board).exits(2).says(&["standard input", cause]);
    }
    run("tumble tetris best --piece 8").exits(2).says(&["1 to 7"]);
    feed("tumble tetris best --piece 1 --player dellacherie", READY).exits(2).says(&["possible values: fast"]);
}

#[test]
fn a_takeover_needs_a_round_of_the_record() {
    let desk = Desk::new();
    desk.write("game.txt", log(&moves_by(Builtin::Dellacherie, 0, 40)));
    let from = "tumble tetris play --from game.txt";
    desk.run(&format!("{from} --round 41")).exits(2).says(&["no round 41: it has 40 rounds"]);
    desk.run(&format!("{from} --round 1 --record game.txt")).exits(2).says(&["is the input too"]);
    desk.run(from).exits(2).notes(&["--from needs --round"]);
    desk.run("tumble tetris play --round 1").exits(2).notes(&["--round needs --from"]);
    desk.run(&format!("{from} --round 1 --seed 3")).exits(2).notes(&["cannot be used with '--seed"]);
    let same = desk.run(&format!("{from} --round 20 --player dellacherie --record -")).ok();
    assert!(same.ends_with(&(desk.read("game.txt") + "0\n")), "{same}");
}

#[test]
fn a_program_cannot_take_over_and_is_told_how_to_get_the_same_pieces() {
    for rest in ["--round 5 bot.py", "bot.py", "--round 5 -- python3 bot.py"] {
        run(&format!("tumble tetris play --from 'my game.txt' {rest}"))
            .exits(2)
            .notes(&["only a built-in player can take over", "--pieces 'my game.txt'"]);
    }
}

#[cfg(unix)]
#[test]
fn someones_own_bot_plays_under_the_referee() {
    use crate::support::{quoted, TUMBLE};
    let desk = Desk::new();
    desk.write("pieces.txt", run("tumble tetris gen --rounds 60").ok());
    let play = "tumble tetris play --pieces pieces.txt --record game.txt --";
    desk.run(&format!("{play} {} tetris solve --player dellacherie", quoted(TUMBLE))).exits(0);
    assert!(desk.read("game.txt").ends_with(&(log(&moves_by(Builtin::Dellacherie, 0, 60)) + "0\n")));
    desk.run(&format!("{play} sh -c 'echo why >&2; echo 0 12'")).exits(1).says(&["WA", "sticks out", "why"]);
    assert!(desk.read("game.txt").contains("# verdict: WA"));
}

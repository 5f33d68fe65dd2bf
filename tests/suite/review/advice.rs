//! Tests that every mistake fits its kind, and that the advice helps the bot that gets it.

use super::{
    board_after, findings, game_after, log, moves_by, number, review, round_number, thrown_away, PlainBot, WEAK_BOTS,
};
use crate::support::{feed, play, Desk};
use serde_json::{json, Value};
use std::collections::HashSet;
use tumble::tetris::{Board, Builtin, Deal, Game, Placement, COLUMNS};

fn cleared(game: &Game, placement: Placement) -> u32 {
    { *game }.play(placement).unwrap().cleared()
}

fn cells_above_holes(board: &Board) -> usize {
    let above_a_hole =
        |x: usize| (0..24).skip_while(|&y| board.is_filled(x, y)).filter(|&y| board.is_filled(x, y)).count();
    (0..COLUMNS).map(above_a_hole).sum()
}

/// Computes a kind's measure of a move, for the kinds that need no notion of a well.
fn measure(kind: &str, game: &Game, placement: Placement) -> Option<usize> {
    let board = board_after(game, placement);
    Some(match kind {
        "needless_top_out" => board.height(),
        "tetris_passed_up" | "bonus_passed_up" | "no_burn_in_danger" => cleared(game, placement) as usize,
        "needless_burn" => cleared(game, placement) as usize % 4,
        "needless_hole" => board.holes() as usize,
        "buried_hole" => cells_above_holes(&board),
        _ => return None,
    })
}

#[test]
fn every_mistake_is_worse_than_the_better_move_by_the_measure_that_it_shows() {
    let mut checked = HashSet::new();
    let weak = play(&mut { WEAK_BOTS[0] }, Deal::Uniform.pieces(0)).1;
    for moves in [moves_by(Builtin::Dellacherie, 0, 800), weak] {
        for mistake in review(log(&moves))["mistakes"].as_array().unwrap() {
            let index = round_number(&mistake["round"]) - 1;
            let game = game_after(&moves[..index]);
            let [rotation, column] = ["rotation", "column"].map(|part| mistake["preferred"][part].as_i64().unwrap());
            let preferred = Placement::new(moves[index].piece(), rotation, column).unwrap();
            let kind = mistake["kind"].as_str().unwrap();
            let shown = &mistake["measure"];
            assert_eq!(shown.is_null(), kind == "other", "{mistake}");
            let both = |kind| [moves[index], preferred].map(|placement| measure(kind, &game, placement).unwrap());
            let [holes, better_holes] = both("needless_hole");
            if kind == "other" {
                let [buried, better_buried] = both("buried_hole");
                assert!(holes <= better_holes && buried <= better_buried, "{mistake}");
                continue;
            }
            let accepted = (better_holes > holes).then(|| json!({ "played": holes, "preferred": better_holes }));
            assert_eq!(shown["holes"], json!(accepted), "{mistake}");
            let [worse, better] = ["played", "preferred"].map(|side| round_number(&shown[side]));
            let more_is_better = shown["name"] == "rows cleared";
            assert!(if more_is_better { worse < better } else { worse > better }, "{mistake}");
            if let Some(counted) = measure(kind, &game, moves[index]) {
                assert_eq!((counted, measure(kind, &game, preferred)), (worse, Some(better)), "{mistake}");
                checked.insert(kind.to_string());
            }
        }
    }
    assert!(checked.len() >= 4, "{checked:?}");
}

#[test]
fn a_weak_bot_that_follows_the_advice_lives_longer() {
    let games = |mut bot: PlainBot| (0..6).map(move |seed| play(&mut bot, Deal::Uniform.pieces(seed).take(2_000)).1);
    let rounds = |bot: PlainBot| games(bot).map(|moves| moves.len()).sum::<usize>();
    for bot in WEAK_BOTS {
        let desk = Desk::new();
        for (seed, moves) in games(bot).enumerate() {
            desk.write(&seed.to_string(), log(&moves));
        }
        let text = desk.run("tumble tetris explain 0 1 2 3 4 5").ok();
        let advised = |weight: u32| match text.split("kind of mistake, a move that ").nth(1).unwrap() {
            advice if advice.starts_with("leaves more holes") => PlainBot { holes: bot.holes + weight, ..bot },
            advice if advice.starts_with("leaves a deep gap") => PlainBot { gaps: weight, ..bot },
            advice => panic!("this test cannot follow {advice}"),
        };
        let best = [1, 10].map(|weight| rounds(advised(weight))).into_iter().max().unwrap();
        assert!(2 * best > 3 * rounds(bot), "{best} after {}\n{text}", rounds(bot));
    }
}

#[test]
fn the_advice_is_the_remedy_of_the_named_kind_that_cost_most_in_all() {
    let long_and_sound = moves_by(Builtin::Dellacherie, 0, 2_500);
    let weak = play(&mut { WEAK_BOTS[0] }, Deal::Uniform.pieces(1)).1;
    for moves in [long_and_sound, weak, thrown_away()] {
        let summary = &findings(log(&moves))["summary"];
        let habits = ["habits", "top_out_habits"].map(|list| summary[list].as_array().unwrap().clone()).concat();
        let total = |kind: &Value| -> f64 {
            habits.iter().filter(|habit| &habit["kind"] == kind).map(|habit| number(&habit["points"])).sum()
        };
        let named = habits.iter().filter(|habit| habit["kind"] != "other");
        let costliest = named.max_by(|a, b| total(&a["kind"]).total_cmp(&total(&b["kind"]))).unwrap();
        let advice = summary["advice"].as_str().unwrap();
        assert!(
            advice.contains(costliest["remedy"].as_str().unwrap()) && advice.contains("write-a-bot.md"),
            "{advice}"
        );
    }
}

#[test]
fn one_bad_reply_comes_before_any_mistake() {
    let desk = Desk::new();
    desk.write("lost.txt", log(&thrown_away()));
    desk.write("failed.txt", "# deal: 2 rounds\n1\n0 0\n2\n7 0\n");
    desk.run("tumble tetris explain lost.txt failed.txt").exits(0).prints(&["Start with the bad or missing reply"]);
}

/// Returns the moves that the judge sees from a bot that means `moves`, and takes a rotation to be anticlockwise.
fn turned_the_wrong_way(moves: &[Placement]) -> Vec<Placement> {
    let mut game = Game::new();
    let turned = moves
        .iter()
        .map(|meant| Placement::new(meant.piece(), [0, 3, 2, 1][meant.rotation()], meant.column() as i64).unwrap());
    turned.take_while(|&placement| game.play(placement).is_ok()).collect()
}

#[test]
fn a_bot_that_turns_the_wrong_way_is_told_so_first() {
    for (seed, mut bot) in (0..4).zip(WEAK_BOTS.into_iter().cycle()) {
        let (_, moves) = play(&mut bot, Deal::Uniform.pieces(seed));
        let text = feed("tumble tetris explain", log(&turned_the_wrong_way(&moves))).ok();
        let advice = text.find("Start with the pieces, which seem to turn the wrong way");
        assert!(advice.is_some() && advice < text.find("Points lost"), "{text}");
        assert!(!feed("tumble tetris explain", log(&moves)).ok().contains("wrong way"));
    }
}

#[test]
fn the_remedy_for_a_burn_starts_with_a_well() {
    let text = feed("tumble tetris explain", log(&moves_by(Builtin::Dellacherie, 0, 400))).ok();
    assert!(text.contains("a move that burns needlessly. Keep a well"), "{text}");
}

//! Tests what a review says of a top-out, by playing on from its rounds.

use super::{
    board_after, game_after, log, number, points_lost, review, round_number, sum_of_points, thrown_away, PlainBot,
    WEAK_BOTS,
};
use crate::support::{feed, play, Desk};
use serde_json::Value;
use tumble::tetris::{Builtin, Deal, Game, Piece, Placement, Player};

/// Whether `player`, taking over after `opening`, survives the rest of a seed's first `rounds` pieces.
fn lives_on(player: &mut dyn Player, opening: &[Placement], seed: u64, rounds: usize) -> bool {
    let mut game = game_after(opening);
    for piece in Deal::Uniform.pieces(seed).take(rounds).skip(opening.len()) {
        if game.is_over() {
            break;
        }
        game.play(player.choose(&game, piece)).unwrap();
    }
    !game.topped_out()
}

#[test]
fn a_needless_top_out_is_named_and_a_game_called_too_late_is_seldom_saved() {
    let desk = Desk::new();
    let mut games = Vec::new();
    for (seed, mut bot) in (0..16).zip(WEAK_BOTS.into_iter().cycle()) {
        let (_, moves) = play(&mut bot, Deal::Uniform.pieces(seed));
        desk.write(&seed.to_string(), log(&moves));
        games.push((seed, moves));
    }
    let files: Vec<_> = games.iter().map(|(seed, _)| seed.to_string()).collect();
    let all = &desk.run(&format!("tumble tetris explain --json {}", files.join(" "))).exits(0).json_lines()[0];

    let mut saved = 0;
    for ((seed, moves), review) in games.iter().zip(all["games"].as_array().unwrap()) {
        let rescue = round_number(&review["top_out"]["last_rescue"]);
        // The review never saw the pieces that the seed would have dealt next.
        let saves = |player: &mut dyn Player| lives_on(player, &moves[..rescue], *seed, moves.len() + 300);
        if saves(&mut *Builtin::Dellacherie.player()) || saves(&mut PlainBot { holes: 12, bumps: 2, gaps: 1 }) {
            saved += 1;
        }
        let last = &moves[moves.len() - 1];
        let before = game_after(&moves[..moves.len() - 1]);
        let had_a_safe_move = last.piece().placements().any(|other| board_after(&before, other).height() <= 20);
        let mut mistakes = review["mistakes"].as_array().unwrap().iter();
        assert_eq!(mistakes.any(|mistake| mistake["kind"] == "needless_top_out"), had_a_safe_move, "seed {seed}");
        // These bots are still alive shortly before the end, and are charged for their last moves.
        assert!(rescue + 40 > moves.len() && review["top_out"]["cause"] == "mistakes", "{}", review["top_out"]);
    }
    assert!(saved <= games.len() / 8, "{saved}");
}

#[test]
fn a_top_out_is_told_apart_from_the_habits_and_its_rescue_can_be_played() {
    let desk = Desk::new();
    let moves = thrown_away();
    desk.write("game.txt", log(&moves));
    let all = &desk.run("tumble tetris explain --json game.txt").exits(0).json_lines()[0];
    let review = &all["games"][0];
    let top_out = &review["top_out"];
    let began = round_number(&top_out["trouble_began"]);
    let rescue = round_number(&top_out["last_rescue"]);
    assert!(250 < began && began <= rescue, "{top_out}");
    let mut mistakes = review["mistakes"].as_array().unwrap().iter();
    assert!(mistakes.all(|mistake| round_number(&mistake["round"]) <= rescue || number(&mistake["points"]) == 0.0));
    // No I came, but that is not what ended it.
    assert_eq!((top_out["cause"].as_str(), &top_out["drought"]), (Some("mistakes"), &Value::Null));
    assert!(
        number(&review["lost"]["top_out_by_mistakes"]) > 6_000.0 && sum_of_points(&all["summary"]["habits"]) < 20.0
    );

    let text = desk.run("tumble tetris explain game.txt").ok();
    let player = text.split("taking over there, ").nth(1).unwrap().split(' ').next().unwrap();
    let taken = desk.run(&format!("tumble tetris play --from game.txt --round {rescue} --player {player}")).ok();
    assert!(!taken.contains("topped out"), "{taken}");
}

#[test]
fn surviving_the_record_alone_is_no_rescue() {
    // Piles of Z, full of holes, reach the top. One has room for an O, and after that there is next to none.
    let piles = [0, 3, 6, 9].into_iter().cycle().take(39);
    let mut moves: Vec<_> = piles.map(|column| Placement::new(Piece::Z, 0, column).unwrap()).collect();
    moves.push(Placement::new(Piece::O, 0, 0).unwrap());
    let last = moves.len();
    let desk = Desk::new();
    desk.write("game.txt", log(&moves));
    assert!(!desk.run(&format!("tumble tetris play --from game.txt --round {last}")).ok().contains("topped out"));
    desk.run(&format!("tumble tetris explain game.txt --round {last}"))
        .exits(0)
        .prints(&["tops out needlessly", "no points"]);
    desk.run("tumble tetris explain game.txt")
        .exits(0)
        .prints(&["In round 40 it topped out, with 2 of its 11 moves safe"]);
}

#[test]
fn the_last_fair_chance_is_found_before_a_long_struggle() {
    // The pillars are 18 high, and on them a row of Os clears again and again. Random pieces soon top out there.
    let at = |piece, rotation, columns: &[i64]| {
        columns.iter().map(|&column| Placement::new(piece, rotation, column).unwrap()).collect::<Vec<_>>()
    };
    let pillars = [0, 2, 4, 6, 8, 10];
    let opening =
        [at(Piece::O, 0, &pillars[..5]), at(Piece::I, 1, &pillars.repeat(4)), at(Piece::O, 0, &[10])].concat();
    let struggle = [at(Piece::O, 0, &pillars.repeat(40)), at(Piece::O, 0, &[0, 0])].concat();
    let top_out = &review(log(&opening) + &log(&struggle))["top_out"];
    assert!(top_out["cause"] == "mistakes" && round_number(&top_out["last_rescue"]) <= opening.len(), "{top_out}");
}

#[test]
fn a_bot_that_always_replies_0_0_is_never_unlucky() {
    let desk = Desk::new();
    for seed in 0..40 {
        let mut game = Game::new();
        let moves = Deal::Uniform.pieces(seed).map(|piece| Placement::new(piece, 0, 0).unwrap());
        let moves: Vec<_> = moves.take_while(|&placement| game.play(placement).is_ok()).collect();
        desk.write(&format!("games/{seed}.txt"), log(&moves));
    }
    let all = &desk.run("tumble tetris explain --json games").exits(0).json_lines()[0];
    assert_eq!(number(&all["summary"]["lost"]["top_out_by_luck"]), 0.0);
    assert!(all["games"].as_array().unwrap().iter().all(|game| game["top_out"]["cause"] == "mistakes"));

    // This game was lost before its fatal move, which is therefore told of, but has no row of points.
    let text = desk.run("tumble tetris explain games/19.txt").exits(0).prints(&["In round 11 it topped out"]).out;
    assert!(!text.contains(" 0.00 "), "{text}");
}

#[test]
fn our_own_top_out_is_bad_luck_in_the_text_and_in_the_table() {
    // The order is random, since S and Z by turns can be survived.
    let only_s_and_z = Deal::Uniform.pieces(1).filter(|piece| [Piece::S, Piece::Z].contains(piece));
    let pieces = Deal::Uniform.pieces(0).take(40).chain([Piece::I]).chain(only_s_and_z);
    let (_, moves) = play(&mut *Builtin::Fast.player(), pieces);
    let drought = format!("No I came in the {} pieces from round 42", moves.len() - 41);
    let text = feed("tumble tetris explain", log(&moves)).exits(0).prints(&["Bad luck ended the game", &drought]).out;
    let (points, cause) = points_lost(&text)[0];
    assert!(cause == "to topping out by bad luck" && points > 6_000.0, "{text}");
}

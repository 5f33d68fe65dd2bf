//! A remedy is true of every move of its kind, and the advice helps the bot that gets it.

use super::{board_after, game_after, log, moves_by, review, round_number, squared_gaps, PlainBot, WEAK_BOTS};
use crate::support::{feed, play, Desk};
use std::collections::HashSet;
use tumble::tetris::{Board, Builtin, Deal, Game, Placement, COLUMNS};

fn cleared(game: &Game, placement: Placement) -> i64 {
    { *game }.play(placement).unwrap().cleared().into()
}

fn cells_above_holes(board: &Board) -> usize {
    let above_a_hole =
        |x: usize| (0..24).skip_while(|&y| board.is_filled(x, y)).filter(|&y| board.is_filled(x, y)).count();
    (0..COLUMNS).map(above_a_hole).sum()
}

fn squared_steps(board: &Board) -> i64 {
    let mut heights: Vec<_> = board.heights().map(i64::from).into();
    let lowest = heights.iter().min().unwrap();
    heights.remove(heights.iter().position(|height| height == lowest).unwrap());
    heights.windows(2).map(|pair| (pair[0] - pair[1]).pow(2)).sum()
}

/// What a bot would charge for a move, if it followed the remedy for `kind` to the letter.
fn charge(kind: &str, game: &Game, placement: Placement) -> Option<i64> {
    let board = board_after(game, placement);
    let is_low = game.board().height() < 14;
    Some(match kind {
        "tetris_passed_up" | "bonus_passed_up" => -i64::from(cleared(game, placement) == 4),
        "no_burn_in_danger" => -cleared(game, placement) * i64::from(!is_low),
        "needless_burn" => cleared(game, placement) % 4 * i64::from(is_low),
        "needless_hole" => board.holes().into(),
        "deep_gap" => squared_gaps(&board).into(),
        "rough_stack" => squared_steps(&board),
        "buried_hole" => cells_above_holes(&board) as i64,
        "low_rows_left_open" => board.heights().iter().map(|&height| i64::from(height).pow(2)).sum(),
        _ => return None,
    })
}

#[test]
fn a_remedy_charges_more_for_each_mistake_than_for_the_better_move() {
    let mut checked = HashSet::new();
    let weak = play(&mut { WEAK_BOTS[0] }, Deal::Uniform.pieces(0)).1;
    for moves in [moves_by(Builtin::Dellacherie, 0, 800), weak] {
        for mistake in review(log(&moves))["mistakes"].as_array().unwrap() {
            let index = round_number(&mistake["round"]) - 1;
            let game = game_after(&moves[..index]);
            let [rotation, column] = ["rotation", "column"].map(|part| mistake["preferred"][part].as_i64().unwrap());
            let preferred = Placement::new(moves[index].piece(), rotation, column).unwrap();
            let kind = mistake["kind"].as_str().unwrap();
            if let Some(charged) = charge(kind, &game, moves[index]) {
                assert!(Some(charged) > charge(kind, &game, preferred), "{mistake}");
                checked.insert(kind.to_string());
            }
        }
    }
    assert!(checked.len() >= 6, "{checked:?}");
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
        let advised = match text.split("Try first: ").nth(1).unwrap() {
            advice if advice.starts_with("Charge more for each hole") => {
                PlainBot { holes: bot.holes + 6, gaps: 1, ..bot }
            }
            advice if advice.contains("for every gap") => PlainBot { gaps: 1, holes: 10, ..bot },
            advice => panic!("this test cannot follow {advice}"),
        };
        assert!(rounds(advised) > 2 * rounds(bot), "{text}");
    }
}

#[test]
fn a_bot_without_a_well_is_not_told_to_charge_for_burns() {
    let text = feed("tumble tetris explain", log(&moves_by(Builtin::Dellacherie, 0, 400))).ok();
    assert!(text.contains("a needless burn") && text.contains("Try first: Play for tetrises"), "{text}");
    assert!(!text.contains("charge"), "{text}");
}

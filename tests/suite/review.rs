//! `tetris explain`: its prices, and its story of a top-out. No test here pins our player's moves.

mod logs;
mod positions;
#[cfg(unix)]
mod tutorial;

use crate::support::{data, feed, play, run, Desk};
use serde_json::Value;
use tumble::tetris::{Builtin, Deal, Piece, Placement};

/// What a round's piece is worth at the ceiling.
const ROUND_WORTH: f64 = 5.0 / 7.0;

/// Sixteen rows are ready but for the last column, and the last reply is `reply` to an I.
fn tetris_ready(reply: &str) -> String {
    (0..11).map(|column| format!("1\n1 {column}\n").repeat(4)).collect::<String>() + &format!("1\n{reply}\n0\n")
}

fn log(moves: &[Placement]) -> String {
    moves.iter().map(|placement| format!("{}\n{placement}\n", placement.piece().number())).collect()
}

fn moves_by(player: Builtin, seed: u64, rounds: usize) -> Vec<Placement> {
    play(&mut *player.player(), Deal::Uniform.pieces(seed).take(rounds)).1
}

/// A sound opening of 300 rounds, and then every piece dropped in the middle until it tops out.
fn thrown_away() -> Vec<Placement> {
    let mut player = Builtin::Fast.player();
    let (mut game, mut moves) = play(&mut *player, Deal::Uniform.pieces(1).take(300));
    let careless = Deal::Uniform.pieces(2).filter(|&piece| piece != Piece::I);
    let careless = careless.zip([2, 5, 8].into_iter().cycle()).map(|(piece, x)| Placement::new(piece, 0, x).unwrap());
    moves.extend(careless.take_while(|&placement| game.play(placement).is_ok()));
    moves
}

fn review(game: impl AsRef<[u8]>) -> Value {
    feed("tumble tetris explain --json", game).exits(0).json_lines()[0]["games"][0].clone()
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

fn sum_of_points(list: &Value) -> f64 {
    list.as_array().unwrap().iter().map(|item| number(&item["points"])).sum()
}

#[test]
fn a_recorded_game_replays_to_the_same_board_and_score() {
    let desk = Desk::new();
    desk.write("pieces.txt", run("tumble tetris gen --rounds 500").ok());
    let played = desk.run("tumble tetris play --player dellacherie --pieces pieces.txt --record game.txt").ok();
    assert!(desk.read("game.txt").starts_with("# tumble-game 1\n"));
    let review = desk.run("tumble tetris explain game.txt").ok();
    assert!(review.starts_with(played.split("Played by").next().unwrap()), "{review}");
    assert!(review.contains("Its worst moves") && !review.contains("Why it topped out"), "{review}");
}

#[test]
fn the_prices_account_for_the_points_lost() {
    let burner = log(&moves_by(Builtin::Dellacherie, 3, 1_500));
    for game in [burner, log(&thrown_away()), data("tetris-example.txt")] {
        let review = review(game);
        let shortfall = number(&review["ceiling"]) - number(&review["score"]);
        // Each cause is counted on its own.
        let total: f64 = review["causes"].as_object().unwrap().values().map(number).sum();
        assert!((total - shortfall).abs() < 0.01, "{total} of {shortfall}");
        // What no move, fault or luck explains is what our player loses: some 6% of the ceiling, and its last stack.
        let usual = number(&review["lost"]["usual"]) - 0.058 * number(&review["ceiling"]);
        assert!(usual.abs() < 25.0, "{}", review["lost"]);
        let mistakes = number(&review["lost"]["mistakes"]);
        assert!((sum_of_points(&review["mistakes"]) - mistakes).abs() < 0.1);
        assert!((sum_of_points(&review["kinds"]) - mistakes).abs() < 0.1);
        // These bots lose nearly everything by their own moves.
        assert!((0.8..1.05).contains(&(mistakes / shortfall)), "{mistakes} of {shortfall}");
    }
}

#[test]
fn no_price_exceeds_what_was_left_to_win() {
    for length in [19, 25, 10_000] {
        let review = review(format!("# deal: {length} rounds\n{}", data("tetris-example.txt")));
        // The example clears no row, so all that it was offered is at stake.
        let offered = f64::from(length) * ROUND_WORTH;
        assert!((number(&review["ceiling"]) - offered).abs() < 0.01);
        assert!((0.1 * offered..offered).contains(&sum_of_points(&review["mistakes"])), "{}", review["lost"]);
    }
}

#[test]
fn rounds_never_dealt_are_no_loss_but_a_fault_forfeits_the_rest() {
    let opening = log(&moves_by(Builtin::Dellacherie, 0, 70));
    let short = review(format!("{opening}0\n"));
    assert!((number(&short["ceiling"]) - 50.0).abs() < 0.01);
    assert_eq!((number(&short["causes"]["rounds_not_played"]), number(&short["lost"]["forfeit"])), (0.0, 0.0));
    assert!(number(&review(format!("{opening}1\n0 11\n"))["lost"]["forfeit"]) > 6_000.0);

    // A record keeps the length of a list that the bot did not see out.
    #[cfg(unix)]
    {
        let failed = feed("tumble tetris play --pieces - --record - -- echo 0 11", "7\n".repeat(1_400)).exits(1).out;
        assert!((number(&review(failed)["ceiling"]) - 1_000.0).abs() < 0.01);
    }
}

#[test]
fn our_own_game_has_no_mistake_and_the_judges_luck() {
    let moves = moves_by(Builtin::Fast, 4, 2_000);
    let review = review(log(&moves));
    // With its luck taken out, it scores what a review expects of it.
    let (score, lost) = (number(&review["score"]), &review["lost"]);
    assert!((score + number(&lost["bad_luck"]) - 1_338.0).abs() < 25.0, "{score}, {lost}");
    feed("tumble tetris explain", log(&moves[..200])).says(&["would score about 125", "finds no mistake"]);
    assert_eq!((&review["mistakes"], number(&review["lost"]["mistakes"])), (&serde_json::json!([]), 0.0));
    let luck = tumble::unstable::player::luck::Luck::default().of_game(&moves);
    assert!((number(&review["lost"]["bad_luck"]) + luck).abs() < 0.01);
}

#[test]
fn the_preferred_move_is_the_one_that_a_takeover_plays() {
    let (desk, moves) = (Desk::new(), moves_by(Builtin::Dellacherie, 5, 60));
    desk.write("game.txt", log(&moves));
    let review = review(log(&moves));
    for mistake in &review["mistakes"].as_array().unwrap()[..4] {
        let round = number(&mistake["round"]) as usize;
        let taken = desk.run(&format!("tumble tetris play --from game.txt --round {round} --record -")).ok();
        let lines: Vec<_> = taken.lines().filter(|line| !line.starts_with('#')).collect();
        assert!(log(&moves[..round - 1]).lines().eq(lines[..2 * round - 2].iter().copied()));
        let preferred = &mistake["preferred"];
        assert_eq!(lines[2 * round - 1], format!("{} {}", preferred["rotation"], preferred["column"]));
    }
}

#[test]
fn a_top_out_is_told_apart_from_the_habits() {
    let (desk, moves) = (Desk::new(), thrown_away());
    desk.write("game.txt", log(&moves));
    let all = &desk.run("tumble tetris explain --json game.txt").json_lines()[0];
    let (review, top_out) = (&all["games"][0], &all["games"][0]["top_out"]);
    let [began, rescue] = ["trouble_began", "last_rescue"].map(|field| number(&top_out[field]) as usize);
    // Our player could place the last few pieces, but not get clear of the danger.
    assert!(250 < began && began <= rescue && rescue + 2 < moves.len(), "{top_out}");
    assert!(!desk.run(&format!("tumble tetris play --from game.txt --round {rescue}")).ok().contains("topped out"));
    assert!(review["mistakes"].as_array().unwrap().iter().all(|mistake| number(&mistake["round"]) as usize <= rescue));
    // No I came, but that is not what ended it.
    assert_eq!((top_out["cause"].as_str(), &top_out["drought"]), (Some("mistakes"), &Value::Null));
    assert!(number(&review["lost"]["mistakes"]) > 6_000.0 && sum_of_points(&all["summary"]["habits"]) < 20.0);
}

#[test]
fn our_own_top_out_is_bad_luck_and_names_the_drought() {
    // In a random order, since S and Z by turns can be survived.
    let only_s_and_z = Deal::Uniform.pieces(1).filter(|piece| [Piece::S, Piece::Z].contains(piece));
    let pieces = Deal::Uniform.pieces(0).take(40).chain([Piece::I]).chain(only_s_and_z);
    let (_, moves) = play(&mut *Builtin::Fast.player(), pieces);
    let drought = format!("Bad luck ended the game: no I in {} pieces, from round 42", moves.len() - 41);
    feed("tumble tetris explain", log(&moves)).exits(0).says(&[&drought]);
}

#[test]
fn games_of_different_bots_are_not_averaged_in_silence() {
    let desk = Desk::new();
    for (file, bot) in [("a", "old.py"), ("b", "old.py"), ("c", "new.py")] {
        desk.write(file, format!("# tumble-game 1\n# bot: {bot}\n1\n0 0\n0\n"));
    }
    assert_eq!(desk.run("tumble tetris explain a b").exits(0).err, "");
    desk.run("tumble tetris explain --json a b c").exits(0).says(&["different bots", "old.py  2 games", "new.py"]);
}

#[test]
fn a_blunder_is_shown_beside_a_better_move() {
    let blunder = ["played 0 8", "preferred 1 11", "a tetris passed up", "height 17"];
    feed("tumble tetris explain --round 45", tetris_ready("0 8")).exits(0).says(&blunder);
    feed("tumble tetris explain --round 45", tetris_ready("3 11")).exits(0).says(&["no better move", "Score 8"]);
    let round = &feed("tumble tetris explain --round 45 --json", tetris_ready("3 11")).json_lines()[0];
    assert_eq!((round["grade"].as_str(), number(&round["points"])), (Some("same"), 0.0));
    for round in [0, 46] {
        feed(&format!("tumble tetris explain --round {round}"), tetris_ready("0 8"))
            .exits(2)
            .says(&["it has 45 rounds"]);
    }
}

#[test]
fn several_games_are_summarised_together() {
    let desk = Desk::new();
    for seed in [0, 1] {
        desk.write(&format!("game {seed}.txt"), log(&moves_by(Builtin::Dellacherie, seed, 600)));
    }
    let both = "tumble tetris explain 'game 0.txt' 'game 1.txt'";
    desk.run(both).exits(0).says(&["2 games, mean score", ".txt' --round ", "Try first: While the stack is low"]);
    let Value::Object(all) = &desk.run(&format!("{both} --json")).json_lines()[0] else { panic!("not an object") };
    let (kinds, games) = (all["summary"]["kinds"].as_array().unwrap(), all["games"].as_array().unwrap());
    assert_eq!(kinds[0]["kind"], "needless_burn");
    assert!(kinds.is_sorted_by(|a, b| number(&a["points"]) >= number(&b["points"])));
    let mean = games.iter().map(|game| number(&game["lost"]["mistakes"])).sum::<f64>() / 2.0;
    assert!((sum_of_points(&all["summary"]["kinds"]) - mean).abs() < 0.01);
    let habits = all["summary"]["habits"].as_array().unwrap();
    assert!(habits.is_sorted_by(|a, b| number(&a["points"]) >= number(&b["points"])));
    let examples = habits[0]["examples"].as_array().unwrap();
    assert_eq!((examples.len(), &habits[0]["kind"]), (3, &kinds[0]["kind"]));
    for example in examples.iter().chain(&kinds[..1]) {
        let shown = desk.run(&format!("tumble tetris explain {} --round {}", example["file"], example["round"]));
        let shown = shown.says(&["a needless burn", "While the stack is low"]).out;
        let height: usize = shown.rsplit("height ").next().unwrap().trim().parse().unwrap();
        assert!(height <= 8 || example == &kinds[0], "{shown}");
    }
    desk.run(&format!("{both} --html page.html")).exits(2).says(&["--html is for one game"]);
    desk.run(&format!("{both} missing.txt")).exits(2).says(&["missing.txt"]);
}

#[test]
fn a_fault_has_a_round_and_is_told_once() {
    let complaint = "in round 2, piece 2 got the reply \"7 0\": R is 7, but must be from 0 to 3";
    let (desk, record) = (Desk::new(), format!("# tumble-game 1\n# verdict: WA, {complaint}\n1\n0 0\n2\n7 0\n"));
    for options in ["--html page.html", "--round 2"] {
        let text = desk.feed(&format!("tumble tetris explain {options}"), &record).ok();
        assert_eq!(text.matches("must be from 0 to 3").count(), 1, "{text}");
    }
    assert_eq!(desk.read("page.html").matches("must be from 0 to 3").count(), 1);
    feed("tumble tetris play --from - --round 2", &record).exits(0).says(&["in 2 rounds"]);
    let silent = "# verdict: TLE, in round 2, piece 2 got no reply; it ran out of time\n1\n0 0\n2\n";
    feed("tumble tetris explain", silent)
        .exits(0)
        .says(&["cut short: TLE, in round 2, piece 2 got no reply; it ran out of time"]);
}

#[test]
fn text_from_the_file_stays_text_in_the_page() {
    let (desk, trick) = (Desk::new(), "</script><img src=x onerror=alert(1)> /*DATA*/");
    desk.feed("tumble tetris explain --html page.html", format!("# bot: {trick}\n1\n0 0\n2\n{trick}\n")).exits(0);
    let page = desk.read("page.html");
    assert!(!page.contains("<img") && !page.contains("http://") && !page.contains("https://"));
    let data = page.split("id=\"data\">").nth(1).unwrap().split("</script>").next().unwrap();
    assert_eq!(serde_json::from_str::<Value>(data).unwrap()["notes"][0], format!("bot: {trick}"));
}
